#version 450
// run: translate --to hlsl50
layout(location = 0) out vec4 colour;

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    double wide = 1099511627776.25lf + n;
    if (floor(-wide) != -wide - 0.75lf || fract(wide) != 0.25lf) failed = 1;
    if (abs(length(dvec2(3, 4) * wide) - 5 * wide) > 0.01lf) failed = 2;
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
