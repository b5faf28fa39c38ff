#version 450
layout(location = 0) out vec3 tint;

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 0.8 : -0.7, gl_VertexID == 2 ? 0.9 : -0.6, 0.0, 1.0);
    tint = vec3(gl_VertexID == 0, gl_VertexID == 1, gl_VertexID == 2);
}
