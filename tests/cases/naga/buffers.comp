#version 450
// run: translate --to wgsl
layout(local_size_x = 8) in;
struct Bin { uint count; float weight; };
layout(std140, binding = 0) uniform Setup { mat2 turn; float steps[2]; bool enabled; layout(row_major) mat3 frame; };
layout(std430, binding = 1) buffer Bins { Bin bins[]; };
layout(push_constant) uniform Push { uint expected; };
layout(r32ui, binding = 2) uniform uimageBuffer marks;

void main() {
    Bin copy = bins[0];
    if (enabled) copy.count = atomicCompSwap(bins[1].count, expected, uint(bins.length()));
    copy.weight = turn[1].x * steps[1] + frame[0].y;
    bins[2] = copy;
    imageStore(marks, 3, uvec4(copy.count));
}
