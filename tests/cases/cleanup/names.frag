// run: translate --from glsl --to glsl120
// run: translate --from glsl --to essl300
// run: translate --from glsl --to vulkan
// run: translate --from glsl --to hlsl50
#version 110
uniform sampler2D texture;
uniform float sample;
uniform struct { float gain; } mixer;
varying vec2 line;

float inverse(float x) { return 1.0 / x; }

float spread(vec2 a) {
    // Nothing calls the function that this hides.
    float length = a.x;
    float distance = distance(a, line);
    float lerp = mix(length, distance, 0.5);
    return lerp;
}

void main() {
    struct Pair { float low; float high; };
    Pair range = Pair(0.0, mixer.gain);
    float i = 2.0;
    {
        struct Pair { vec2 both; };
        Pair inner = Pair(line);
        for (int i = 0; i < 2; i++) {
            range.low += inner.both.x;
        }
        float sample = sample * i;
        range.high += sample;
    }
    gl_FragColor = texture2D(texture, line) * inverse(spread(vec2(range.low, range.high)));
}
