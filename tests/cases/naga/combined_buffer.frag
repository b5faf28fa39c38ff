#version 450
// run: translate --from vulkan --to wgsl
layout(binding = 0) uniform textureBuffer weights;
layout(binding = 1) uniform sampler unused;
void main() { gl_FragDepth = textureSize(samplerBuffer(weights, unused)); }
