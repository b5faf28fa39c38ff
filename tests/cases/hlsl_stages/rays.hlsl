// run: translate --stage rchit --entry shade --to vulkan
// run: translate --stage rchit --entry shade --to hlsl63
// run: translate --stage rint --entry sphere --to vulkan
// run: check --stage rmiss --entry misplaced
struct Radiance { float3 colour; };
struct Shadow { bool isLit; };
struct Sphere { float3 normal; };

RaytracingAccelerationStructure scene;

void shade(inout Radiance radiance, in Sphere hit) {
    RayDesc ray = { WorldRayOrigin() + RayTCurrent() * WorldRayDirection(), 0.01, hit.normal, 100 };
    Shadow shadow = { false };
    TraceRay(scene, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0xFF, 0, 0, 1, ray, shadow);
    radiance.colour = shadow.isLit * PrimitiveIndex();
}

void sphere() {
    Sphere hit = { mul(ObjectToWorld3x4(), float4(ObjectRayDirection(), 0)) };
    ReportHit(1, 0, hit);
}

void misplaced(inout Radiance radiance) {
    IgnoreHit();
}
