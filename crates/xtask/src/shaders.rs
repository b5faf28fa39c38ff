//! Finding the shaders in a folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hachure::{Language, Options, ReadOptions, Shader, Source, Stage, Target, Translation};

/// A shader that hachure reads with no options.
pub struct Sample {
    /// Its path.
    pub name: String,
    /// Its source.
    pub text: String,
    /// With its stage and language stated, as naga's must be.
    pub source: Source,
    /// Its stage.
    pub stage: Stage,
    /// Its language.
    pub language: Language,
    /// Whether it is one file, so that timing it involves no file system.
    pub is_whole: bool,
}

impl Sample {
    /// Reads `text` once, to learn its stage and language.
    pub fn new(name: &str, text: String) -> hachure::Result<Self> {
        let source = Source::new(name, &text);
        let shader = Shader::parse(&source, &ReadOptions::default())?;
        let (stage, language, is_whole) = (shader.stage(), shader.language(), shader.files().count() == 1);
        Ok(Self {
            name: name.to_owned(),
            text,
            source: source.stage(stage).language(language),
            stage,
            language,
            is_whole,
        })
    }

    /// Goes all the way from the text to the output.
    pub fn translate(&self, target: Target) -> hachure::Result<Translation> {
        Translation::new(&self.source, &ReadOptions::default(), target, &Options::default())
    }
}

/// Every such shader below `folder`.
pub fn load(folder: &Path) -> Result<Vec<Sample>> {
    let pattern = format!("{}/**/*", glob::Pattern::escape(folder.to_str().context("the folder's name isn't UTF-8")?));
    let is_source = |path: &std::path::PathBuf| path.extension().is_none_or(|extension| extension != "snap");
    let read = |path: std::path::PathBuf| Sample::new(path.to_str()?, std::fs::read_to_string(&path).ok()?).ok();
    let samples: Vec<_> = glob::glob(&pattern)?.flatten().filter(is_source).filter_map(read).collect();
    ensure!(!samples.is_empty(), "there are no shaders in {}", folder.display());
    Ok(samples)
}
