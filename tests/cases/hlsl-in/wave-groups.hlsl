// run: translate --stage comp --to vulkan
RWStructuredBuffer<float> weights;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint4 group = WaveMatch(weights[id]);
    weights[id] = WaveMultiPrefixProduct(weights[id], group) + WaveMultiPrefixCountBits(id > 3, group);
}
