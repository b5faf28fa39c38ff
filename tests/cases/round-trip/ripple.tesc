#version 450
// run: link corners.vert ripple.tese paint.frag --to hlsl66 -o {out}
layout(vertices = 3) out;
layout(location = 0) in vec3 tint[];
layout(location = 0) out vec3 controlTint[];
layout(location = 1) patch out float height;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    controlTint[gl_InvocationID] = tint[gl_InvocationID] * 0.75;
    barrier();
    if (gl_InvocationID == 0) {
        height = controlTint[1].g * 0.1;
        gl_TessLevelOuter[0] = 3.0;
        gl_TessLevelOuter[1] = 5.5;
        gl_TessLevelOuter[2] = 8.0;
        gl_TessLevelInner[0] = 6.0;
    }
}
