// run: translate --stage vert --to glsl450
// run: translate --stage vert --to hlsl50

cbuffer Camera : register(b1) {
    // From the world to clip space.
    float4x4 viewProjection;
    row_major float3x4 model; // One row to a register.
};

float4 plane;

struct Instance {
    float4x4 transform;
    float4 tint;
};

struct Output {
    float4 position : SV_POSITION;
    centroid float2 uv : TEXCOORD0;
    uint layer : LAYER;
    bool odd : ODD;
    float2 far : SV_ClipDistance1;
    float near : SV_ClipDistance0;
};

// Nothing calls this, so it goes, and its comment with it.
double unused(double x) { return x * 2; }

Output main(float3 position : POSITION, float2 uv : TEXCOORD0, Instance instance : TEXCOORD1, uint id : SV_VertexID) {
    Output output;
    float4 world = float4(mul(model, mul(float4(position, 1), instance.transform)), 1);
    output.position = mul(viewProjection, world);
    output.uv = uv;
    output.layer = id / 2;
    output.odd = id & 1;
    output.near = dot(plane, world);
    output.far = world.xy;
    return output;
}
