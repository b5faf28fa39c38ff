// run: translate --to glsl330
// run: translate --to essl310
// run: translate --to essl300
#version 450
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 3) out;
layout(location = 0) in Vertex { vec3 normal; flat int id; } vertices[];
layout(location = 0) out vec3 shade;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_Layer = gl_InvocationID;
        shade = vertices[i].normal * float(vertices[i].id + gl_PrimitiveIDIn);
        EmitVertex();
    }
}
