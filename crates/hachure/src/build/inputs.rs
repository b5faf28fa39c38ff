//! Reads each source once for a whole build, and notes which unit asked for what.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use xxhash_rust::xxh3::xxh3_64;

use super::locked;
use crate::{SourceFile, files};

/// Paths from the root, each with the hash of its text, or with none if no file could be read there.
pub(super) type Dependencies = BTreeMap<PathBuf, Option<u64>>;

#[derive(Default)]
struct Entry {
    is_file: OnceLock<bool>,
    contents: OnceLock<io::Result<Contents>>,
}

struct Contents {
    file: SourceFile,
    hash: u64,
}

pub(super) struct Inputs<'a> {
    root: &'a Path,
    entries: Mutex<HashMap<PathBuf, Arc<Entry>>>,
    /// Where the files that have been read really are, by the last part of that path.
    real_paths: Mutex<HashMap<OsString, Vec<PathBuf>>>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root, entries: Mutex::default(), real_paths: Mutex::default() }
    }

    fn entry(&self, path: &Path) -> Arc<Entry> {
        Arc::clone(locked(&self.entries).entry(path.to_owned()).or_default())
    }

    fn is_file(&self, path: &Path) -> bool {
        *self.entry(path).is_file.get_or_init(|| self.root.join(path).is_file())
    }

    /// The file is named by its path from the root, so that no output depends on where the project lies.
    fn read(&self, path: &Path) -> io::Result<(SourceFile, u64)> {
        let load = || {
            let full = self.root.join(path);
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let file = files::decode(&name, std::fs::File::open(&full)?, 0)?;
            if let Ok(real) = full.canonicalize() {
                locked(&self.real_paths).entry(real.file_name().unwrap_or_default().to_owned()).or_default().push(real);
            }
            Ok(Contents { hash: xxh3_64(file.text().as_bytes()), file })
        };
        match self.entry(path).contents.get_or_init(load) {
            Ok(contents) => Ok((contents.file.clone(), contents.hash)),
            Err(reason) => Err(io::Error::new(reason.kind(), reason.to_string())),
        }
    }

    /// Whether every file is as it was, and none has appeared where one was looked for in vain.
    pub(super) fn still_hold(&self, dependencies: &Dependencies) -> bool {
        dependencies.iter().all(|(path, hash)| match hash {
            Some(hash) => self.read(path).is_ok_and(|(_, now)| now == *hash),
            None => !self.is_file(path),
        })
    }

    /// Counts the file at `path` among the sources.
    pub(super) fn protect(&self, path: &Path) {
        _ = self.read(path);
    }

    /// Whether `path`, from the working folder, leads to a file that has been read.
    pub(super) fn is_source(&self, path: &Path) -> bool {
        let real_paths = locked(&self.real_paths);
        let namesakes = path.file_name().and_then(|name| real_paths.get(name));
        namesakes.is_some_and(|namesakes| path.canonicalize().is_ok_and(|real| namesakes.contains(&real)))
    }
}

/// One unit's way to the inputs.
pub(super) struct Recorder<'a> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) dependencies: RefCell<Dependencies>,
}

impl files::Disk for Recorder<'_> {
    fn root(&self) -> &Path {
        self.inputs.root
    }

    fn is_file(&self, path: &Path) -> bool {
        let is_file = self.inputs.is_file(path);
        if !is_file {
            self.dependencies.borrow_mut().insert(path.to_owned(), None);
        }
        is_file
    }

    fn read(&self, path: &Path) -> io::Result<SourceFile> {
        let result = self.inputs.read(path);
        self.dependencies.borrow_mut().insert(path.to_owned(), result.as_ref().ok().map(|&(_, hash)| hash));
        result.map(|(file, _)| file)
    }
}
