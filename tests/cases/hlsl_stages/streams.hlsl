// run: translate --stage geom --to glsl450
// run: translate --stage geom --to hlsl50
struct Point { float4 position : SV_Position; float size : SIZE; };
struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD; uint layer : SV_RenderTargetArrayIndex; };

void corner(inout TriangleStream<Corner> strip, float4 centre, float2 uv, uint layer) {
    Corner corner = { centre + float4(uv, 0, 0), uv, layer };
    strip.Append(corner);
}

[maxvertexcount(3)]
[instance(2)]
void main(line Point ends[2], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> strip) {
    for (int i = 0; i < 3; i++) {
        corner(strip, ends[i % 2].position, ends[0].size * i, instance);
    }
    strip.RestartStrip();
}
