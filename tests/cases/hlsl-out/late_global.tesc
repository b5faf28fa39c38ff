#version 450
// run: translate --to hlsl50
layout(vertices = 1) out;
float level();
void main() { gl_TessLevelInner[0] = level(); }
float detail = 4.0;
float level() { return detail; }
