// run: check --stage frag
// run: translate --stage frag --to hlsl60
// run: reflect --stage frag
float4 main() : SV_Target {
    return GetRenderTargetSampleCount();
}
