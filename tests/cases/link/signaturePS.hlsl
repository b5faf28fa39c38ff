float4 main(float2 coordinates : TexCoord) : SV_Target {
    return coordinates.xyxy;
}
