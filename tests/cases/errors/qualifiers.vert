#version 440
// run: check --message-format short
flat in vec3 position;
out bool flag;
layout(std140) uniform Block { layout(offset = 2) float misaligned; };
layout(binding = 1) uniform float loose;
layout(rgba32f) uniform iimage2D mismatched;
layout(location = 0, component = 3) out vec2 overhanging;
buffer float stray;
void fill(out sampler2D image) {}
void main() {}
