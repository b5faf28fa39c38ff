// run: translate --stage frag --to essl300
Texture2D picture;
float4 main(float4 spot : SV_Position) : SV_Target {
    uint status;
    return picture.Load(int3(spot.xy, 0), int2(1, 0), status);
}
