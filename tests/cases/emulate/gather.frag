#version 450
// run: translate --to essl300
layout(binding = 0) uniform sampler2D map;
layout(location = 0) out vec4 colour;

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    if (textureGather(map, vec2(0.5)) != vec4(1, 2, 2, 1)) failed = 1;
    if (textureGatherOffset(map, vec2(0.5), ivec2(0, 1), 1) != vec4(3, 3, 2, 2)) failed = 2;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
