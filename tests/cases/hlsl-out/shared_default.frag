#version 450
// run: translate --to hlsl50
layout(location = 0) flat in int mode;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(0.0);
    switch (mode) {
        case 0:
            return;
        default:
            pixel.r = 1.0;
        case 1:
            pixel.g = 1.0;
    }
    switch (mode) {
        case 2:
        default:
            pixel.b = 1.0;
    }
    switch (mode) {
        case 3:
            break;
        case 4:
        default:
            pixel.a = 1.0;
    }
}
