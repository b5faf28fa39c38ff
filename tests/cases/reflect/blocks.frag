// run: reflect --from vulkan
// run: reflect --from vulkan --format json
// run: reflect --from vulkan --to hlsl51
#version 450

struct Light {
    vec3 direction;
    vec3 colour; // linear
    float range;
};

// Changes once a frame.
layout(set = 1, binding = 2) uniform Scene {
    layout(row_major) mat3x2 warp;
    Light lights[8];
    float weights[2][2];
} scene;

layout(binding = 0) readonly buffer Particles {
    uint count;
    vec3 positions[];
};

layout(push_constant) uniform Draw { layout(offset = 8) vec2 shift; };
layout(binding = 1) uniform sampler2DArrayShadow shadows;
layout(binding = 2, rg16f) writeonly uniform image2D motion;
layout(constant_id = 3) const float GAIN = 0.1;

layout(location = 1, component = 2) centroid in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(scene.lights[count].colour * GAIN, texture(shadows, vec4(uv + shift, gl_FragCoord.zw)));
}
