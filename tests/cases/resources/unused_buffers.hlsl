// run: translate --to glsl450 --stage frag
StructuredBuffer<float4> palette : register(t0);
ByteAddressBuffer indices[8] : register(t1);

float4 main() : SV_Target { return palette[1]; }
