//! Builds the projects in `examples/`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Project, assert_has, files_under, printed};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

fn copy_of(example: &str, parts: &[&str]) -> Project {
    let (project, folder) = (Project::new(&[]), repository().join("examples").join(example));
    for file in parts.iter().map(|part| folder.join(part)).chain(files_under(&folder.join("shaders"))) {
        project.write(file.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    project
}

#[track_caller]
fn run(project: &Project, program: impl AsRef<Path>, arguments: &[&str]) -> String {
    printed(Command::new(program.as_ref()).args(arguments).current_dir(project.path("")).output().unwrap(), 0)
}

#[test]
fn cargo() {
    let project = copy_of("cargo", &["Cargo.toml", "build.rs", "src/main.rs"]);
    let library = format!("{:?}", repository().join("crates/hachure"));
    project.write("Cargo.toml", project.read("Cargo.toml").replace("\"../../crates/hachure\"", &library));
    project.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/example");
    let arguments = ["run", "--offline", "--config", "profile.dev.debug=false", "--target-dir", target];
    let cargo_run = || run(&project, env!("CARGO"), &arguments);

    let text = cargo_run();
    for part in ["#version 300 es", "mix(", "SPIR-V begins with 0x07230203", "the scene takes 192 bytes"] {
        assert_has(&text, part);
    }
    assert!(!text.contains("`hachure-cargo-example` (bin"), "the generated module has warnings:\n{text}");
    assert!(!cargo_run().contains("Compiling hachure-cargo-example"));
    let scene = "shaders/lib/scene.glsl";
    project.write(scene, project.read(scene).replace("mat4 view_projection;", "mat4 view_projection, extra;"));
    assert_has(&cargo_run(), "the scene takes 256 bytes");
}

#[test]
#[ignore = "needs CMake, Ninja and a C compiler"]
fn cmake() {
    let project = copy_of("cmake", &["CMakeLists.txt", "main.c"]);
    run(&project, "cmake", &["-G", "Ninja", "-B", "build", concat!("-DHACHURE=", env!("CARGO_BIN_EXE_hachure"))]);
    let build = || run(&project, "ninja", &["-C", "build"]) + &run(&project, project.path("build/example"), &[]);
    assert_has(&build(), "a sprite takes 32 bytes");
    assert_has(&build(), "no work to do");
    project.write("shaders/sprite.glsl", project.read("shaders/sprite.glsl").replace("tint;", "tint, glow;"));
    assert_has(&build(), "a sprite takes 48 bytes");
}
