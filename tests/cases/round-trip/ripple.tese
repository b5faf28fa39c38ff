#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 controlTint[];
layout(location = 1) patch in float height;
layout(location = 0) out vec3 shade;

void main() {
    vec3 at = gl_TessCoord;
    gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position;
    gl_Position.y += height * sin(14.0 * at.y);
    shade = at.x * controlTint[0] + at.y * controlTint[1] + at.z * controlTint[2] + fract(3.0 * at.z) * 0.2;
}
