#version 450
// run: translate --to wgsl
// run: reflect --to msl
layout(set = 0, binding = 0) uniform sampler2DShadow shadows;
layout(set = 0, binding = 1) uniform sampler2DArray layers;
layout(set = 1, binding = 0) uniform sampler1D ramp;
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 pixel;

float lit(sampler2DShadow map) { return textureProj(map, place); }

void main() {
    pixel = texture(ramp, place.x);
    if (place.w > 0.0) pixel *= lit(shadows);
    pixel += textureGatherOffset(layers, place.xyz, ivec2(place.zw)) + texelFetchOffset(layers, ivec3(1), 0, ivec2(2));
}
