// run: bindings --from vulkan --lang c
#version 450
layout(constant_id = 0) const int JOINTS = 4;
layout(binding = 0) uniform Skin { mat4 joints[JOINTS]; };
void main() {}
