// run: translate --to glsl330 --remove-unused
// run: translate --to glsl330 --identifiers minify --strip
// run: translate --to glsl330 --identifiers hash --strip
#version 330
// Only `unheard` needs this.
struct Echo { float delay; };
uniform Echo echo; // goes too
const int TAPS = 2;
uniform float weights[TAPS];
in vec2 uv;
out float level;
float gain = weights[0] * 2.0;

// Nothing calls this.
float unheard() { return echo.delay; }

void main() {
    float sum = gain + weights[1];
    level = sum;
}
