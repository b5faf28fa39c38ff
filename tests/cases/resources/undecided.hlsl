// run: translate --stage frag --to vulkan
Texture2D day, night;

float4 main(int steps : STEPS) : SV_Target {
    Texture2D sky = day;
    float4 sum = 0;
    for (int i = 0; i < steps; i++) {
        sum += sky.Load(int3(i, 0, 0));
        sky = night;
    }
    return sum;
}
