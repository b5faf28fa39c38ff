// run: translate --to essl300 --stage frag
Texture2D filter;

float4 main() : SV_Target {
    uint width, height, levels;
    filter.GetDimensions(1, width, height, levels);
    return float4(width, height, 0, 1);
}
