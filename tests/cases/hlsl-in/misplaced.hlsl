// run: check --stage frag --message-format short

struct Light { uniform float range; };
typedef static float Length;
centroid float scale;
snorm unorm float level;
float loose : packoffset(c1);
Texture2D twice : register(t1) : register(t2);
RWTexture2D untyped;
Texture2D map;
vector<float1, 2> pair;
groupshared float helper() { return 1; }

void locals() { float depth : DEPTH; }
void hints(bool flag) { [branch] [flatten] if (flag) {} }
void sums(bool flag) { flag += 1; }
uint size() { return sizeof(1); }
float first(float4 v) { return float(v); }
float4 main(uint3 at : AT) : SV_Target { return map[at]; }
