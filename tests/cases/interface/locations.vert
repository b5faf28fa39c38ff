#version 410
// run: translate --to vulkan
in mat2 basis;
layout(location = 1) in vec2 corner;
in vec2 offsets[2];
out vec2 second;
out mat2 first;

void main() {
    first = basis;
    second = offsets[gl_VertexID & 1];
    gl_Position = vec4(corner, 0.0, 1.0);
}
