// run: translate --stage frag --to glsl330

struct Range { float low, high; };
float lerp(Range range, float t) { return lerp(range.low, range.high, t); }
float saturate(float x) { return x; }

float4 main(float t : T) : SV_Target {
    Range range = { 1, 2 };
    return lerp(range, saturate(t));
}
