// run: translate --from glsl --to vulkan
// run: translate --from glsl --to essl300
#version 330
#extension GL_OVR_multiview2 : require
layout(num_views = 2) in;
uniform sampler2DRect heights;
in vec2 cell;

void main() {
    gl_Position = vec4(cell, texture(heights, cell).r, float(gl_ViewID_OVR));
}
