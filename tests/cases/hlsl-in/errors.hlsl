// run: check --stage frag

struct Light { float3 colour; float range; };
Texture2D map : register(s0);
SamplerState nearest;
float scale;

int pick(int a, float b) { return 0; }
int pick(float a, int b) { return 1; }

float4 main(float3 v : TEXCOORD) : SV_Target {
    Light light = { v };
    float4 wide = v;
    scale = 2;
    v.xx = 1;
    pick(1u, 1u);
    saturat(v);
    cross(v);
    if (v) discard;
    return ((Light)0).color.x;
}
