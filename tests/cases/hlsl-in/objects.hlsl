// run: translate --stage frag --to glsl450

namespace shapes {
enum class Kind : uint { Disc, Ring = 0x10 };

struct Shape {
    float2 centre;
    // Moves it, and so takes its object by reference.
    void move(float2 by) { centre += by; }
    float distanceTo(float2 at) { return length(offset(at)); }
    float2 offset(float2 at);
};

float2 Shape::offset(float2 at) { return at - centre; }

struct Disc : Shape {
    static const int SIDES = 32;
    float radius;
    uint kind : 5;
    int layer : 4;
    Disc operator*(float scale) {
        Disc scaled = this;
        scaled.radius *= scale;
        return scaled;
    }
};

float area(Disc disc, float turn = 3.14159) { return turn * disc.radius * disc.radius; }
}

int count() {
    static int calls = 0;
    return ++calls;
}

float4 main(float2 at : TEXCOORD) : SV_Target {
    shapes::Disc disc = { at, 2, (uint)shapes::Kind::Ring, -1 };
    disc.move(1);
    disc.layer += count();
    return float4((disc * 2).distanceTo(at), area(disc), disc.layer, shapes::Disc::SIDES);
}
