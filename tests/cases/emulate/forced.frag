#version 330
// run: translate --to glsl330 --emulate normalize --emulate abs
in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(abs(normalize(normal)), 1.0);
}
