// run: translate --stage frag --to glsl450
// run: translate --stage frag --to vulkan
struct Layer {
    Texture2D map;
    SamplerState how;
    float2 scale;
    float4 at(float2 uv) { return map.Sample(how, uv * scale); }
};
Texture2D maps[4];
Texture2D noise;
SamplerState smooth;
StructuredBuffer<float4> palette;
static SamplerState current = smooth;

Layer layer(int index) {
    Layer made;
    made.map = maps[index];
    made.how = current;
    made.scale = 2;
    return made;
}

void fallback(out Texture2D map) { map = noise; }

float4 entry(StructuredBuffer<float4> table, uint index) { return table[index]; }

float4 main(float2 uv : TEXCOORD0, int index : INDEX) : SV_Target {
    Layer first = layer(index);
    index++;
    Texture2D other;
    if (uv.x > 0) {
        fallback(other);
    } else {
        other = noise;
    }
    return first.at(uv) + other.Load(int3(0, 0, 0)) + entry(palette, index);
}
