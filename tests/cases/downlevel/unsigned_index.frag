#version 300 es
// run: translate --to essl100
precision mediump float;
uniform vec4 colours[3];
uniform uint chosen;
out vec4 colour;
void main() { colour = colours[chosen]; }
