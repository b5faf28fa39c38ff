#version 330
// run: translate --to vulkan
// run: translate --to hlsl50
// run: translate --to glsl330
struct Layer { sampler2D map; vec2 scale; };
struct Material { Layer layers[2]; samplerCube sky; };
uniform Material material;
in vec2 uv;
out vec4 colour;

vec4 shade(Layer layer) { return texture(layer.map, uv * layer.scale); }

void main() {
    colour = shade(material.layers[0]) + shade(material.layers[1]) + texture(material.sky, uv.xyy);
}
