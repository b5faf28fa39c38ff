// run: link signaturePS.hlsl --to hlsl50 -o {out}
void main(out float3 normal : NORMAL, out float4 position : SV_Position, out float2 uv : TEXCOORD0) {
    normal = 1;
    position = 0;
    uv = 0.5;
}
