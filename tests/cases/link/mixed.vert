// run: link mixedPS.hlsl --to glsl330 -o {out}
// run: link mixedPS.hlsl --to hlsl50 -o {out}
#version 450
layout(location = 0) out vec4 outShade;
layout(location = 1) out int outLayer;

void main() {
    outShade = vec4(0.5);
    outLayer = 2;
    gl_Position = vec4(0.0);
}
