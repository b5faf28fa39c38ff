#version 450
// run: translate --to spirv -o {out}/bytes.spv
// One struct in three layouts and in none, with bools, and arrays long enough to be copied by a loop.
layout(local_size_x = 4) in;
struct Item { bvec2 flags; mat2x3 turn; float history[50]; };
layout(binding = 0, row_major) uniform Start { Item first; };
layout(binding = 1) coherent buffer Items { uint total; Item items[]; };
layout(binding = 2, std140) readonly buffer Spare { Item spare; };

void main() {
    Item item = first;
    if (item == spare) item.turn = -item.turn / 2.0;
    items[items.length() - 1] = item;
    items[0].flags.yx = item.flags;
    atomicCompSwap(total, 0u, gl_LocalInvocationIndex);
    memoryBarrierBuffer();
}
