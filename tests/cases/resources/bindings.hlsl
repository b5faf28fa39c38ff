// run: translate --stage frag --to vulkan
// run: translate --stage frag --to hlsl50
cbuffer Frame : register(b0) { float4 tint; };
Texture2D near[2] : register(t0);
Texture2D far : register(t1, space1);
Texture2D grid[2][3];
SamplerState smooth : register(s0);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return tint * near[1].Sample(smooth, uv) + far.Sample(smooth, uv) + grid[1][2].Sample(smooth, uv);
}
