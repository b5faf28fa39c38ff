#version 450
// run: ir
// run: translate --to glsl450
out vec4 colour;
int counter = 0;
int next() { return ++counter; }

void main() {
    int a[4], i = 0;
    a[i++] = 1;
    int read_first = counter + next();
    int untouched = i + next();
    bool guarded = i > 0 && next() > 2;
    int chosen = guarded ? next() : i--;
    a[i] = i = 2;
    while (next() < 9) i += 2;
    colour = vec4(a[0], read_first, untouched, chosen);
}
