// run: translate --stage frag --to glsl450

struct Input {
    float4 position : SV_Position;
    float4 colour : COLOR;
    nointerpolation float weight : WEIGHT;
};

struct Targets {
    float4 colour : SV_Target0;
    float2 motion : SV_Target2;
    float depth : SV_DepthGreaterEqual;
};

Targets main(Input input, bool front : SV_IsFrontFace, out uint coverage : SV_Coverage) {
    Targets targets = (Targets)0;
    float4 colour = input.colour * input.weight;
    targets.colour = colour;
    coverage = 3;
    if (!front)
        return targets;
    clip(colour.a - 0.5);
    targets.motion = input.position.xy;
    targets.depth = input.position.z / input.position.w;
    return targets;
}
