#version 400
// run: translate --to glsl330
// run: translate --to hlsl50
subroutine vec3 Shade(vec3 base);
subroutine uniform Shade shade;
out vec4 colour;

subroutine(Shade) vec3 plain(vec3 base) {
    return base;
}

subroutine(Shade) vec3 inverted(vec3 base) {
    return 1.0 - base;
}

void main() {
    colour = vec4(shade(vec3(0.25)), 1.0);
}
