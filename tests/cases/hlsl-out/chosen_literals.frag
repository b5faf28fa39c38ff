#version 450
// run: translate --to hlsl60
layout(location = 0) flat in int mode;
layout(location = 0) out vec4 pixel;

void main() {
    bool near = mode > 0;
    pixel = vec4(sqrt(near ? 2.0 : 3.0), mix(1.0, 2.0, near ? 0.25 : 0.5), sign(near ? 3 : -8), abs(near ? 3 : -8));
    pixel.xy += vec2((near ? 2.0 : 3.0) / (mode > 4 ? 7.0 : 9.0), (near ? 1.0 : -1.0) * 0.5);
    pixel.zw += vec2(uint(clamp(4, -20, 20) & 63), uint((near ? -8 : 7) / 2 & 63));
}
