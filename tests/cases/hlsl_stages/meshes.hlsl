// run: translate --stage task --entry amplify --to vulkan
// run: translate --stage mesh --entry mesh --to vulkan
struct Work { float4 corners[3]; };
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Face { uint material : MATERIAL; bool isHidden : SV_CullPrimitive; };

groupshared Work work;

[numthreads(3, 1, 1)]
void amplify(uint thread : SV_GroupIndex) {
    work.corners[thread] = thread;
    DispatchMesh(1, 1, 1, work);
}

void describe(out Face face) {
    face.material = 7;
    face.isHidden = false;
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint thread : SV_GroupIndex, in payload Work work, out vertices Vertex vertices[3],
          out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    vertices[thread].position = work.corners[thread];
    vertices[thread].uv.x = thread;
    triangles[0] = uint3(0, 1, 2);
    describe(faces[0]);
}
