#version 450
// run: translate --to hlsl50

layout(vertices = 3) out;
in vec3 point[];
out vec3 doubled[];
patch out vec3 centre;

void main() {
    float size = length(point[gl_InvocationID]);
    doubled[gl_InvocationID] = point[gl_InvocationID] * 2.0;
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = size;
    if (gl_InvocationID == 0) {
        centre = (doubled[0] + doubled[1] + doubled[2]) / 3.0;
        gl_TessLevelInner[0] = 4.0;
    }
}
