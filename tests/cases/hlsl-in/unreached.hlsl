// run: check --stage vert --entry Place
// run: check --stage vert --entry Shade
// run: check --stage frag --entry Loop
// run: check --stage frag --entry shade

float4 Place(float4 position : POSITION) : SV_Position { return position; }

float4 Shade(float4 colour : COLOR) : COLOR { return ddx(colour); }

int depth(int n) { return n > 0 ? depth(n - 1) : 0; }
float4 Loop() : SV_Target { return depth(3); }
