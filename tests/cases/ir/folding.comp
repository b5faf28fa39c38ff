#version 460
// run: check
// An array whose condition is false has no valid length.
#define HOLDS(condition) { int proof[(condition) ? 1 : -1]; }
#define NEAR(a, b) HOLDS(distance(a, b) < 1e-5)
layout(local_size_x = 1) in;

struct Pair { ivec2 cell; float weights[2]; };
const Pair PAIR = Pair(ivec2(3, -4), float[](0.5, 0.25));
const mat3 SHEAR = mat3(1, 0, 0, 2, 1, 0, 0, 3, 2);

void main() {
    HOLDS(0x7FFFFFFF + 1 == -0x7FFFFFFF - 1 && 0u - 1u == 0xFFFFFFFFu)
    HOLDS(-7 / 2 == -3 && 7 % 4 == 3 && -8 >> 1 == -4 && 0x80000000u >> 31 == 1u && ~5 == -6)
    HOLDS(16777216.0 + 1.0 == 16777216.0 && 16777216.0lf + 1.0lf != 16777216.0lf && double(0.1) != 0.1lf)
    HOLDS(int(-1.9) == -1 && uint(-1) == 0xFFFFFFFFu && bool(0.5) && float(true) == 1.0)
    HOLDS(PAIR.cell.yx == ivec2(-4, 3) && PAIR.weights[1] == 0.25 && PAIR != Pair(ivec2(3), PAIR.weights))
    HOLDS(mat2x3(SHEAR) * vec2(1, 2) == vec3(5, 2, 0) && vec3(1, 2, 3) * mat2x3(SHEAR) == vec2(1, 4))
    HOLDS(inverse(SHEAR) * SHEAR == mat3(1) && determinant(SHEAR) == 2.0 && mat4(SHEAR)[3] == vec4(0, 0, 0, 1))
    HOLDS(transpose(outerProduct(vec3(1, 2, 3), vec2(4, 5))) == mat3x2(4, 5, 8, 10, 12, 15))
    HOLDS(clamp(ivec2(-5, 5), -1, 1) == sign(ivec2(-5, 5)) && max(1u, 0xFFFFFFFFu) > 1u && mod(-1.0, 3.0) == 2.0)
    HOLDS(mix(vec2(1), vec2(2), lessThan(vec2(0, 1), vec2(1))) == vec2(2, 1) && step(1.0, vec2(0, 1)) == vec2(0, 1))
    HOLDS(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1) && reflect(vec2(1, -1), vec2(0, 1)) == vec2(1))
    NEAR(refract(normalize(vec2(1, -1)), vec2(0, 1), 1.0), vec2(0.707107, -0.707107))
    HOLDS(floatBitsToUint(1.0) == 0x3F800000u && unpackDouble2x32(2.0lf) == uvec2(0, 0x40000000u))
    HOLDS(packSnorm4x8(vec4(1, -1, 0, 2)) == 0x7F00817Fu && unpackHalf2x16(0xC0003C00u) == vec2(1, -2))
    HOLDS(bitfieldExtract(0xF0, 4, 4) == -1 && bitfieldExtract(0xF0u, 4, 4) == 15u && bitfieldInsert(-1, 0, 0, 32) == 0)
    HOLDS(findMSB(ivec3(-1, -5, 6)) == ivec3(-1, 2, 2) && findLSB(0) == -1 && bitCount(-1) == 32 && ldexp(3.0, -1) == 1.5)
}
