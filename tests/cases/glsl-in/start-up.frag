#version 330
// run: translate --to glsl330
out vec4 colour;
float state = 1.0;
float bump() { return state += 1.0; }
float first = bump();
float second = state * 2.0;

void main() {
    colour = vec4(first, second, 0.0, 1.0);
}
