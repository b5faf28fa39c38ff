//! Everything that touches the file system: sources, includes, outputs and dependency files.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use hachure_source::preprocess::MAX_SOURCE_BYTES;

use crate::{Error, IncludeRequest, IncludeScope, Includes, ReadOptions, Result, SourceFile, Stage, Target};

/// Reads and decodes a source file.
pub fn read(path: &Path) -> io::Result<SourceFile> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    decode(&path.to_string_lossy(), file, size)
}

/// Reads and decodes a stream, which is about `size` bytes long.
pub fn decode(name: &str, stream: impl Read, size: u64) -> io::Result<SourceFile> {
    // Twice the limit is too much in any encoding. Reading no further leaves the error to the preprocessor.
    let most = 2 * MAX_SOURCE_BYTES as u64 + 8;
    let mut bytes = Vec::with_capacity(size.min(most) as usize + 1);
    stream.take(most).read_to_end(&mut bytes)?;
    Ok(SourceFile::decode(name, &bytes))
}

/// Finds included files on disk.
///
/// A quoted path is looked for beside the file that includes it, then beside those that included that one, then in
/// the include folders. A bracketed one is looked for in the include folders first. If all that fails, the search is
/// repeated without regard to case, as Windows would have done it.
pub(crate) struct Folders<'a> {
    pub(crate) options: &'a ReadOptions,
    pub(crate) disk: &'a dyn Disk,
}

/// The way to the files under some folder. A build's remembers what was asked for.
pub(crate) trait Disk {
    /// What paths are relative to.
    fn root(&self) -> &Path {
        Path::new(".")
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn read(&self, path: &Path) -> io::Result<SourceFile> {
        read(path)
    }
}

struct WorkingFolder;

impl Disk for WorkingFolder {}

impl<'a> Folders<'a> {
    pub(crate) fn new(options: &'a ReadOptions) -> Self {
        Self { options, disk: &WorkingFolder }
    }

    fn is_allowed(&self, path: &Path) -> bool {
        let resolve = |path: &Path| self.disk.root().join(path).canonicalize();
        let is_inside = |real: PathBuf| {
            self.options.include.iter().any(|folder| resolve(folder).is_ok_and(|folder| real.starts_with(folder)))
        };
        self.options.include_scope == IncludeScope::Anywhere || resolve(path).is_ok_and(is_inside)
    }
}

impl Includes for Folders<'_> {
    fn open(&self, request: &IncludeRequest<'_>) -> io::Result<SourceFile> {
        let beside = request.includers.iter().rev().filter_map(|file| Path::new(file.name()).parent());
        let mut folders: Vec<_> = beside.collect();
        folders.dedup();
        let at = if request.angled { 0 } else { folders.len() };
        folders.splice(at..at, self.options.include.iter().map(PathBuf::as_path));

        let root = self.disk.root();
        let exact = folders.iter().map(|folder| tidy(root, &folder.join(request.path)));
        let relaxed = folders.iter().filter_map(|folder| ignoring_case(root, folder, Path::new(request.path)));
        for path in exact.chain(relaxed) {
            if self.disk.is_file(&path) && self.is_allowed(&path) {
                return self.disk.read(&path);
            }
        }
        let reason = match self.options.include_scope {
            IncludeScope::Anywhere => "there is no such file beside the shader or in an include folder (`-I`)",
            _ => "there is no such file in the folders that includes are confined to",
        };
        Err(io::Error::new(ErrorKind::NotFound, reason))
    }
}

/// `path` without any `.`, and without `folder/..` unless the folder is a link.
pub(crate) fn tidy(root: &Path, path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() && !root.join(&tidied).is_symlink() => {
                _ = tidied.pop()
            }
            _ => tidied.push(part),
        }
    }
    tidied
}

fn ignoring_case(root: &Path, folder: &Path, relative: &Path) -> Option<PathBuf> {
    relative.components().try_fold(tidy(root, folder), |path, part| match part {
        Component::Normal(name) if !root.join(&path).join(name).exists() => {
            let names = fs::read_dir(root.join(&path)).ok()?.filter_map(|entry| Some(entry.ok()?.file_name()));
            Some(path.join(names.filter(|found| found.eq_ignore_ascii_case(name)).min()?))
        }
        _ => Some(tidy(root, &path.join(part))),
    })
}

/// What the name of a file begins with while it is being written.
pub(crate) const UNFINISHED: &str = ".hachure-unfinished-";

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || match fs::metadata(path) {
        // A device or a pipe must not be replaced, and a link is written through.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(_) if path.is_symlink() => replace(&path.canonicalize()?, bytes),
        _ => replace(path, bytes),
    };
    attempt().map_err(Error::writing(path))
}

/// Puts a new file at `path` in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let name = format!("{UNFINISHED}{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let unfinished = path.with_file_name(name);
    let written = fs::write(&unfinished, bytes).or_else(|reason| match (reason.kind(), path.parent()) {
        (ErrorKind::NotFound, Some(folder)) => fs::create_dir_all(folder).and_then(|()| fs::write(&unfinished, bytes)),
        _ => Err(reason),
    });
    written.and_then(|()| fs::rename(&unfinished, path)).inspect_err(|_| _ = fs::remove_file(&unfinished))
}

/// Fails if writing `output` would destroy one of `sources`.
pub fn protect_sources<'a>(output: &Path, sources: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match output.canonicalize() {
        Ok(real) if real.is_file() && sources.into_iter().any(|it| it.canonicalize().is_ok_and(|it| it == real)) => {
            Err(is_a_source(output))
        }
        _ => Ok(()),
    }
}

pub(crate) fn is_a_source(output: &Path) -> Error {
    Error::Usage(format!("`{}` is a source, and won't be written over", output.display()))
}

/// The usual name of a translation: `NAME.STAGE` and the extension of the target's language.
pub fn output_name(name: &str, stage: Stage, target: Target) -> String {
    let extension = match target {
        Target::Glsl(_) | Target::Vulkan => "glsl",
        Target::Hlsl(_) => "hlsl",
        Target::Spirv => "spv",
        Target::Wgsl => "wgsl",
        Target::Msl => "metal",
    };
    format!("{name}.{}.{extension}", stage.word())
}

/// The name of the shader in the file `path`: the file's name without its extension, or a stage before that.
pub fn shader_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    match stem.rsplit_once('.') {
        Some((name, stage)) if Stage::from_word(stage).is_some() => name.to_owned(),
        _ => stem.into_owned(),
    }
}

/// A rule in Make's syntax, which Ninja reads too, saying that `outputs` depend on `inputs`.
pub fn depfile(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<String> {
    let escaped = |path: &PathBuf| {
        let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if text.contains(['\n', '\r']) {
            return Err(Error::Usage(format!("a dependency file can't name {text:?}, which has a line break in it")));
        }
        Ok(text.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$"))
    };
    let list = |paths: &[PathBuf]| paths.iter().map(escaped).collect::<Result<Vec<_>>>();
    Ok(format!("{}: {}\n", list(outputs)?.join(" "), list(inputs)?.join(" \\\n  ")))
}
