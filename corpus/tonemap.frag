#version 450

layout(set = 0, binding = 0) uniform texture2D scene;
layout(set = 0, binding = 1) uniform sampler linear;
layout(set = 0, binding = 2) uniform Settings {
    float exposure;
    float white;
} settings;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

/* Reinhard's curve, stretched so that `white` maps to 1. */
vec3 compress(vec3 light, float white) {
    return light * (1.0 + light / (white * white)) / (1.0 + light);
}

void main() {
    vec3 light = texture(sampler2D(scene, linear), uv).rgb * settings.exposure;
    colour = vec4(pow(compress(light, settings.white), vec3(1.0 / 2.2)), 1.0);
}
