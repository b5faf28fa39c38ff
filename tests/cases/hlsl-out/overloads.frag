#version 450
// run: translate --to hlsl50

struct Light { vec4 colour; };
Light lights[1];
out vec4 colour;

float total(vec4 parts) { return parts.x + parts.w; }
float total(mat2 parts) { return parts[0][0] + parts[1][1]; }
float total(Light light) { return total(light.colour); }

void main() {
    lights[0] = Light(gl_FragCoord);
    colour = vec4(total(lights[0]), total(mat2(2.0)), 0.0, 1.0);
}
