#version 450
// run: translate --to hlsl50

// In model space.
layout(location = 0) in vec3 position;
layout(location = 1) in mat4 model; // one for each instance
layout(location = 1) out vec2 uv;
layout(location = 0) flat out int corner;

void main() {
    corner = gl_VertexID & 3;
    if (corner == 0) {
        return;
    }
    uv = position.xy;
    gl_Position = model * vec4(position, 1.0);
    gl_ClipDistance[0] = position.z;
    gl_PointSize = 2.0;
}
