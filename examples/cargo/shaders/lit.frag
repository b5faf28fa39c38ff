#version 450
#extension GL_GOOGLE_include_directive : require
#include <scene.glsl>

layout(location = 0) in vec3 surface_normal;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        sum += lights[i].colour * max(dot(normalize(surface_normal), lights[i].direction), 0.0);
    }
#if FOG
    sum = mix(sum, vec3(0.5), gl_FragCoord.z);
#endif
    pixel = vec4(sum, 1.0);
}
