// run: translate --stage comp --enable-16bit-types --to vulkan
cbuffer Limits { half low; half3 high; float scale; double2 range; int2x2 steps; bool on; };
struct Empty {};
struct Sample { half weight; Empty tag; half2 at; float3 normal; };
RWStructuredBuffer<Sample> samples;
RWByteAddressBuffer raw;

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    samples[thread.x].at = high.yz * raw.Load<half>(thread.y);
    raw.Store<half>(thread.x, low);
    raw.Store<double>(8, on ? range.y : steps[1][thread.z]);
}
