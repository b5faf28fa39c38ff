// run: translate --stage frag --to hlsl50

struct Layer {
    static const int count;
    float2 at;
    float weight;
};
float share() { return 1.0 / Layer::count; }
const int Layer::count = 2;

Texture2D<float1> heights;

float4 main(Layer layers[Layer::count] : LAYER) : SV_Target {
    return heights[uint2(layers[1].at)][0] * layers[0].weight * share();
}
