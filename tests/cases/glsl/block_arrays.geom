// run: translate --to glsl430
// run: translate --to glsl330
// run: translate --to glsl140
#version 430
layout(points) in;
layout(points, max_vertices = 1) out;
in Corner { vec4 place; } corners[][2];

void main() {
    gl_Position = corners[0][1].place;
    EmitVertex();
}
