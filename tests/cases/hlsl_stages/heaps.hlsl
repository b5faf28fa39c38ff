// run: translate --stage frag --to vulkan
// run: translate --stage frag --to hlsl60
struct Material { uint albedo; float4 tint; };

float4 main(float2 uv : TEXCOORD, uint id : MATERIAL) : SV_Target {
    StructuredBuffer<Material> materials = ResourceDescriptorHeap[0];
    Texture2D albedo = ResourceDescriptorHeap[NonUniformResourceIndex(materials[id].albedo)];
    SamplerState bilinear = SamplerDescriptorHeap[1];
    return albedo.Sample(bilinear, uv) * materials[id].tint;
}
