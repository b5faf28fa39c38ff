#version 450
// run: translate --to glsl450
// run: translate --to essl310
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
struct Vertex { vec3 position; vec2 uv; int bone; };
layout(push_constant) uniform Push { float weights[3]; int count; } push;
layout(scalar, binding = 0) buffer Mesh { Vertex vertices[]; };
layout(scalar, binding = 1) buffer Normals { vec3 normals[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vertices[i + 1u] = vertices[i];
    vertices[i].uv.y *= push.weights[i];
    normals[push.count] = normalize(normals[i]);
    atomicAdd(vertices[0].bone, normals.length());
}
