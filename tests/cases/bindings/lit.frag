#version 450
struct Light { vec2 cone; float weights[2]; };

layout(binding = 0) uniform Scene { mat3 basis; Light key; bool type; };
layout(set = 1, binding = 3) buffer Lights { uint count; Light lights[]; };

void main() {}
