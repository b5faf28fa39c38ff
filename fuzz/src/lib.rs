//! What the fuzz targets share.
//!
//! Any shader is an input, and so are several stages with form feeds between them. The last line of a stage may be a
//! comment such as `// vulkan frag 17`, whose words state its language and stage. The input's last line as a whole
//! also seeds the choice of targets and options, so that a change elsewhere leaves them as they are.

pub mod mutate;

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use hachure::{
    Error, HostLanguage, IncludeRequest, IncludeScope, MessageFormat, Program, Shader, Source, SourceFile, Stage,
    Target, Translation,
    settings::{self, Settings},
};
use libfuzzer_sys::Corpus;

const STAGE_SEPARATOR: u8 = 0x0c;

/// Options, each of which about one input in ten is given.
const OPTIONS: [(&str, &str); 24] = [
    ("strict", "true"),
    ("hlsl-version", "2018"),
    ("enable-16bit-types", "true"),
    ("define", "F(a)=a"),
    ("flip-y", "true"),
    ("depth-range", "zero-to-one"),
    ("depth-range", "minus-one-to-one"),
    ("base-vertex-and-instance", "true"),
    ("shift-binding", "texture=4294967294"),
    ("shift-binding", "uniform=7"),
    ("line-directives", "true"),
    ("remove-unused", "true"),
    ("emulate", "atan"),
    ("emulate", "inverse"),
    ("emulate", "round"),
    ("identifiers", "hash"),
    ("identifiers", "minify"),
    ("strip", "true"),
    ("target-env", "vulkan1.0"),
    ("target-env", "vulkan1.3"),
    ("limits", "webgl1"),
    ("limits", "d3d11"),
    ("limits", "vulkan"),
    ("drop-unread", "true"),
];

/// Renders `error` in every format.
pub fn show(error: Error) {
    for format in [MessageFormat::Human, MessageFormat::Short, MessageFormat::Json] {
        error.render(format);
    }
}

/// Preprocesses the first stage. If there are more, it is parsed too, and `#include "N"` gives it the Nth.
pub fn preprocess(bytes: &[u8]) {
    let mut choices = choices(bytes);
    let mut reading = settings(&mut choices).read;
    let sources = sources(bytes, ["input.glsl", "input.essl", "input.hlsl"][choices.usize(..3)]);
    _ = hachure::preprocess(&sources[0], &reading).map(|it| it.warnings.to_string()).map_err(show);
    if sources.len() > 1 {
        let includes = |request: &IncludeRequest<'_>| {
            let source = request.path.parse().ok().and_then(|number: usize| sources.get(number));
            Ok(SourceFile::new(request.path, source.ok_or(std::io::ErrorKind::NotFound)?.file.text()))
        };
        reading.include_scope = IncludeScope::Anywhere;
        _ = Shader::parse_with(&sources[0], &reading, &includes).map_err(show);
    }
}

/// Reflects and links the stages, and takes them to one target of each family.
///
/// Only valid inputs are kept. Their mutations test the errors well enough, and only they reach the passes.
pub fn translate(bytes: &[u8], name: &str) -> Corpus {
    let mut choices = choices(bytes);
    let settings = settings(&mut choices);
    let mut sources = sources(bytes, name);
    let mut parsed = Program::parse(&sources, &settings.read);
    if let Err(Error::Usage(_)) = parsed {
        sources.iter_mut().for_each(|source| _ = source.stage.get_or_insert(Stage::Fragment));
        parsed = Program::parse(&sources, &settings.read);
    }
    let Ok(program) = parsed.map_err(show) else { return Corpus::Reject };
    program.warnings().to_string();
    let host = [HostLanguage::Rust, HostLanguage::C][choices.usize(..2)];
    _ = program.bindings(host).map_err(show);
    for reflection in program.reflections() {
        _ = if choices.bool() { reflection.to_json() } else { reflection.to_table() };
    }
    let Ok(linked) = program.link(&settings.link).map_err(show) else { return Corpus::Keep };
    linked.summary().to_string();
    let families: [fn(&Target) -> bool; 3] = [
        |it| matches!(it, Target::Glsl(_) | Target::Vulkan),
        |it| matches!(it, Target::Hlsl(_)),
        |it| matches!(it, Target::Spirv | Target::Wgsl | Target::Msl),
    ];
    for family in families {
        let targets: Vec<_> = Target::all().filter(family).collect();
        let translated = linked.translate(targets[choices.usize(..targets.len())], &settings.translate);
        _ = translated.and_then(|stages| describe(&stages, host)).map_err(show);
    }
    Corpus::Keep
}

fn describe(stages: &[Translation], host: HostLanguage) -> Result<(), Error> {
    for stage in stages {
        let reflection = stage.reflect()?;
        if let Target::Hlsl(_) = stage.target() {
            hachure::dxil_listing(reflection);
        }
    }
    Translation::bindings(stages, host).map(drop)
}

fn last_line(bytes: &[u8]) -> &[u8] {
    bytes.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn choices(bytes: &[u8]) -> Rng {
    let mut hasher = DefaultHasher::new();
    last_line(bytes).hash(&mut hasher);
    Rng::with_seed(hasher.finish())
}

fn settings(choices: &mut Rng) -> Settings {
    let mut chosen = Settings::default();
    chosen.read.include_scope = IncludeScope::Off;
    for (name, value) in OPTIONS.into_iter().filter(|_| choices.u8(..10) == 0) {
        let setting = settings::ALL.iter().find(|setting| setting.name == name).expect(name);
        (setting.apply)(&mut chosen, value).expect(name);
    }
    chosen
}

fn sources(bytes: &[u8], name: &str) -> Vec<Source> {
    let source = |bytes| {
        let words = String::from_utf8_lossy(last_line(bytes));
        Source {
            stage: words.split(' ').find_map(Stage::from_word),
            language: words.split(' ').find_map(|word| settings::language(word).ok()),
            ..SourceFile::decode(name, bytes).into()
        }
    };
    bytes.split(|&byte| byte == STAGE_SEPARATOR).map(source).collect()
}
