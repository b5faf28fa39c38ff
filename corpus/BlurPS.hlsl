Texture2D source : register(t0);
SamplerState clamped : register(s0);

cbuffer Blur : register(b0)
{
    float2 stepSize; // one texel, along the direction of the blur
    float strength;
};

static const float weights[3] = { 0.375, 0.25, 0.0625 };

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target
{
    float4 centre = source.Sample(clamped, uv);
    float4 sum = centre * weights[0];
    for (int i = 1; i < 3; ++i)
    {
        sum += (source.Sample(clamped, uv + stepSize * i) + source.Sample(clamped, uv - stepSize * i)) * weights[i];
    }
    return lerp(centre, sum, saturate(strength));
}
