//! What a build remembers in its output folder, under `.hachure`.
//!
//! `state.json` is replaced in one step when a build ends. Before a file is written it is added to `journal`, so that
//! what a killed build leaves behind is still known to be ours. `lock` keeps two builds apart.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, Metadata},
    io::Write,
    path::{Component, Path, PathBuf},
    sync::Mutex,
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{inputs::Dependencies, locked, plan::hash};
use crate::{Error, Result, files};

/// What came of one unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// The unit's key, unless it failed.
    pub(super) key: Option<u64>,
    pub(super) inputs: Dependencies,
    /// Its stages, in order.
    pub(super) stages: Vec<String>,
    /// A hash of its code for all stages and targets.
    pub(super) code: u64,
    pub(super) outputs: Vec<Output>,
}

/// A written file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Output {
    /// From the output folder.
    pub(super) path: String,
    pub(super) hash: u64,
    /// A hash of its size and times, which spares reading it while they stay the same.
    pub(super) stamp: u64,
}

pub(super) fn stamp(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.created().ok();
    hash((metadata.len(), metadata.modified().ok(), changed))
}

/// An output folder that this build has to itself.
pub(super) struct State {
    pub(super) out: PathBuf,
    /// By the ids of units.
    pub(super) records: BTreeMap<String, Record>,
    /// What builds that never ended may have written.
    pub(super) strays: Vec<Output>,
    saved: Option<SystemTime>,
    journal: Mutex<Option<File>>,
    _lock: File,
}

impl State {
    /// Waits for any other build in `out`, after telling `waiting`.
    pub(super) fn open(out: PathBuf, waiting: impl FnOnce()) -> Result<Self> {
        let folder = out.join(".hachure");
        fs::create_dir_all(&folder).map_err(Error::writing(&out))?;
        let lock = File::options().append(true).create(true).open(folder.join("lock")).map_err(Error::writing(&out))?;
        if lock.try_lock().is_err() {
            waiting();
            lock.lock().map_err(Error::writing(&out))?;
        }
        // A state that can't be read only means that everything is built again.
        let path = folder.join("state.json");
        let saved = path.metadata().and_then(|it| it.modified()).ok();
        let mut records: BTreeMap<String, Record> =
            fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let journal = fs::read(folder.join("journal")).unwrap_or_default();
        let mut strays: Vec<Output> = journal.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect();
        let is_inside = |it: &Output| Path::new(&it.path).components().all(|part| matches!(part, Component::Normal(_)));
        records.retain(|_, record| record.outputs.iter().all(is_inside));
        strays.retain(is_inside);

        let folders: BTreeSet<_> =
            strays.iter().filter_map(|it| Some(out.join(Path::new(&it.path).parent()?))).collect();
        for entry in folders.iter().chain([&folder]).flat_map(fs::read_dir).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(files::UNFINISHED) {
                _ = fs::remove_file(entry.path());
            }
        }
        Ok(Self { out, records, strays, saved, journal: Mutex::new(None), _lock: lock })
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.out.join(".hachure").join(name)
    }

    /// Whether the file still holds what was written.
    pub(super) fn is_intact(&self, output: &Output) -> bool {
        let path = self.out.join(&output.path);
        let Ok(metadata) = path.symlink_metadata() else { return false };
        // An edit in the clock tick in which the state was saved could have left the times as they were.
        let is_older = metadata.modified().ok().zip(self.saved).is_some_and(|(modified, saved)| modified < saved);
        is_older && stamp(&metadata) == output.stamp
            || metadata.is_file() && fs::read(path).is_ok_and(|bytes| xxh3_64(&bytes) == output.hash)
    }

    /// Declares that `outputs` are about to be written.
    pub(super) fn announce(&self, outputs: &[Output]) -> Result<()> {
        // Each line begins with its line feed, so that one which was cut short spoils no other.
        let lines: String =
            outputs.iter().flat_map(serde_json::to_string).flat_map(|line| ["\n".to_owned(), line]).collect();
        let (path, mut journal) = (self.own_file("journal"), locked(&self.journal));
        let file = match &mut *journal {
            Some(file) => file,
            None => {
                journal.insert(File::options().append(true).create(true).open(&path).map_err(Error::writing(&path))?)
            }
        };
        file.write_all(lines.as_bytes()).map_err(Error::writing(&path))
    }

    /// Removes a stale output, and the folders that this leaves empty.
    pub(super) fn remove(&self, output: &Output) -> Result<()> {
        let path = self.out.join(&output.path);
        fs::remove_file(&path).map_err(Error::writing(&path))?;
        _ = path.ancestors().skip(1).take_while(|folder| *folder != self.out).try_for_each(fs::remove_dir);
        Ok(())
    }

    pub(super) fn save(&self, records: &BTreeMap<String, &Record>) -> Result<()> {
        let path = self.own_file("state.json");
        let bytes = serde_json::to_vec(records).map_err(|fault| Error::writing(&path)(fault.into()))?;
        files::replace(&path, &bytes).map_err(Error::writing(&path))?;
        _ = fs::remove_file(self.own_file("journal"));
        Ok(())
    }
}
