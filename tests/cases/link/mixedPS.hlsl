float4 main(float3 shade : COLOR, nointerpolation int layer : LAYER) : SV_Target {
    return float4(shade, layer);
}
