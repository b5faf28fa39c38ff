use hachure::{
    Target,
    build::{Build, Program, StageFile},
};

fn main() {
    let in_hlsl = |entry: &str| StageFile { entry: Some(entry.into()), ..StageFile::from("shaders/rings.hlsl") };
    Build::new()
        .target(Target::Wgsl)
        .program(Program::new("waves").stage("shaders/waves.vert").stage("shaders/waves.frag"))
        .program(Program::new("rings").stage(in_hlsl("VSMain")).stage(in_hlsl("PSMain")))
        .compile("shaders");
}
