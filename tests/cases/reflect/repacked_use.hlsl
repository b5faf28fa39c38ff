// run: reflect --stage frag --to glsl330
struct Lamp { float glow; float2 spot; };
cbuffer Scene {
    float idle;
    float2 shift;
    float4 tint;
    Lamp lamps[2];
    float2x2 spare;
};
float4 main() : SV_Target { return tint * lamps[1].glow; }
