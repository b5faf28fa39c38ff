// run: translate --stage frag --to glsl450
// run: translate --stage frag --to essl300
// run: translate --stage frag --to essl100
// run: translate --stage frag --to hlsl50
struct Fog { float density; float3 colour; };
cbuffer Scene : register(b1) {
    float4x4 view;
    float time;
    float3 eye;
    float weights[2];
    int count;
    row_major float2x2 spin;
};
ConstantBuffer<Fog> fog : register(b0);
float gain;

float4 main(float4 position : SV_Position) : SV_Target {
    float2 turned = mul(position.xy, spin) * weights[count];
    return mul(view, float4(eye * fog.colour, time + turned.x)) * gain;
}
