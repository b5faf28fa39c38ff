// run: reflect --stage frag
// run: translate --stage frag --to hlsl50

#pragma pack_matrix(row_major)
typedef float2x2 Rows;
StructuredBuffer<float2x2> stillByColumns;

#pragma pack_matrix(column_major)
cbuffer Values {
    float first;
    min16float low, lower;
    half full;
    Rows rows;
};

float4 main() : SV_Target { return float4(rows[0], stillByColumns[0][0]) + low + full; }
