#version 300 es
precision mediump float;
uniform float time;
uniform Camera { highp mat4 view; highp vec4 eye; };
in vec4 normal;
flat in float fade;
in vec2 spare;
in vec2 fades;
out vec4 colour;

void main() {
    colour = normal * time * fade + vec4(spare, fades);
}
