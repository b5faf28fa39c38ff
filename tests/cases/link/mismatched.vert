#version 300 es
// run: link mismatched.frag
uniform highp float time;
uniform Camera { mat4 view; vec3 eye; };
out vec3 normal;
out float fade;
out vec2 spare;

void main() {
    normal = eye * time;
    fade = 1.0;
    gl_Position = view[0];
}
