#version 450
#extension GL_GOOGLE_include_directive : require
#include <scene.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 surface_normal;

void main() {
    surface_normal = normal;
    gl_Position = view_projection * vec4(position, 1.0);
}
