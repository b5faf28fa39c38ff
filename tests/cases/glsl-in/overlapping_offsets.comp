#version 450
// run: check --from vulkan
layout(binding = 0) buffer Backwards { layout(offset = 16) vec3 late; layout(offset = 0) vec4 early; };
layout(binding = 1) buffer Stated { layout(offset = 8) float inner; layout(offset = 0) vec4 outer; };
layout(binding = 2) buffer Implied { layout(offset = 4) float second; layout(offset = 0) float first; float third; };
layout(binding = 3) buffer Endless { layout(offset = 64) float count; layout(offset = 0) float values[]; };
void main() {}
