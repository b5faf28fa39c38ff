#version 450
// run: translate --to wgsl
layout(location = 0) in vec4 corner;
void main() {
    precise vec4 moved = corner * corner.w + 1.0;
    gl_Position = moved;
}
