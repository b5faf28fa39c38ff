#version 450
// run: translate --to hlsl50
layout(points) in;
layout(points, max_vertices = 1) out;
out Corner { vec2 uv; } corners[2];
void main() { corners[1].uv = vec2(1); }
