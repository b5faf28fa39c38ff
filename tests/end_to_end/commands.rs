//! Files, streams and exit statuses.

use std::{io::Write, process::Stdio};

use crate::{FRAGMENT, Project, VERTEX, assert_has, printed};

#[test]
fn a_failure_writes_nothing() {
    let project = Project::new(&[("good.vert", VERTEX), ("bad.frag", "void main() { nonsense; }"), ("old.txt", "old")]);
    assert_has(&project.run(&["translate", "bad.frag", "--to", "hlsl50", "-o", "old.txt"], 1), "bad.frag:1:15");
    assert_eq!(project.read("old.txt"), "old");
    project.run(&["translate", "good.vert", "bad.frag", "--to", "hlsl50", "--out-dir", "out"], 1);
    assert!(project.list("out").is_empty());
}

#[test]
fn many_files_go_to_a_folder() {
    let project = Project::new(&[("a.vert", VERTEX), ("a.frag.glsl", FRAGMENT), ("more/a.vert", VERTEX)]);
    project.run(&["translate", "a.vert", "a.frag.glsl", "--to", "hlsl50", "--out-dir", "out"], 0);
    assert_eq!(project.list("out"), ["a.frag.hlsl", "a.vert.hlsl"]);
    assert_has(&project.run(&["translate", "a.vert", "more/a.vert", "--to", "hlsl50", "--out-dir", "out"], 2), "both");
}

#[test]
fn wrong_calls_exit_with_2() {
    let project = Project::new(&[("a.vert", VERTEX), ("a.glsl", "void main() {}"), ("a.txt", "void main() {}")]);
    assert_has(&project.run(&["check", "absent.vert"], 2), "can't read `absent.vert`");
    assert_has(&project.run(&["check", "a.glsl"], 2), "--stage");
    assert_has(&project.run(&["check", "a.txt"], 2), "--from");
    assert_has(&project.run(&["translate", "a.vert", "--to", "hlsl99"], 2), "hlsl50");
    assert_has(&project.run(&["translate", "a.vert", "--to", "hlsl50", "-o", "./a.vert"], 2), "is a source");
    assert_eq!(project.read("a.vert"), VERTEX);
}

#[test]
fn depfiles_escape_their_paths() {
    let main = FRAGMENT.replace("330\n", "330\n#include \"é #1/$a.glsl\"\n");
    let project = Project::new(&[("my shader.frag", &main), ("é #1/$a.glsl", "")]);
    project
        .run(&["translate", "my shader.frag", "-DA", "--to", "essl300", "-o", "out $/a.glsl", "--depfile", "a.d"], 0);
    assert_eq!(project.read("a.d"), "out\\ $$/a.glsl: my\\ shader.frag \\\n  é\\ \\#1/$$a.glsl\n");
}

#[test]
fn standard_input_is_read_and_a_closed_pipe_is_no_crash() {
    let project = Project::new(&[]);
    let mut command = project.command(&["translate", "-", "--to", "hlsl50"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(VERTEX.as_bytes()).unwrap();
    assert_eq!(printed(child.wait_with_output().unwrap(), 0), "");
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let text = FRAGMENT.replace("330\n", "450\n// café\n");
    let project = Project::new(&[("a.frag", &text)]);
    let translate = || project.run(&["translate", "a.frag", "--to", "glsl450"], 0);
    let expected = translate();
    let marked = format!("\u{feff}{text}");
    let ways: [Vec<u8>; 7] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|latin| latin as u8).collect(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().replace('\n', "\r").into(),
    ];
    for bytes in ways {
        project.write("a.frag", bytes);
        assert_eq!(translate(), expected);
    }
    // In Shift JIS the second byte of this character is a backslash.
    project.write("a.frag", text.replace("café", "表"));
    let expected = translate();
    let (before, after) = text.split_once("café").unwrap();
    project.write("a.frag", [before.as_bytes(), b"\x95\x5c", after.as_bytes()].concat());
    assert_eq!(translate(), expected);
}

#[test]
fn completions_know_the_flags() {
    assert_has(&Project::new(&[]).run(&["completions", "bash"], 0), "--flip-y");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_reported() {
    let project = Project::new(&[("a.vert", VERTEX)]);
    assert_has(&project.run(&["translate", "a.vert", "--to", "hlsl50", "-o", "/dev/full"], 2), "can't write");
}
