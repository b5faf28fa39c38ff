#version 460
#extension GL_EXT_ray_tracing : require
// run: translate --to hlsl63
// run: translate --to hlsl51

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 radiance;
layout(location = 1) rayPayloadEXT bool shadowed;
hitAttributeEXT vec2 weights;

void darken() {
    radiance *= 0.5;
}

void main() {
    radiance = vec3(weights, gl_PrimitiveID);
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xFFu, 0u, 0u, 1u, gl_WorldRayOriginEXT, 0.01, vec3(0, 1, 0), gl_HitTEXT, 1);
    if (shadowed) {
        darken();
    }
}
