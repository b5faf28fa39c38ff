// run: translate --stage frag --to vulkan
Texture2D day, night;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D sky = day;
    if (uv.y < 0) {
        sky = night;
    }
    return sky.Load(int3(0, 0, 0));
}
