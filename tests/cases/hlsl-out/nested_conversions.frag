#version 450
// run: translate --to hlsl50
layout(location = 0) in vec4 spot;
layout(location = 0) out vec4 cell;
layout(location = 1) out vec4 mask;

void main() {
    // Each inner conversion loses something, so it must not be merged into the outer one.
    cell = vec4(ivec2(spot.xy), vec2(ivec2(spot.zw)));
    mask = vec4(bvec3(spot.xy, 1.0), 1.0);
    vec2 corners[1] = vec2[1](vec2(uvec2(spot.xy)));
    cell.xy += corners[0] + vec2(ivec2(spot.x, spot.y));
}
