// run: translate --stage comp --to vulkan
// run: translate --stage comp --to hlsl50
struct Hit { float3 position; uint id; };
StructuredBuffer<float3> points : register(t0);
AppendStructuredBuffer<Hit> hits : register(u0);
ConsumeStructuredBuffer<uint> jobs : register(u1);
RWByteAddressBuffer raw : register(u2);
RWStructuredBuffer<uint> lists[2] : register(u3);

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    Hit hit;
    hit.id = jobs.Consume();
    hit.position = points[hit.id] + asfloat(raw.Load3(thread.x * 12));
    hits.Append(hit);
    raw.Store2(8, thread.xy);
    raw.Store<Hit>(thread.y, hit);
    int lowest;
    raw.InterlockedMin(0, int(thread.z) - 4, lowest);
    uint slot = lists[1].IncrementCounter();
    lists[1][slot] = lowest;
}
