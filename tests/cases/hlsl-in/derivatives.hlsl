// run: translate --stage comp --entry Blur --to vulkan
// run: translate --stage frag --entry Shade --to glsl450

Texture2D source;
SamplerState smooth;
RWTexture2D<float4> target;

[numthreads(8, 8, 1)]
void Blur(uint2 id : SV_DispatchThreadID) { target[id] = source.Sample(smooth, id / 64.0); }

struct Input {
    float2 uv : TEXCOORD;
    float4 tint : COLOR;
};

float4 tinted(Input input) { return input.tint; }

float4 Shade(Input input) : SV_Target { return tinted(input) * EvaluateAttributeAtSample(input.uv.y, 1); }
