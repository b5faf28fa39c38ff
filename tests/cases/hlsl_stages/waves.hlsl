// run: translate --stage comp --to vulkan
// run: translate --stage comp --to hlsl60
RWStructuredBuffer<uint4> data;

[numthreads(32, 1, 1)]
void main() {
    uint4 value = data[WaveGetLaneIndex()];
    data[0].x = WavePrefixCountBits(value.x > 2) + WaveActiveSum(value.y) + WaveReadLaneAt(value.z, 3);
    data[1].xy = WaveActiveAllEqual(value.zw);
    data[2].x = QuadAny(value.x == 0);
}
