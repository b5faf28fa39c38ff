#version 450
// run: translate --from vulkan --to glsl450
layout(input_attachment_index = 0, binding = 0) uniform subpassInput depths;
layout(location = 0) out float gap;

float depth() {
    return subpassLoad(depths).r;
}

void main() {
    gap = depth() - gl_FragCoord.z;
}
