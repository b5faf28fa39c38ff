// run: translate --stage comp --to glsl450
RWStructuredBuffer<uint4> data;

[numthreads(1, 1, 1)]
void main() {
    uint4 value = data[0];
    data[1] = unpack_s8s32(value.x);
    data[2].x = pack_clamp_u8(value) + dot4add_u8packed(value.x, value.y, 1);
    data[3] = msad4(value.x, value.yz, 0);
    data[4].xy = AddUint64(value.xy, value.zw);
}
