#version 450
// run: translate --to hlsl50

in Surface {
    vec3 normal;
    noperspective vec2 uv;
} surface;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;

void shade() {
    colour = vec4(surface.normal, gl_FragCoord.w);
}

void main() {
    shade();
    weight = vec4(gl_FragCoord.xy, surface.uv);
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 1;
}
