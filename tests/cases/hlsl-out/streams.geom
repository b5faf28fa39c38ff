#version 450
// run: translate --to hlsl50

layout(points) in;
layout(points, max_vertices = 2) out;
layout(stream = 1) out float age;

void main() {
    gl_Position = gl_in[0].gl_Position;
    EmitStreamVertex(0);
    age = gl_in[0].gl_Position.w;
    EmitStreamVertex(1);
}
