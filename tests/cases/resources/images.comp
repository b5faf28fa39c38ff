#version 450
// run: translate --to hlsl50
// run: translate --to essl320
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) uniform image2D source;
layout(r32ui, binding = 1) uniform uimage2D counts;
layout(binding = 2) writeonly uniform image2D result;

void put(writeonly image2D image, ivec2 at, vec4 texel) { imageStore(image, at, texel); }

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    put(result, at, imageLoad(source, at));
    imageAtomicAdd(counts, at, 1u);
}
