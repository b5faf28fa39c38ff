#version 450
// run: translate --to hlsl50

uniform sampler2D albedo;
uniform sampler2DShadow shadow;
uniform sampler2DRect screen;
uniform isampler2DArray tiles;
in vec4 coord;
out vec4 colour;

void main() {
    colour = textureProj(albedo, coord) + textureLodOffset(albedo, coord.st, 1.0, ivec2(1, -1));
    colour *= textureProj(shadow, coord) + textureLod(shadow, coord.xyz, 0.0);
    colour += texture(screen, coord.xy) + textureGather(albedo, coord.xy, 2);
    colour.xyz += texelFetch(tiles, ivec3(coord), 1).xyz + textureSize(tiles, 2);
}
