#version 410
// run: translate --to glsl450
// run: translate --to glsl330
layout(location = 0) in vec4 position;
out gl_PerVertex { vec4 gl_Position; };

void main() {
    gl_Position = position;
}
