// run: translate --stage comp --to vulkan
// run: translate --stage comp --to hlsl60

struct Particle {
    float3 position;
    uint age;
};

[[vk::binding(3, 1)]] RWStructuredBuffer<Particle> particles : register(u0);
RWByteAddressBuffer words : register(u1);
RWTexture2D<float2> field : register(u2);
RWTexture2D<uint> counts : register(u3);
Texture2DArray<float> shadows : register(t0, space2);
SamplerComparisonState nearer : register(s0);
groupshared uint oldest;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint count, stride, before;
    particles.GetDimensions(count, stride);
    InterlockedMax(oldest, particles[id.x % count].age);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[id.xy], 1, before);
    words.Store2(8 * before, uint2(oldest, stride));

    field[id.xy] = words.Load<float2>(16);
    field[id.xy].y *= 2;

    float lit = 0;
    [unroll] for (int x = -1; x <= 1; x++)
        lit += shadows.SampleCmpLevelZero(nearer, float3(field[id.xy], id.z), 0.5, int2(x, 0));
    particles[id.x].position = lit;
}
