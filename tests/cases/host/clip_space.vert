#version 450
// run: translate --to hlsl50 --flip-y --depth-range zero-to-one --base-vertex-and-instance
// run: translate --to essl300 --depth-range minus-one-to-one --base-vertex-and-instance
void main() {
    gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, 0.0, 1.0);
    if (gl_InstanceIndex == 0) return;
    gl_Position.z = 0.5;
}
