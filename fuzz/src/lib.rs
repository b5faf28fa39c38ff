//! What the fuzz targets share. Whatever else varies is picked by the input's length, so that any shader is a seed.

use hachure::{Error, IncludeScope, Language, MessageFormat, Options, ReadOptions, Shader, Source, SourceFile, Stage, Target};

pub fn source(bytes: &[u8], language: Language) -> Source {
    Source::from(SourceFile::decode("input", bytes)).language(language)
}

pub fn reading() -> ReadOptions {
    ReadOptions { include_scope: IncludeScope::Off, ..ReadOptions::default() }
}

pub fn show(error: Error) {
    error.render(MessageFormat::Human);
}

/// Takes a shader to one target, and reflects both.
pub fn translate(bytes: &[u8], language: Language) -> Result<(), Error> {
    let source = source(bytes, language);
    let shader = Shader::parse(&source, &reading()).or_else(|error| match error {
        Error::Usage(_) => Shader::parse(&source.stage([Stage::Fragment, Stage::Vertex][bytes.len() % 2]), &reading()),
        _ => Err(error),
    })?;
    shader.reflect()?.to_json();
    let target = Target::all().cycle().nth(bytes.len() / 2).unwrap_or(Target::Spirv);
    shader.translate(target, &Options::default())?.reflect().map(drop)
}
