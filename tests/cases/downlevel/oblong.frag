#version 330
// run: translate --to essl100
// run: translate --to glsl330
layout(location = 0) out vec4 colour;

const mat3x2 ONES = mat3x2(1, 1, 1, 1, 1, 1);
const mat2x3 TWOS = transpose(ONES * 2.0);

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    uint count = uint(n) + 1u;
    mat2x3 m = mat2x3(1, 2, 3, 4, 5, count);
    if (m * vec2(1, 0) != vec3(1, 2, 3) || (vec3(0, 0, 1) * m).y != float(count)) failed = 1;
    if ((transpose(m) * m)[0][0] != 14.0 || mat2(m * 2.0)[1] != vec2(8, 10)) failed = 2;
    if (TWOS[n % 2] != vec3(2.0)) failed = 3;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
