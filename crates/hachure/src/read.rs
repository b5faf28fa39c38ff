//! From a source's text to a module: recognizing it, preprocessing it and parsing it.

use hachure_front::{Input, glsl, hlsl};
use hachure_ir::{Api, Dialect, Module, Stage, Target};
use hachure_reflect::Reflection;
use hachure_source::{
    Diagnostic, GlslVersion, Includes, SourceFile, SourceMap, Symbols,
    preprocess::{self, Rules},
};

use crate::{
    Error, HlslVersion, IncludeScope, Language, Messages, ReadOptions, Result, Source,
    detect::{self, Evidence},
    files::Folders,
    route,
};

/// One parsed stage.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) language: Language,
    /// The rules that its interface follows.
    pub(crate) rules: hachure_reflect::Language,
    pub(crate) module: Module,
    extras: hlsl::Extras,
}

impl Parsed {
    /// Fails if the module isn't all that the source means, though that is valid.
    pub(crate) fn require_whole(&self) -> hachure_source::Result<()> {
        self.extras.untranslatable.clone().map_or(Ok(()), Err)
    }

    /// `register` wins in HLSL, and `[[vk::binding]]` everywhere else.
    pub(crate) fn into_module_for(mut self, target: Target) -> Module {
        if !target.is_hlsl() {
            self.extras.vulkan_bindings.apply(&mut self.module);
        }
        self.module
    }

    pub(crate) fn module_for(&self, target: Target) -> Module {
        self.clone().into_module_for(target)
    }

    /// Describes the source in its own terms.
    pub(crate) fn reflect(&self) -> hachure_source::Result<Reflection> {
        self.require_whole()?;
        hachure_reflect::reflect(&self.module, self.rules)
    }
}

/// A shader without its macros, conditionals and includes.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// The text.
    pub text: String,
    /// The liberties that it took.
    pub warnings: Messages,
}

impl Preprocessed {
    /// The shader's own file and every one that it included.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.warnings.sources.files()
    }
}

/// Preprocesses `source`.
pub fn preprocess(source: &Source, options: &ReadOptions) -> Result<Preprocessed> {
    let includes = Folders::new(options);
    let mut reader = Reader::new(source, options, &includes);
    let unit = reader.recognize(source)?;
    let text = unit.map(|unit| unit.tokens.to_text(&reader.sources, &unit.symbols));
    let (text, warnings) = reader.finish(text)?;
    Ok(Preprocessed { text, warnings })
}

/// Parses `sources` into one source map, and reports the faults of them all.
pub(crate) fn parse_all(
    sources: &[Source],
    options: &ReadOptions,
    includes: &dyn Includes,
) -> Result<(Vec<Parsed>, Messages)> {
    let Some((first, others)) = sources.split_first() else { return Err(Error::Usage("there is no shader".into())) };
    let mut reader = Reader::new(first, options, includes);
    let mut all = vec![reader.parse(first)?];
    for source in others {
        match reader.sources.begin(&source.file) {
            Ok(()) => all.push(reader.parse(source)?),
            Err(fault) => reader.diagnostics.push(*fault),
        }
    }
    reader.finish(all.into_iter().collect())
}

pub(crate) fn parse(source: &Source, options: &ReadOptions, includes: &dyn Includes) -> Result<(Parsed, Messages)> {
    let mut reader = Reader::new(source, options, includes);
    let parsed = reader.parse(source)?;
    reader.finish(parsed)
}

/// A preprocessed shader, and what is known about it.
struct Unit {
    tokens: hachure_source::Preprocessed,
    symbols: Symbols,
    language: Language,
    stage: Option<Stage>,
    /// HLSL's entry point, if it was found rather than stated.
    entry: Option<String>,
}

