//! Runs the commands at the top of each file under `cases/`, and compares what they write with the snapshot beside it.

use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    sync::Mutex,
    thread,
};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Binary output is shown by its size and FNV-1a checksum.
fn readable(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text.to_owned(),
        _ => {
            let sum =
                bytes.iter().fold(0x811c_9dc5_u32, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
            format!("[{} bytes, checksum {sum:08x}]\n", bytes.len())
        }
    }
}

/// What is run on every shader of the corpus.
const CORPUS_COMMANDS: [&str; 5] = [
    "translate --to hlsl50",
    "translate --to vulkan",
    "translate --to glsl450",
    "translate --to essl300",
    "translate --to essl100",
];

fn is_in_corpus(case: &Path) -> bool {
    case.strip_prefix(repository()).is_ok_and(|inside| inside.starts_with("corpus"))
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// What the `// run:` lines of `case` write, or the output of one that crashed.
fn transcript(case: &Path) -> Result<String, String> {
    let source = String::from_utf8_lossy(&fs::read(case).unwrap()).into_owned();
    let mut text = String::new();
    let stated = source.lines().filter_map(|line| line.strip_prefix("// run:").or_else(|| line.strip_prefix("# run:")));
    for line in stated.chain(CORPUS_COMMANDS.into_iter().filter(|_| is_in_corpus(case))) {
        let out = tempfile::tempdir().unwrap();
        let out_name = out.path().to_str().unwrap();
        let mut words = line.split_whitespace().map(|word| word.replace("{out}", out_name));
        let result = Command::new(env!("CARGO_BIN_EXE_hachure"))
            .current_dir(case.parent().unwrap())
            .args(words.next())
            .args(case.file_name())
            .args(words)
            .output()
            .unwrap();
        _ = write!(text, "$ {}\n{}{}", line.trim(), readable(&result.stderr), readable(&result.stdout));
        for file in files_under(out.path()) {
            let name = file.strip_prefix(out.path()).unwrap().display();
            _ = write!(text, "--- {name}\n{}", readable(&fs::read(&file).unwrap()));
        }
        text = text.replace(out_name, "{out}");
        match result.status.code() {
            Some(0) => text.push('\n'),
            Some(code @ (1 | 2)) => text = format!("{}\n[exit {code}]\n\n", text.trim_end()),
            _ => return Err(format!("crashed:\n{text}")),
        }
    }
    text.pop();
    Ok(text)
}

fn check(case: &Path, update: bool) -> Result<(), String> {
    let actual = transcript(case)?;
    let snapshot = PathBuf::from(format!("{}.snap", case.display()));
    let expected = fs::read_to_string(&snapshot).unwrap_or_default().replace("\r\n", "\n");
    if actual == expected {
        return Ok(());
    }
    if update {
        println!("updated {}", snapshot.display());
        return fs::write(&snapshot, actual).map_err(|error| error.to_string());
    }
    let same = expected.lines().zip(actual.lines()).take_while(|(old, new)| old == new).count();
    let excerpt =
        |text: &str, sign| -> String { text.lines().skip(same).take(6).flat_map(|line| [sign, line, "\n"]).collect() };
    Err(format!(
        "differs from its snapshot at line {}:\n{}{}",
        same + 1,
        excerpt(&expected, "- "),
        excerpt(&actual, "+ ")
    ))
}

fn main() -> ExitCode {
    let (flags, filters): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let update = flags.iter().any(|flag| flag == "--update");
    if flags.iter().any(|flag| flag == "--list") {
        return ExitCode::SUCCESS;
    }
    let root = repository().join("tests/cases");
    let name = |case: &Path| {
        case.strip_prefix(&root).or(case.strip_prefix(repository())).unwrap().to_string_lossy().replace('\\', "/")
    };
    let mut cases = [files_under(&root), files_under(&repository().join("corpus"))].concat();
    cases.retain(|case| case.extension().is_none_or(|extension| extension != "snap" && extension != "md"));
    cases.retain(|case| filters.is_empty() || filters.iter().any(|filter| name(case).starts_with(filter)));

    let (queue, failures) = (Mutex::new(cases.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(case) = next() {
                    if let Err(fault) = check(case, update) {
                        failures.lock().unwrap().push(format!("{} {fault}", name(case)));
                    }
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    failures.iter().for_each(|failure| println!("FAILED {failure}"));
    println!("{} files, {} failed", cases.len(), failures.len());
    if failures.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("to accept new output: cargo test --test cases -- --update AREA");
    ExitCode::FAILURE
}
