// run: translate --to glsl330
// run: translate --to hlsl50
#version 330
out vec4 colour;
float seed;

float random() {
    seed = fract(seed * 91.7 + 0.3);
    return seed;
}

void main() {
    float values[4];
    int count = 0;
    // These go back where they were.
    vec2 jitter = vec2(random(), random()) * 2.0;
    values[count++] = jitter.x;
    if (jitter.x > 1.0 && random() > 0.5) {
        colour = vec4(1.0);
    } else if (random() < 0.1) {
        colour = vec4(jitter.y > 0.5 ? random() : 0.0);
    }
    // GLSL doesn't say which operand comes first, so these keep a temporary.
    colour.x = random() - random();
    colour.y = seed + random() + values[0];
}
