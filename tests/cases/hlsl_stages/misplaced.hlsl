// run: translate --entry sized --stage frag --to hlsl50
// run: translate --entry domain --stage tese --to hlsl50
// run: translate --entry grid --stage frag --to glsl330

void sized([[vk::builtin("PointSize")]] out float size : PSIZE) { size = 1; }

struct Point { float4 position : SV_Position; };
struct Patch { float edges[2] : SV_TessFactor; float4 planes[2] : SV_CullDistance; };
[domain("isoline")]
Point domain(OutputPatch<Point, 1> points, Patch patch) { return (Point)patch.planes[1]; }

ConstantBuffer<Point> cells[2][2];
float4 grid() : SV_Target { return cells[1][0].position; }
