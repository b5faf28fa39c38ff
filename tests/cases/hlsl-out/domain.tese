#version 450
// run: translate --to hlsl50

layout(quads, fractional_odd_spacing) in;
patch in float lift;

void main() {
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x);
    vec4 far = mix(gl_in[2].gl_Position, gl_in[3].gl_Position, gl_TessCoord.x);
    gl_Position = mix(near, far, gl_TessCoord.y) + lift * gl_TessLevelInner[1];
}
