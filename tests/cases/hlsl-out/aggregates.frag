#version 450
// run: translate --to hlsl50

struct Ray { vec3 origin; float reach[2]; };
const Ray START = Ray(vec3(0.0), float[](1.0, 2.0));
flat in int pick;
out vec4 colour;

float[2] reach(Ray ray) {
    if (pick > 0) {
        return ray.reach;
    }
    discard;
}

float weigh(int count) { return 1.0; }
float weigh(uint count) { return 2.0; }

void main() {
    Ray ray = pick > 1 ? START : Ray(vec3(1.0), float[](0.5, float(pick)));
    colour = vec4(reach(ray)[1], float[](0.25, 0.5, 0.75)[pick], weigh(1), (1 << 31) >> 31);
}
