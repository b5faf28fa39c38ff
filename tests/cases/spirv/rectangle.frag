#version 330
// run: translate --to spirv -o {out}/rectangle.spv
// Vulkan has neither rectangle textures nor integer pixel centres.
layout(pixel_center_integer) in vec4 gl_FragCoord;
uniform sampler2DRect screen;
out vec4 colour;

void main() { colour = texture(screen, gl_FragCoord.xy) + texelFetch(screen, textureSize(screen) - 1); }
