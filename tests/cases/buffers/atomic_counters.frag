#version 460
// run: translate --to vulkan
// run: translate --to hlsl50
layout(binding = 1, offset = 8) uniform atomic_uint hits[2];
layout(binding = 1, offset = 0) uniform atomic_uint total;
out uvec4 counts;

uint take(atomic_uint counter) { return atomicCounterDecrement(counter); }

void main() {
    atomicCounterIncrement(total);
    memoryBarrierAtomicCounter();
    counts = uvec4(take(hits[gl_PrimitiveID]), take(total), atomicCounter(hits[0]), atomicCounterSubtract(total, 2u));
}
