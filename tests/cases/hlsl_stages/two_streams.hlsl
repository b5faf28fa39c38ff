// run: translate --stage geom --to glsl450
struct Alive { float age : AGE; };
struct Dead { uint id : ID; };

[maxvertexcount(1)]
void main(point Alive input[1], uint id : SV_PrimitiveID, inout PointStream<Alive> alive, inout PointStream<Dead> dead) {
    input[0].age += 1;
    if (input[0].age < 10) {
        alive.Append(input[0]);
    } else {
        dead.Append((Dead)id);
    }
}