/// Its methods return `None` for a fault of the shader, which is then among the diagnostics.
struct Reader<'a> {
    options: &'a ReadOptions,
    includes: &'a dyn Includes,
    sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn new(first: &Source, options: &'a ReadOptions, includes: &'a dyn Includes) -> Self {
        Self { options, includes, sources: SourceMap::new(first.file.clone()), diagnostics: Vec::new() }
    }

    fn finish<T>(self, value: Option<T>) -> Result<(T, Messages)> {
        let messages = Messages::new(self.sources, self.diagnostics);
        match value {
            Some(value) if !messages.has_errors() => Ok((value, messages)),
            _ => Err(Error::Invalid(messages)),
        }
    }

    fn preprocess(&mut self, language: Language, stage: Option<Stage>) -> Option<Unit> {
        let (rules, api) = match language {
            Language::Glsl => (Rules::Glsl(GlslVersion::desktop(110)), Api::OpenGl),
            Language::Essl => (Rules::Glsl(GlslVersion::es(100)), Api::OpenGl),
            Language::Vulkan => (Rules::Glsl(GlslVersion::desktop(460)), Api::Vulkan),
            Language::Hlsl => (Rules::C, Api::OpenGl),
        };
        let read = self.options;
        let options = preprocess::Options {
            rules,
            strict: read.strict,
            keep_comments: true,
            defines: &read.defines,
            predefined: &|name, version| match version {
                Some(version) => glsl::predefined_macro(name, Dialect { version, api }),
                None => hlsl_macro(name, read, stage),
            },
            includes: (read.include_scope != IncludeScope::Off).then_some(self.includes),
        };
        let mut symbols = Symbols::with_capacity((40 + self.sources.main().text().len() / 48).min(1 << 16));
        match preprocess::run(&mut self.sources, &mut symbols, &options, &mut self.diagnostics) {
            Ok(tokens) => Some(Unit { tokens, symbols, language, stage, entry: None }),
            Err(fault) => {
                self.diagnostics.push(*fault);
                None
            }
        }
    }

    /// Preprocesses `source` on a guess at what isn't stated, and again if the text proves the guess wrong.
    fn recognize(&mut self, source: &Source) -> Result<Option<Unit>> {
        let name = source.file.name();
        let stated = source.language.or(self.options.language);
        let guess = stated
            .or_else(|| detect::language(name, source.file.text()))
            .ok_or_else(|| unknown(name, "language", "--from glsl|essl|vulkan|hlsl"))?;
        let by_name = source.stage.or_else(|| detect::stage_by_name(name));
        let earlier = self.diagnostics.len();
        let Some(mut unit) = self.preprocess(guess, by_name) else { return Ok(None) };
        let evidence = Evidence { unit: &unit.tokens, sources: &self.sources, symbols: &unit.symbols };
        let mut stage = source.stage.or_else(|| evidence.stage_by_pragma());
        let (mut language, mut entry) = (guess, None);
        if guess != Language::Hlsl {
            stage = stage.or(by_name).or_else(|| evidence.stage_by_words());
            if stated.is_none() && guess == Language::Glsl {
                language = evidence.dialect(stage);
            }
        } else if source.entry.is_none() || stage.is_none() {
            let (name, its_stage) = evidence.hlsl_entry(source.entry.as_deref(), stage.or(by_name));
            (entry, stage) = (Some(name.to_owned()), its_stage);
        }
        if language != guess || stage != by_name && unit.symbols.get("__SHADER_TARGET_STAGE").is_some() {
            self.diagnostics.truncate(earlier);
            // Beginning anew leaves behind the first reading's `#line` directives.
            let begun = self.sources.begin(&source.file).map_err(|fault| self.diagnostics.push(*fault));
            let Some(again) = begun.ok().and_then(|()| self.preprocess(language, stage)) else { return Ok(None) };
            unit = again;
        }
        Ok(Some(Unit { stage, entry, ..unit }))
    }

    fn parse(&mut self, source: &Source) -> Result<Option<Parsed>> {
        let Some(Unit { tokens, symbols, language, stage, entry }) = self.recognize(source)? else { return Ok(None) };
        let stage = stage.ok_or_else(|| unknown(source.file.name(), "stage", "--stage vert|frag|comp|..."))?;
        let input = Input { unit: &tokens, sources: &self.sources, symbols, stage, keep_comments: true };
        let diagnostics = &mut self.diagnostics;
        let api = if language == Language::Vulkan { Api::Vulkan } else { Api::OpenGl };
        let rules = tokens.version.map_or(hachure_reflect::Language::Hlsl, |version| Dialect { version, api }.into());
        let parsed = if language != Language::Hlsl {
            let module = glsl::parse(input, glsl::Options { api, strict: self.options.strict }, diagnostics);
            module.map(|module| (module, Default::default()))
        } else if cfg!(feature = "hlsl-in") {
            let options = hlsl::Options {
                entry: source.entry.as_deref().or(entry.as_deref()).unwrap_or("main"),
                version: match self.options.hlsl_version {
                    HlslVersion::V2018 => hlsl::Version::V2018,
                    HlslVersion::V2021 => hlsl::Version::V2021,
                },
                native_16_bit_types: self.options.enable_16bit_types,
            };
            hlsl::parse(input, &options, diagnostics)
        } else {
            diagnostics.push(*route::left_out(self.sources.main_start(), "hlsl-in"));
            None
        };
        if cfg!(debug_assertions)
            && let Some(Err(fault)) = parsed.as_ref().map(|(module, _)| hachure_ir::validate::validate(module))
        {
            panic!("the front end built a broken module: {fault}");
        }
        Ok(parsed.map(|(module, extras)| Parsed { language, rules, module, extras }))
    }
}

fn unknown(name: &str, what: &str, flag: &str) -> Error {
    Error::Usage(format!("neither the name nor the text of `{name}` tells its {what}; state it with `{flag}`"))
}

/// The macros that DXC predefines. A shader is parsed once for all targets, so the shader model is a fixed one.
fn hlsl_macro(name: &str, options: &ReadOptions, stage: Option<Stage>) -> Option<i64> {
    const STAGES: [(&str, Stage, i64); 9] = [
        ("PIXEL", Stage::Fragment, 0),
        ("VERTEX", Stage::Vertex, 1),
        ("GEOMETRY", Stage::Geometry, 2),
        ("HULL", Stage::TessControl, 3),
        ("DOMAIN", Stage::TessEvaluation, 4),
        ("COMPUTE", Stage::Compute, 5),
        ("LIBRARY", Stage::RayGeneration, LIBRARY),
        ("MESH", Stage::Mesh, 13),
        ("AMPLIFICATION", Stage::Task, 14),
    ];
    const LIBRARY: i64 = 6;
    match name.strip_prefix("__")? {
        "HLSL_VERSION" => Some(if options.hlsl_version == HlslVersion::V2018 { 2018 } else { 2021 }),
        "hlsl_dx_compiler" => Some(1),
        "HLSL_ENABLE_16_BIT" => options.enable_16bit_types.then_some(1),
        "SHADER_TARGET_MAJOR" => Some(6),
        "SHADER_TARGET_MINOR" => Some(2),
        "SHADER_TARGET_STAGE" => Some(STAGES.iter().find(|row| Some(row.1) == stage).map_or(LIBRARY, |row| row.2)),
        other => STAGES.iter().find(|row| Some(row.0) == other.strip_prefix("SHADER_STAGE_")).map(|row| row.2),
    }
}
