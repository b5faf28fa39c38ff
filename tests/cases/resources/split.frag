#version 450
// run: translate --to hlsl50
layout(binding = 3) uniform sampler2D layers[2];
layout(binding = 20) uniform sampler2DShadow shadow;
uniform samplerBuffer table;
in vec3 uv;
out vec4 colour;

vec4 both(sampler2D maps[2]) { return texture(maps[0], uv.xy) + texelFetch(maps[1], ivec2(0), 0); }

void main() {
    colour = both(layers) * texture(shadow, uv) + texelFetch(table, 1);
}
