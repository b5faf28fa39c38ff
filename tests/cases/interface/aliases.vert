#version 450
// run: translate --to vulkan
layout(location = 0) in mat2 basis;
layout(location = 1) in vec4 corner;

void main() {
    gl_Position = corner;
}
