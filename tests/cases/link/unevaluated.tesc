#version 450
// run: link ../hlsl-out/silent.geom --to hlsl50 -o {out}
layout(vertices = 3) out;
patch out float weights[4];
void main() {}
