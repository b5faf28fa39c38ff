#version 450
// run: translate --to wgsl
layout(location = 0) out vec4 pixel;
layout(binding = 0) uniform sampler2D picture;
void main() { pixel = textureQueryLod(picture, vec2(0.5)).xyxy; }
