// run: translate --stage frag --enable-16bit-types --to glsl450
Texture2D<half4> picture;
float4 main(float4 spot : SV_Position) : SV_Target {
    uint status;
    half4 colour = picture.Load(int3(spot.xy, 0), int2(1, 0), status);
    return CheckAccessFullyMapped(status) ? colour : 0;
}
