// run: bindings lit.frag --from vulkan --lang rust
// run: bindings lit.frag --from vulkan --lang c
#version 450
// Falls off with distance. */ is harmless here.
struct Light { vec2 cone; float weights[2]; };

layout(binding = 0) uniform Scene {
    mat3 basis; // tangent to world
    Light key;
    bool type;
};
layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 joints;

void main() {}
