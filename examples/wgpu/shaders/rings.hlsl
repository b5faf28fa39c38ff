cbuffer Target : register(b0) {
    float2 centre;
    float count;
    float3 colours[2];
};

struct Varyings {
    float4 position : SV_Position;
    float2 place : TEXCOORD0;
};

Varyings VSMain(float2 corner : POSITION) {
    Varyings result = { float4(corner, 0, 1), corner };
    return result;
}

float4 PSMain(Varyings input) : SV_Target {
    int ring = distance(input.place, centre) * count;
    return float4(colours[ring % 2], 1);
}
