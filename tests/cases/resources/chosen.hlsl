// run: translate --stage frag --to glsl450
Texture2D day, night, dusk;
SamplerState smooth;
RWStructuredBuffer<uint> even, odd;

Texture2D sky(float hour) {
    if (hour < 6) {
        return night;
    }
    return day;
}

float4 look(Texture2D map, float2 uv) { return map.Sample(smooth, uv); }

float4 main(float2 uv : TEXCOORD0, uint id : ID) : SV_Target {
    Texture2D all[3] = { day, night, dusk };
    float4 sum = look(sky(uv.x), uv);
    [unroll] for (int i = 0; i < 3; i++) {
        sum += all[i].Sample(smooth, uv);
    }
    RWStructuredBuffer<uint> counts = even;
    if (id & 1) {
        counts = odd;
    }
    counts[0] += 1;
    uint before;
    InterlockedAdd(counts[1], 1, before);
    return sum * before;
}
