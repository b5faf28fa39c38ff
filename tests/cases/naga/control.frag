#version 450
// run: translate --to wgsl
layout(location = 0) flat in int mode;
layout(location = 0) out vec4 pixel;

void swap(inout float a, inout float b) { float old = a; a = b; b = old; }
float costly(float x) { return exp(x); }

void main() {
    float first = 1.0;
    switch (mode) {
    case 0: float shared_by_cases = 2.0;
    default: first += 1.0;
    case 1: shared_by_cases = 3.0; first *= shared_by_cases; break;
    case 2: discard;
    }
    do { swap(first, pixel.y); } while (first < 4.0 && costly(first) < 9.0);
    pixel.zx = vec2(mode / 0, 1.0 / 0.0);
    pixel.w = isnan(first) ? 3.402823466e38 : mod(first, 2.0);
}
