#version 450
// run: translate --to glsl450
#pragma shader_stage(compute)
layout(local_size_x = 1) in;
layout(set = 1, binding = 2) buffer Found { int version; };
void main() { version = VULKAN; }
