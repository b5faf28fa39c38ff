// run: translate --stage frag --enable-16bit-types --to essl310 -q
RWTexture2D<half> planes[2];

float main(nointerpolation int at : INDEX) : SV_Target {
    uint status;
    return planes[NonUniformResourceIndex(at)].Load(at, status) * CheckAccessFullyMapped(status);
}
