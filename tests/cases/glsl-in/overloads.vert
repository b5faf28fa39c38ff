#version 450
// run: ir
float pick(float x) { return 1.0; }
float pick(double x) { return 2.0; }
void widen(out int x) { x = 3; }

void main() {
    float converted;
    widen(converted);
    gl_Position = vec4(pick(1), pick(1.0lf), max(1, 2u), clamp(converted, 0, 1));
}
