//! Holds a command's results until all of them are ready, so that a failure writes none.

use std::path::{Path, PathBuf};

use hachure::{Error, Result, SourceFile, files};

use crate::console;

#[derive(Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    files: Vec<(PathBuf, Vec<u8>)>,
    printed: Vec<u8>,
}

impl Outputs {
    /// Notes files that were read.
    pub fn depend_on<'a>(&mut self, sources: impl Iterator<Item = &'a SourceFile>) {
        for path in sources.filter(|source| !source.name().starts_with('<')).map(|source| Path::new(source.name())) {
            if !self.inputs.iter().any(|known| known == path) {
                self.inputs.push(path.to_owned());
            }
        }
    }

    /// Adds a result for `path`, or for standard output.
    pub fn add(&mut self, path: Option<PathBuf>, bytes: impl Into<Vec<u8>>) -> Result<()> {
        match path.filter(|path| path.as_os_str() != "-") {
            Some(path) if self.files.iter().any(|(known, _)| *known == path) => {
                return Err(Error::Usage(format!("two outputs would both be written to `{}`", path.display())));
            }
            Some(path) => self.files.push((path, bytes.into())),
            None => self.printed.append(&mut bytes.into()),
        }
        Ok(())
    }

    pub fn write(mut self, depfile: Option<PathBuf>) -> Result<()> {
        if depfile.is_some() {
            if self.files.is_empty() {
                return Err(Error::Usage("`--depfile` needs an output file to write a rule for".into()));
            }
            let outputs: Vec<_> = self.files.iter().map(|(path, _)| path.clone()).collect();
            self.add(depfile, files::depfile(&outputs, &self.inputs)?)?;
        }
        for (path, _) in &self.files {
            files::protect_sources(path, self.inputs.iter().map(PathBuf::as_path))?;
        }
        self.files.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;
        console::print(&self.printed)
    }
}
