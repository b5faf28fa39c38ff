//! `hachure build`.

use std::{
    fs,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{FRAGMENT, Project, VERTEX, assert_has, printed};

const MANIFEST: &str = r#"
out = "out"
targets = ["hlsl50"]
include = ["lib"]
reflection = false

[program.flat]
stages = ["src/a.vert", "src/flat.frag"]

[program.tinted]
stages = ["src/a.vert", "src/tinted.frag"]
variants = { SHADE = [1, 2] }
"#;

const TINTED: &str = "#version 330
#extension GL_GOOGLE_include_directive : require
#include \"tint.glsl\"
out vec4 pixel;
void main() { pixel = vec4(TINT * float(SHADE)); }
";

fn project() -> Project {
    Project::new(&[
        ("hachure.toml", MANIFEST),
        ("src/a.vert", VERTEX),
        ("src/flat.frag", FRAGMENT),
        ("src/tinted.frag", TINTED),
        ("lib/tint.glsl", "#define TINT 0.125\n"),
    ])
}

fn with_many_variants() -> Project {
    let project = project();
    project.write("hachure.toml", MANIFEST.replace("[1, 2]", &format!("{:?}", (0..300).collect::<Vec<_>>())));
    project
}

fn contents(project: &Project) -> Vec<(String, String)> {
    project.list("out").into_iter().map(|name| (project.read(&format!("out/{name}")), name)).collect()
}

#[track_caller]
fn builds(project: &Project, summary: &str) {
    assert_has(&project.run(&["build"], 0), summary);
}

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn only_what_a_change_affects_is_built() {
    let project = project();
    builds(&project, "3 built, 0 up to date; 6 files written");
    builds(&project, "0 built, 3 up to date; 0 files written");
    project.write("lib/tint.glsl", "#define TINT 0.375\n");
    builds(&project, "2 built, 1 up to date; 2 files written");
    project.write("src/tint.glsl", "#define TINT 0.625\n");
    builds(&project, "2 built, 1 up to date; 2 files written");
    assert_has(&project.read("out/hlsl50/tinted.SHADE-1.frag.hlsl"), "0.625");
    project.write("hachure.toml", format!("{MANIFEST}flip-y = true\n"));
    builds(&project, "2 built, 1 up to date; 2 files written");
}

#[test]
fn damaged_outputs_are_mended() {
    let project = project();
    builds(&project, "3 built");
    let good = contents(&project);
    fs::remove_file(project.path("out/hlsl50/flat.vert.hlsl")).unwrap();
    let edited = "out/hlsl50/tinted.SHADE-2.frag.hlsl";
    project.write(edited, project.read(edited).replace("pixel", "PIXEL"));
    builds(&project, "2 built, 1 up to date; 2 files written");
    project.write("out/.hachure/state.json", "{\"cut");
    builds(&project, "3 built, 0 up to date; 0 files written");
    assert_eq!(contents(&project), good);
}

#[test]
fn only_its_own_stale_outputs_are_removed() {
    let project = project();
    builds(&project, "3 built");
    project.write("out/hlsl50/notes.txt", "mine");
    project.write("out/hlsl50/tinted.SHADE-2.frag.hlsl", "edited, so mine too");
    project.write("hachure.toml", MANIFEST.replace("hlsl50", "hlsl51"));
    builds(&project, "6 files written, 5 removed");
    assert_eq!(project.list("out/hlsl50"), ["notes.txt", "tinted.SHADE-2.frag.hlsl"]);
}

#[test]
fn a_source_is_never_written_over() {
    let project = project();
    project.write("out/hlsl50/flat.vert.hlsl", "#define TINT 0.5\n");
    project.write("lib/tint.glsl", "#include \"../out/hlsl50/flat.vert.hlsl\"\n");
    assert_has(&project.run(&["build"], 2), "is a source");
    assert_eq!(project.read("out/hlsl50/flat.vert.hlsl"), "#define TINT 0.5\n");
}

#[test]
fn each_error_is_reported_once_with_its_variants() {
    let project = project();
    builds(&project, "3 built");
    let good = contents(&project);
    project.write("lib/tint.glsl", "#error no tint\n");
    project.write("src/flat.frag", "#error no colour\n");
    for _ in 0..2 {
        let text = project.run(&["build", "--quiet", "--message-format", "short"], 1);
        let expected = "src/flat.frag:1:1: error: #error no colour\n  in flat\n\
            lib/tint.glsl:1:1: error: #error no tint\n  in tinted (SHADE=1), tinted (SHADE=2)\n";
        assert_eq!(text, expected);
    }
    assert_eq!(contents(&project), good);
}

#[test]
fn equal_variants_are_pointed_out() {
    let project = project();
    project.write("src/tinted.frag", FRAGMENT);
    builds(&project, "equal output: tinted (SHADE=1), tinted (SHADE=2)");
}

#[test]
fn patterns_reflection_bindings_and_options_for_a_target() {
    let manifest = r#"
        out = "out"
        targets = ["essl300", "hlsl50"]
        bindings = ["rust", "c"]
        shaders = ["**/*.frag"]
        define = { SHADE = 1 }
        target.hlsl50.define = { SHADE = 7 }
    "#;
    let project = Project::new(&[("hachure.toml", manifest), ("post/blur.frag", &FRAGMENT.replace("0.25", "SHADE"))]);
    builds(&project, "1 built");
    let names = ["post/blur.frag.h", "post/blur.frag.hlsl", "post/blur.frag.json", "post/blur.frag.rs"];
    assert_eq!(project.list("out/hlsl50"), names);
    assert_has(&project.read("out/hlsl50/post/blur.frag.hlsl"), "7");
    assert!(!project.read("out/essl300/post/blur.frag.glsl").contains('7'));
    project.write("sharpen.frag", FRAGMENT);
    builds(&project, "1 built, 1 up to date");
}

#[test]
fn output_depends_on_neither_the_folder_nor_the_threads() {
    let (here, there) = (project(), project());
    for project in [&here, &there] {
        project.write("hachure.toml", format!("line-directives = true\n{MANIFEST}"));
    }
    here.run(&["build", "-j1"], 0);
    here.run(&["build", "-j4", there.path("hachure.toml").to_str().unwrap()], 0);
    assert_eq!(contents(&here), contents(&there));
}

#[test]
fn a_killed_build_leaves_nothing_behind() {
    let project = with_many_variants();
    let running = Running(project.command(&["build", "--quiet"]).spawn().unwrap());
    wait_until(|| project.path("out/hlsl50").read_dir().is_ok_and(|entries| entries.count() > 20));
    drop(running);
    project.write("hachure.toml", MANIFEST);
    project.run(&["build"], 0);
    let clean = self::project();
    clean.run(&["build"], 0);
    assert_eq!(contents(&project), contents(&clean));
}

#[test]
fn two_builds_take_turns() {
    let project = with_many_variants();
    let both = [(); 2].map(|()| project.command(&["build"]).stderr(Stdio::piped()).spawn().unwrap());
    let text = both.map(|child| printed(child.wait_with_output().unwrap(), 0)).concat();
    assert_has(&text, "301 built");
    assert_has(&text, "301 up to date");
}

#[test]
fn an_output_that_cannot_be_written_is_not_taken_for_good() {
    let project = project();
    project.write("out/hlsl50", "a file where the folder should be");
    assert_has(&project.run(&["build"], 2), "can't write");
    fs::remove_file(project.path("out/hlsl50")).unwrap();
    builds(&project, "3 built");
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_reported() {
    use std::os::unix::fs::PermissionsExt;
    let project = project();
    builds(&project, "3 built");
    let set_mode = |mode| fs::set_permissions(project.path("out/hlsl50"), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    project.write("lib/tint.glsl", "#define TINT 0.375\n");
    // Nothing is read-only to the superuser.
    if fs::write(project.path("out/hlsl50/probe"), "").is_err() {
        assert_has(&project.run(&["build"], 2), "can't write");
    }
    set_mode(0o755);
    builds(&project, "2 built");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_outputs_whole() {
    let project = project();
    builds(&project, "3 built");
    let good = contents(&project);
    project.write("src/flat.frag", format!("{FRAGMENT}// {}\n", "long ".repeat(20_000)));
    // A limit on the size of files cuts a write short, as a full disk does.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" build", env!("CARGO_BIN_EXE_hachure")]);
    assert_has(&printed(limited.current_dir(project.path("")).output().unwrap(), 2), "can't write");
    assert_eq!(contents(&project), good);
    builds(&project, "1 built");
}

#[test]
fn watching_follows_saves_through_errors() {
    let project = project();
    let _running = Running(project.command(&["build", "--watch"]).stderr(Stdio::null()).spawn().unwrap());
    let output = project.path("out/hlsl50/tinted.SHADE-1.frag.hlsl");
    let shows = |part| wait_until(|| fs::read_to_string(&output).is_ok_and(|text| text.contains(part)));
    shows("0.125");
    project.write("lib/tint.glsl", "#include \"later/value.glsl\"\n");
    thread::sleep(Duration::from_millis(300));
    project.write("lib/later/value.glsl", "#define TINT 0.375\n");
    shows("0.375");
    project.write("src/tint.glsl", "#define TINT 0.625\n");
    shows("0.625");
}
