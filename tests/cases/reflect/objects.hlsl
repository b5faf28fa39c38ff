// run: reflect --stage frag
// run: reflect --stage frag --format dxil
// run: reflect --stage frag --format json
// run: reflect --stage frag --to glsl450
struct Surface { float3x3 basis; float gloss; };

float exposure = 1.5;
cbuffer View : register(b0) { float steps[2]; float2 jitter; };
ConstantBuffer<Surface> surface : register(b2, space1);
cbuffer coat { Surface coat; };
StructuredBuffer<Surface> surfaces;
AppendStructuredBuffer<uint2> hits : register(u1);
Texture2D<float3> albedo : register(t0);
SamplerState bilinear;

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD1) : SV_Target {
    hits.Append(uint2(position.xy));
    return float4(albedo.Sample(bilinear, uv + jitter) * exposure, surface.gloss + surfaces[0].gloss);
}
