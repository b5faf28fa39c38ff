// run: translate --stage comp --enable-16bit-types --to vulkan
Texture2D<half4> source;
RWTexture2D<half4> target;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    target[id] = source[id] * 0.5h;
}
