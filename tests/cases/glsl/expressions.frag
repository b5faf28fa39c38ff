// run: translate --to glsl450
// run: translate --to essl320
#version 450
layout(location = 0) in vec3 a;
layout(location = 1) flat in ivec2 n;
layout(location = 0) out vec4 colour;

void main() {
    float x = ((a.x + a.y)) * (a.z) - (a.x - (a.y - a.z)) / (-(-a.x));
    int bits = n.x & 0xFF | n.y << 4 + 1;
    bool ok = x < 1.0 || x > 2.0 && !(bits == 3) ^^ (x > 0.0) == (bits > 0);
    float scaled = n.x * x + 1e-7 + 3.14159265358979;
    mat2 m = matrixCompMult(mat2(x), mat2(a.xy, n));
    m *= m;
    bvec2 flags = not(lessThan(m[0], a.xy));
    colour = vec4(mix(a.xy, a.yz, flags), atan(x, scaled), (ok ? bits : -2147483647 - 1));
    colour.w += uintBitsToFloat(0x7F800000u);
}
