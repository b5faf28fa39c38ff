// run: translate --stage frag --to glsl330
float4 main(float4 position : SV_Position) : SV_Target {
    int n = position.x, failed = 0;
    if ((-n - 16) % 16 != -n || fmod(-n - 0.5, 1.0) != -0.5) failed = 1;
    float2x2 m = float2x2(n, 1, 2, -3.5) % 2;
    if (m[1][1] != -1.5 || m[0][0] != n % 2u) failed = 2;
    return failed == 0 ? float4(0, 1, 0, 1) : float4(1, 0, failed, 1);
}
