//! Tests of the binary that need a folder of their own.

mod build;
mod commands;
mod examples;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

const VERTEX: &str = "#version 330\nin vec4 corner;\nvoid main() { gl_Position = corner; }\n";
const FRAGMENT: &str = "#version 330\nout vec4 pixel;\nvoid main() { pixel = vec4(0.25); }\n";

/// A temporary folder to run commands in.
struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files under `folder`, but for a build's own.
    fn list(&self, folder: &str) -> Vec<String> {
        let name = |path: &PathBuf| path.strip_prefix(self.path(folder)).unwrap().to_str().unwrap().replace('\\', "/");
        files_under(&self.path(folder)).iter().map(name).filter(|name| !name.starts_with(".hachure/")).collect()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hachure"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    /// Runs `hachure`, expects the exit status `status`, and returns all that it printed.
    #[track_caller]
    fn run(&self, arguments: &[&str], status: i32) -> String {
        printed(self.command(arguments).output().unwrap(), status)
    }
}

#[track_caller]
fn printed(output: Output, status: i32) -> String {
    let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
