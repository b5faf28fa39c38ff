// run: translate --to vulkan
// run: translate --to spirv -o {out}/ordered.spv
RasterizerOrderedTexture2D<float> coverage : register(u0);
RasterizerOrderedStructuredBuffer<uint> counts : register(u1);

void main(float4 at : SV_Position) {
    if (at.z > 0.5) return;
    coverage[uint2(at.xy)] += 0.25;
    counts[0]++;
}
