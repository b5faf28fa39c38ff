#version 450
// One triangle that covers the target.
layout(location = 0) out vec2 uv;

const vec2 CORNERS[3] = vec2[](vec2(0, 0), vec2(2, 0), vec2(0, 2));

void main() {
    uv = CORNERS[gl_VertexIndex];
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
