// run: translate --to glsl450 --stage comp
// run: link --entry VSMain --entry Paint
// run: check
[numthreads(4, 1, 1)] void Count() { int stage = __SHADER_TARGET_STAGE; }
float4 VSMain(float4 corner : POSITION, out float shade : SHADE) : SV_Position { shade = 1; return corner; }
float4 Paint(float shade : SHADE) : SV_Target { return shade; }
