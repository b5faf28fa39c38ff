use hachure::{
    GlslVersion, Target,
    build::{Build, Program},
};

fn main() {
    let lit = Program::new("lit").stage("shaders/lit.vert").stage("shaders/lit.frag");
    Build::new()
        .target(Target::Glsl(GlslVersion::es(300)))
        .target(Target::Spirv)
        .include("shaders/lib")
        .program(lit.variant("LIGHTS", [1, 4]).variant("FOG", [0, 1]))
        .compile("shaders");
}
