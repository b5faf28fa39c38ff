// run: translate --stage frag --to essl300
Texture2D spot;
Texture2DArray cascades;
SamplerComparisonState closer;

float main(float4 at : TEXCOORD0) : SV_Target {
    return spot.SampleCmp(closer, at.xy, at.w) * cascades.SampleCmpLevelZero(closer, at.xyz, at.w);
}
