//! `hachure build`, with its progress bar and `--watch`.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, IsTerminal},
    path::{self, Path, PathBuf},
    sync::{Mutex, mpsc},
    time::{Duration, Instant},
};

use hachure::{
    Error, MessageFormat, Result, Severity,
    build::{Build, Progress, Report},
};
use indicatif::{ProgressBar, ProgressStyle};
use notify::{RecursiveMode, Watcher};

use crate::{arguments, console::Console};

/// Editors save in several steps. A rebuild waits until they have been quiet for this long.
const SETTLING: Duration = Duration::from_millis(40);

pub fn run(command: &arguments::Build, console: &mut Console) -> Result<()> {
    if command.watch {
        return watch(command, console);
    }
    let started = Instant::now();
    let report = build(&load(command)?, console)?;
    show(&report, started, console);
    Ok(())
}

fn load(command: &arguments::Build) -> Result<Build> {
    let mut build = Build::from_manifest(&command.manifest)?;
    if let Some(jobs) = command.jobs {
        build.jobs(jobs);
    }
    if let Some(folder) = &command.out_dir {
        build.out(absolute(folder));
    }
    Ok(build)
}

fn is_chatty(console: &Console) -> bool {
    !console.quiet && console.format != MessageFormat::Json
}

fn build(build: &Build, console: &Console) -> Result<Report> {
    let has_bar = is_chatty(console) && io::stderr().is_terminal();
    let bar = if has_bar { ProgressBar::no_length() } else { ProgressBar::hidden() };
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}") {
        bar.set_style(style);
    }
    let announced = Mutex::new(BTreeSet::new());
    let report = build.run_with(&|progress| match progress {
        _ if !is_chatty(console) => {}
        Progress::Waiting => console.tell("waiting for another build in the same folder\n"),
        Progress::Built { total, program, .. } if has_bar => {
            bar.set_length(total as u64);
            bar.set_message(program.to_owned());
            bar.inc(1);
        }
        Progress::Built { program, .. } => {
            if announced.lock().is_ok_and(|mut announced| announced.insert(program.to_owned())) {
                console.tell(&format!("building {program}\n"));
            }
        }
    });
    bar.finish_and_clear();
    report
}

fn show(report: &Report, started: Instant, console: &mut Console) {
    if !console.quiet {
        console.tell(&report.render(Severity::Warning, console.format));
    }
    console.tell(&report.render(Severity::Error, console.format));
    report.errors().for_each(|(_, error)| console.note_failure(error));
    if is_chatty(console) {
        let equal = if report.built > 0 { report.render_equal() } else { String::new() };
        console.tell(&format!("{equal}{report} in {:.2} s\n", started.elapsed().as_secs_f64()));
    }
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// `path` as events name it: with the links in its existing folders followed.
fn real(path: &Path) -> PathBuf {
    let path = absolute(path);
    let resolved = path
        .ancestors()
        .skip(1)
        .find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)));
    resolved.unwrap_or(path)
}

/// What a change to is a reason to build again.
#[derive(Default)]
struct Interests {
    files: BTreeSet<PathBuf>,
    trees: BTreeSet<PathBuf>,
    out: PathBuf,
}

impl Interests {
    fn add_file(&mut self, path: &Path) {
        self.files.extend([real(path)].into_iter().chain(path.canonicalize()));
    }

    fn include(&self, path: &Path) -> bool {
        let in_tree =
            |tree: &PathBuf| path.starts_with(tree) && (!path.starts_with(&self.out) || tree.starts_with(&self.out));
        self.files.iter().any(|file| file.starts_with(path)) || self.trees.iter().any(in_tree)
    }

    /// Folders are watched rather than files, since editors save by replacing a file.
    fn folders(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        let around = self.files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()));
        let around = around.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive));
        around.chain(self.trees.iter().map(|tree| (tree.clone(), RecursiveMode::Recursive))).collect()
    }
}

fn watch(command: &arguments::Build, console: &mut Console) -> Result<()> {
    let (sender, events) = mpsc::channel::<notify::Result<notify::Event>>();
    let unwatchable = |fault| Error::Usage(format!("can't watch for changes: {fault}"));
    let mut watcher = notify::recommended_watcher(sender).map_err(unwatchable)?;
    let mut interests = Interests::default();
    let manifest = &command.manifest;
    interests.add_file(&if manifest.is_dir() { manifest.join("hachure.toml") } else { manifest.clone() });
    let (mut watched, mut last_errors) = (BTreeMap::new(), None);
    loop {
        let started = Instant::now();
        let result = load(command).and_then(|loaded| Ok((build(&loaded, console)?, loaded.out_folder())));
        let errors = match &result {
            Ok((report, _)) => report.render(Severity::Error, MessageFormat::Short),
            Err(error) => error.render(MessageFormat::Short),
        };
        let is_news = last_errors.replace(errors.clone()) != Some(errors);
        match result {
            Ok((report, out)) => {
                report.inputs.iter().chain(&report.missing).for_each(|path| interests.add_file(path));
                interests.trees.extend(report.searched.iter().flat_map(|folder| folder.canonicalize()));
                interests.out = out.canonicalize().unwrap_or(out);
                if is_news || report.built + report.removed > 0 {
                    show(&report, started, console);
                }
            }
            Err(error) if is_news => console.fail(&error),
            Err(_) => {}
        }

        // Every watch is renewed, since a folder may have been removed and made again.
        let folders = interests.folders();
        for (folder, &mode) in folders.iter().filter(|(folder, _)| folder.is_dir()) {
            watcher.watch(folder, mode).map_err(unwatchable)?;
        }
        // A save in a folder that nobody watched yet may have been missed.
        if std::mem::replace(&mut watched, folders) != watched {
            continue;
        }
        let matters =
            |event: notify::Event| !event.kind.is_access() && event.paths.iter().any(|path| interests.include(path));
        if !events.iter().any(|event| event.is_err() || event.is_ok_and(|it| it.need_rescan() || matters(it))) {
            return Ok(());
        }
        let noticed = Instant::now();
        while events.recv_timeout(SETTLING).is_ok() && noticed.elapsed() < 10 * SETTLING {}
    }
}
