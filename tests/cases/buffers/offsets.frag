#version 450
// run: translate --from vulkan --to glsl330
// run: translate --from vulkan --to glsl450
// run: translate --from vulkan --to hlsl50
layout(push_constant) uniform Push {
    layout(offset = 68) float fade;
    layout(offset = 32) vec4 tint;
};
layout(location = 0) out vec4 colour;

void main() { colour = tint * fade; }
