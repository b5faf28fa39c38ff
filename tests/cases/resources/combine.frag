#version 450
// run: translate --from vulkan --to glsl450
layout(set = 0, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 0) uniform texture2D depth;
layout(set = 1, binding = 1) uniform sampler filters[2];
layout(set = 1, binding = 2) uniform samplerShadow compare;
layout(input_attachment_index = 0, set = 2, binding = 0) uniform subpassInput previous;
layout(location = 0) in vec3 uv;
layout(location = 0) out vec4 colour;

vec4 look(texture2D map, sampler how) { return texture(sampler2D(map, how), uv.xy); }

void main() {
    colour = look(albedo, filters[1]) + look(depth, filters[0]) * texture(sampler2DShadow(depth, compare), uv);
    colour += subpassLoad(previous);
}
