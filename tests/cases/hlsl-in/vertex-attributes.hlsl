// run: translate --stage frag --to vulkan
// run: translate --stage frag --to hlsl61
// run: check --stage frag --entry Smooth
struct Input {
    float3 weights : SV_Barycentrics;
    nointerpolation float3 colour : COLOR;
};

float4 main(Input input) : SV_Target {
    float2 far = GetAttributeAtVertex(input.colour.xy, 2);
    return float4(input.colour * input.weights.x + GetAttributeAtVertex(input.colour, 1) * input.weights.y, far.y);
}

float4 Smooth(float4 colour : COLOR) : SV_Target {
    return GetAttributeAtVertex(colour, 1);
}
