// run: translate --stage frag --to glsl450
float4 main(float4 position : SV_Position) : SV_Target {
    int n = position.x, failed = 0;
    int2x2 m = int2x2(1, 2, 3, n);
    m += 1;
    if (any(mul(m, int2(1, 0)) != int2(2, 4)) || transpose(m)[1][1] != n + 1) failed = 1;
    float1x3 row = float1x3(1, 2, n);
    if (mul(row, float3(0, 0, 1)).x != n) failed = 2;
    return failed == 0 ? float4(0, 1, 0, 1) : float4(1, 0, failed, 1);
}
