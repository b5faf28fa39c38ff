#version 450
// run: translate --to wgsl
// run: translate --to msl
layout(location = 0) in mat2 turn;
layout(location = 2) in vec2 corner;
out Surface { vec2 uv[2]; flat int layer; } surface;

void place() { gl_Position = vec4(turn * corner, 0.0, 1.0); }

void main() {
    place();
    gl_PointSize = 2.0;
    surface.layer = gl_InstanceIndex;
    if (corner.x < 0.0) return;
    surface.uv[1] = corner;
}
