#version 330
// run: translate --to glsl120
in vec3 corner;
out vec3 captured;
void main() { captured = 2.0 * corner; }
