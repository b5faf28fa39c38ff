#version 450
// run: translate --to essl320
layout(local_size_x = 1) in;
layout(binding = 0) buffer Queue { uint count; float items[]; } queues[2];
layout(binding = 0, r32f) uniform image2D pages[2];

void main() {
    uint which = gl_WorkGroupID.x;
    uint slot = atomicAdd(queues[which].count, 1u);
    queues[which].items[slot] = imageLoad(pages[which], ivec2(slot)).x + float(queues[which].items.length());
}
