#version 450
// run: translate --to hlsl50

layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Histogram { int lowest; uint bins[]; };
layout(r32ui, binding = 1) uniform uimage2D heads;
layout(rgba8, binding = 2) uniform image2D picture;
shared uint seen;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    uint before = atomicAdd(seen, 1u);
    barrier();
    atomicMin(lowest, -1);
    bins[before % bins.length()] = imageAtomicExchange(heads, at, gl_LocalInvocationIndex);
    imageStore(picture, at, imageLoad(picture, at).bgra);
}
