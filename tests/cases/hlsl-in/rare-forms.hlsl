// run: translate --stage comp --to vulkan

RWByteAddressBuffer data : register(cs, u3) : register(u1);

float pair(float x)[2] {
    float both[2] = { x, -x };
    return both;
}

void look(inout const float x) {}

[numthreads(1, 1, 1)]
void main() {
    float old;
    data.InterlockedCompareExchangeFloatBitwise(0b1000, 1, pair(2)[1], old);
    look(old);
    data.InterlockedCompareStoreFloatBitwise(0, old, 0.5);
}
