#version 450
// run: translate --to essl310
// run: reflect --to essl310
// run: translate --to glsl450
layout(local_size_x = 1) in;
layout(binding = 1, rgba16f) uniform image2D layers[2];
layout(binding = 0, r32f) uniform image2D weights;

vec4 corner(readonly image2D picture) { return imageLoad(picture, ivec2(0)); }

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    imageStore(layers[0], at, imageLoad(layers[1], at) + corner(layers[0]));
    imageStore(weights, at, imageLoad(weights, at) + corner(weights));
}
