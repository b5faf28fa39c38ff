#version 450
// run: translate --to spirv -o {out}/captured.spv
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 2) out;
layout(location = 0) in Corner { vec2 uv; layout(location = 3) vec3 normal; } corners[];
layout(location = 0, xfb_buffer = 1, xfb_offset = 4, stream = 1) out vec3 saved;

void main() {
    saved = corners[2].normal + corners[0].uv.xyy;
    EmitStreamVertex(1);
    gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_Layer = gl_PrimitiveIDIn;
    EmitStreamVertex(0);
}
