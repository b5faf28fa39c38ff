// run: translate --stage frag --hlsl-version 2018 --to glsl450
// run: check --stage frag --hlsl-version 2021

Texture2D map;
SamplerState nearest;

float4 main(float4 v : TEXCOORD, nointerpolation uint n : COUNT) : SV_Target {
    // Literals take on the type of what they meet.
    double precise_ = 0.1 + 1.0 / 3;
    uint bits = (1 << 31) | ~0 >> n;
    float half_ = 1 / 2;

    // Both sides are evaluated, so the sample's derivatives are sound.
    float4 colour = v.x > 0 ? map.Sample(nearest, v.xy) : 0;
    colour.rgb = v.xyz > 0.5 && n ? v.xyz : 1;

    // The right side comes first.
    int values[3] = { 0, 0, 0 };
    int at = 0;
    values[at++] = at;

    for (int i = 0; i < 2; i++)
        colour.a += values[i];

    float2x2 m = (float2x2)v;
    m._m01_m10 = m._m10_m01 % 2;
    return colour * i + float4(mul(v.xy, m), precise_ + half_, bits);
}
