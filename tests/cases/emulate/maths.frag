#version 450
// run: translate --to hlsl50
// run: translate --to essl100
layout(location = 0) out vec4 colour;

// A constant is folded, since a call of a helper would be none.
const float THIRD = mod(7.0, 4.0);

bool near(float a, float b) {
    return abs(a - b) < 0.001;
}

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    float x = float(n);
    mat4 m = mat4(x + 2.0, 1, 0, 3, 0, 2, 1, 0, 1, 0, 3, 1, 2, 1, 0, -4);
    if (!near((inverse(m) * m)[2][2], 1.0) || !near((m * inverse(m))[3][1], 0.0)) failed = 1;
    if (!near(determinant(m), determinant(transpose(m)))) failed = 2;
    if (mod(-x - 0.5, 1.0) != 0.5 || roundEven(2.0 * x + 0.5) != 2.0 * x || trunc(-x - 0.5) != -x) failed = 3;
    if (!near(asinh(sinh(x / 8.0)), x / 8.0) || clamp(n, 20, 30) != 20 || (n + 7) % 7 != n % 7) failed = 4;
    if (mix(vec2(x), vec2(THIRD), bvec2(n < 0, true)) != vec2(x, 3.0)) failed = 5;
    if (mat3(outerProduct(vec2(x, 1.0), vec2(0.0))) != mat3(0, 0, 0, 0, 0, 0, 0, 0, 1)) failed = 6;
    if ((-n - 1 >> 4) != -1 || (n & 3) + (n & 12) != n || (n ^ n + 16) != 16 || (-16 | n) != n - 16) failed = 7;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
