// run: translate --stage tesc --entry hull --to glsl450
// run: translate --stage tese --entry domain --to glsl450
// run: translate --stage tesc --entry hull --to hlsl50
struct Point { float3 place : PLACE; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

static float scale = 2;

Factors factors(const OutputPatch<Point, 3> points) {
    Factors result;
    result.edges[0] = result.edges[1] = result.edges[2] = result.inside = scale;
    result.centre = (points[0].place + points[1].place + points[2].place) / 3;
    return result;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
    if (id == 1) {
        return points[1];
    }
    scale += id;
    return (Point)(points[id].place * scale);
}

[domain("tri")]
float4 domain(Factors patch, float3 weights : SV_DomainLocation, const OutputPatch<Point, 3> points) : SV_Position {
    return float4(points[0].place * weights.x + patch.centre * patch.inside, 1);
}
