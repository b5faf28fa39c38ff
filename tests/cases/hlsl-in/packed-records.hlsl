// run: translate --stage frag --to glsl450
struct Flags {
    uint : 2;
    uint kind : 3;
    uint : 4;
    uint level : 4;
    uint : 0;
    uint next : 1;
};

struct Span {
    float2 start;
    float length;
};

Buffer<Span> spans;
Buffer<float2x1> turns;

float4 main(nointerpolation uint at : INDEX) : SV_Target {
    Flags flags = { at, 2, 1 };
    return float4(mul(spans[at].start, turns.Load(at)), 0, flags.level, flags.next);
}
