// run: translate --stage comp --to vulkan
// run: translate --stage comp --to hlsl65
RaytracingAccelerationStructure scene;
StructuredBuffer<RayDesc> rays;
RWStructuredBuffer<float> distances;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, rays[0]);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) {
            query.CommitNonOpaqueTriangleHit();
        }
    }
    distances[query.CommittedInstanceID()] = query.CommittedRayT() + query.CommittedObjectToWorld3x4()[0][3];
}
