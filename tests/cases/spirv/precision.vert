#version 320 es
// run: translate --to spirv -o {out}/precision.spv
layout(location = 0) in vec4 position;
layout(location = 1) in mediump vec4 tint;
layout(location = 0) out mediump vec4 colour;

vec4 skew(vec4 point) { return point * point.w + 1.0; }

void main() {
    vec4 moved = skew(position);
    precise vec4 placed = moved * 2.0 - position;
    gl_Position = placed;
    colour = tint * tint + 0.5;
}
