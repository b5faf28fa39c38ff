// run: translate --entry wide --stage frag --to glsl120
// run: translate --entry level --stage frag --to glsl450
// run: translate --entry mixed --stage frag --to glsl330
// run: translate --entry idle --stage vert --to glsl110
// run: translate --entry lone --stage geom --to glsl450
// run: translate --entry pushed --stage comp -D PUSHED --to glsl450

double wide() : SV_Target { return 1; }
float level(double depth : DEPTH) : SV_Target { return EvaluateAttributeCentroid(depth); }

struct Material { Texture2D map; float4 tint; };
float4 mixed(Material material) : SV_Target {
    material.tint.a = 1;
    return material.map.Load(0) * material.tint;
}

struct Vertex { float4 position : SV_Position; };
void fill(out Vertex vertices[2]) { vertices[0].position = vertices[1].position = 0; }
float4 idle() : SV_Position { return 0; }

[maxvertexcount(1)]
void lone(point Vertex given[1], float4 position : SV_Position, inout PointStream<Vertex> stream) {}

#ifdef PUSHED
[[vk::push_constant]] RWStructuredBuffer<float> results;
[numthreads(1, 1, 1)]
void pushed() { results[0] = 1; }
#endif
