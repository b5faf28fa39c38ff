#version 450
// run: translate --to wgsl
layout(location = 0) in vec2 spot;
layout(location = 0) out vec4 pixel;

void check(float travelled) { if (travelled > 9.0) discard; }
void advance(inout float travelled) { travelled += spot.x; check(travelled); }

void main() {
    float travelled = 0.0;
    // Only the `discard` ends this one.
    while (travelled != spot.y) advance(travelled);
    // And it is what keeps this one from going on for ever.
    while (travelled > 1.0) travelled *= 0.5;
    for (int i = 0; i < 2; i++) pixel += travelled;
}
