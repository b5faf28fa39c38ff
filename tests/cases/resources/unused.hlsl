// run: translate --stage frag --entry plain --to essl300
// run: translate --stage frag --entry listed --to essl300
Texture2D everything[] : register(t1);
StructuredBuffer<float4> palette : register(t0);

float4 plain() : SV_Target { return 1; }
float4 listed(uint id : ID) : SV_Target { return palette[id]; }
