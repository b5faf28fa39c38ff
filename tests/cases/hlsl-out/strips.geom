#version 450
// run: translate --to hlsl50

layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 6) out;
in vec3 normal[];
out float height;

void emit(int corner, float distance) {
    height = distance;
    gl_Layer = gl_InvocationID;
    gl_Position = gl_in[corner].gl_Position + vec4(normal[corner] * distance, 0.0);
    EmitVertex();
}

void main() {
    for (int corner = 0; corner < gl_in.length(); corner++) {
        emit(corner, 0.0);
        emit(corner, 1.0);
        EndPrimitive();
    }
}
