#version 450
// run: translate --to glsl450
in float weight[];
layout(triangles) in;
layout(points, max_vertices = 1) out;
uniform vec4 offsets[];
const int order[][] = { { 0, 1 }, { 2, 0 } };

void main() {
    gl_Position = gl_in[order[1][0]].gl_Position * weight[weight.length() - 1] + offsets[5];
    gl_ClipDistance[1] = gl_in[0].gl_ClipDistance[2];
    EmitVertex();
}
