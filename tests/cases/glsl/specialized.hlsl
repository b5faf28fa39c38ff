// run: translate --stage frag --to vulkan
[[vk::constant_id(0)]] const int TAPS = 3;
[[vk::constant_id(1)]] const float RADIUS = 2.0;
static const int WIDTH = 2 * TAPS + 1;
static const float STEP = RADIUS / WIDTH;
static const float2 STEPS = float2(STEP, RADIUS);

struct Ray { float length; };

float2 main(Ray ray : TEXCOORD0) : SV_Target {
    Ray copy = ray;
    return STEPS * copy.length;
}
