//! Recognizes a shader's language and stage, from its file's name or from its text.

use hachure_ir::{Api, Dialect, Extension, Stage, Stages};
use hachure_source::{AsideKind, Preprocessed, SourceMap, Symbols, Token, TokenKind};

use crate::Language;

/// For each stage: Direct3D's initials, then the words that file names, pragmas and attributes use beside its own.
const STAGE_NAMES: [(Stage, &str, &[&str]); 14] = [
    (Stage::Vertex, "VS", &["vertex", "vs", "vsh", "vp", "glslv"]),
    (Stage::TessControl, "HS", &["tesscontrol", "hull", "hs", "tcs"]),
    (Stage::TessEvaluation, "DS", &["tesseval", "domain", "ds", "tes"]),
    (Stage::Geometry, "GS", &["geometry", "gs", "gsh"]),
    (Stage::Task, "AS", &["amplification", "as"]),
    (Stage::Mesh, "MS", &["ms"]),
    (Stage::Fragment, "PS", &["fragment", "pixel", "fs", "ps", "fsh", "psh", "fp", "glslf"]),
    (Stage::Compute, "CS", &["compute", "cs", "csh"]),
    (Stage::RayGeneration, "", &["raygeneration", "raygen"]),
    (Stage::Intersection, "", &["intersection", "intersect"]),
    (Stage::AnyHit, "", &["anyhit"]),
    (Stage::ClosestHit, "", &["closesthit", "closest"]),
    (Stage::Miss, "", &["miss"]),
    (Stage::Callable, "", &["callable"]),
];

/// Words that only one stage of GLSL can use, the most telling first.
const STAGE_WORDS: [(Stage, &[&str]); 6] = [
    (Stage::Geometry, &["EmitVertex", "EmitStreamVertex"]),
    (Stage::TessEvaluation, &["gl_TessCoord"]),
    (Stage::TessControl, &["gl_out"]),
    (Stage::Fragment, &["gl_FragColor", "gl_FragData", "gl_FragCoord", "gl_FragDepth", "discard"]),
    (Stage::Vertex, &["gl_VertexID", "gl_VertexIndex", "attribute"]),
    (Stage::Mesh, &["SetMeshOutputsEXT"]),
];

fn stage_named(word: &str) -> Option<Stage> {
    let is_it = |name: &&str| name.eq_ignore_ascii_case(word);
    STAGE_NAMES.iter().find(|(stage, _, names)| is_it(&stage.word()) || names.iter().any(is_it)).map(|row| row.0)
}

/// The stage that a name such as `BlurPS`, `VSMain` or `main_ps` tells.
fn stage_in_identifier(name: &str) -> Option<Stage> {
    let has = |initials: &str| {
        let ends = name.strip_suffix(initials).is_some_and(|rest| !rest.ends_with(|it: char| it.is_ascii_uppercase()));
        let rest = name.strip_prefix(initials).map(str::as_bytes);
        ends || matches!(rest, Some([b'A'..=b'Z', b'a'..=b'z', ..] | [b'_', ..]))
    };
    let by_initials = || STAGE_NAMES.iter().find(|row| !row.1.is_empty() && has(row.1)).map(|row| row.0);
    name.rsplit(['_', '-']).next().and_then(stage_named).or_else(by_initials)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The stage that the name of a file tells: `a.frag`, `a.frag.glsl`, `a_ps.hlsl` or `FooPS.hlsl`.
pub(crate) fn stage_by_name(path: &str) -> Option<Stage> {
    let (stem, extensions) = file_name(path).split_once('.')?;
    extensions.rsplit('.').find_map(stage_named).or_else(|| stage_in_identifier(stem))
}

/// HLSL, or the GLSL to assume until the text has been preprocessed.
pub(crate) fn language(path: &str, text: &str) -> Option<Language> {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_one_of = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(extension));
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    if is_one_of(&["hlsl", "hlsli", "fx", "fxh"]) {
        Some(Language::Hlsl)
    } else if is_one_of(&["essl"]) {
        Some(Language::Essl)
    } else if is_one_of(&["glsl"]) || mentions(&["#version", "gl_"]) {
        Some(Language::Glsl)
    } else if mentions(&["SV_", "cbuffer", "numthreads", "float4", "[shader("]) {
        Some(Language::Hlsl)
    } else {
        (stage_named(extension).is_some() || mentions(&["vec4"])).then_some(Language::Glsl)
    }
}

/// A preprocessed shader to look for signs in.
pub(crate) struct Evidence<'a> {
    pub(crate) unit: &'a Preprocessed,
    pub(crate) sources: &'a SourceMap,
    pub(crate) symbols: &'a Symbols,
}

impl Evidence<'_> {
    /// Whether `word` occurs with the tokens before and after it fitting `fits`.
    fn has_where(&self, word: &str, fits: impl Fn(TokenKind, TokenKind) -> bool) -> bool {
        let Some(symbol) = self.symbols.get(word) else { return false };
        let tokens = &self.unit.tokens;
        let before = |at: usize| at.checked_sub(1).map_or(TokenKind::End, |before| tokens[before].kind);
        tokens
            .iter()
            .enumerate()
            .any(|(at, token)| token.symbol() == Some(symbol) && fits(before(at), tokens[at + 1].kind))
    }

    fn has(&self, word: &str) -> bool {
        self.has_where(word, |_, _| true)
    }

    /// Which GLSL a shader is in, that was read as OpenGL's.
    pub(crate) fn dialect(&self, stage: Option<Stage>) -> Language {
        use TokenKind::{Assign, Comma, Identifier, LeftParen, RightParen};
        let Some(version) = self.unit.version else { return Language::Hlsl };
        if version.number == 110 && self.has_where("precision", |_, after| after == Identifier) {
            return Language::Essl;
        }
        let in_layout =
            |before, after| matches!(before, LeftParen | Comma) && matches!(after, Assign | Comma | RightParen);
        let assigned = |before, after| in_layout(before, after) && after == Assign;
        let needs_vulkan = |extension: Extension| {
            let exists = |api| extension.exists_in(Dialect { version, api });
            exists(Api::Vulkan) && !exists(Api::OpenGl)
        };
        let is_vulkan = version.at_least(140, 310)
            && (stage.is_some_and(|stage| Stages::RAY.has(stage) || matches!(stage, Stage::Task | Stage::Mesh))
                || ["gl_VertexIndex", "gl_InstanceIndex", "subpassLoad"].iter().any(|word| self.has(word))
                || self.has_where("push_constant", in_layout)
                || ["set", "constant_id", "local_size_x_id"].iter().any(|word| self.has_where(word, assigned))
                || ["sampler", "texture2D"].iter().any(|word| self.has_where(word, |_, after| after == Identifier))
                || self.unit.asides.iter().any(|aside| match aside.kind {
                    AsideKind::Extension(name, _) => {
                        Extension::from_name(&self.symbols[name]).is_some_and(needs_vulkan)
                    }
                    _ => false,
                }));
        if is_vulkan { Language::Vulkan } else { Language::Glsl }
    }

    /// The stage that `#pragma shader_stage(...)` states.
    pub(crate) fn stage_by_pragma(&self) -> Option<Stage> {
        self.unit.asides.iter().find_map(|aside| match &aside.kind {
            AsideKind::Pragma(tokens) if tokens.len() == 4 && self.sources.spelling(tokens[0]) == "shader_stage" => {
                stage_named(self.sources.spelling(tokens[2]))
            }
            _ => None,
        })
    }

    /// The only stage that GLSL with these words can be for.
    pub(crate) fn stage_by_words(&self) -> Option<Stage> {
        let telling = STAGE_WORDS.iter().find(|(_, words)| words.iter().any(|word| self.has(word))).map(|row| row.0);
        telling
            .or_else(|| self.has("EmitMeshTasksEXT").then_some(Stage::Task))
            .or_else(|| self.has("local_size_x").then_some(Stage::Compute))
            .or_else(|| self.has("gl_Position").then_some(Stage::Vertex))
    }

    /// HLSL's entry point and its stage, given what is known of them.
    pub(crate) fn hlsl_entry<'a>(&'a self, entry: Option<&'a str>, stage: Option<Stage>) -> (&'a str, Option<Stage>) {
        if entry.is_none() && stage.is_some() && self.has("main") {
            return ("main", stage);
        }
        let marked = self.marked_functions();
        let mut fitting = marked.iter().filter(|(_, its)| stage.is_none_or(|stage| stage == *its));
        let name = entry.unwrap_or_else(|| match (fitting.next(), fitting.next()) {
            (Some(&(only, _)), None) if !self.has("main") => only,
            _ => "main",
        });
        let by_mark = || marked.iter().find(|(marked, _)| *marked == name).map(|&(_, stage)| stage);
        (name, stage.or_else(by_mark).or_else(|| stage_in_identifier(name)))
    }

    /// The global functions whose attributes or result say what stage they are for.
    fn marked_functions(&self) -> Vec<(&str, Stage)> {
        let spelling = |token: Token| self.sources.spelling(token);
        let (mut found, mut depth, mut name, mut stage) = (Vec::new(), 0usize, None, None);
        for tokens in self.unit.tokens.windows(4) {
            match (tokens[0].kind, depth) {
                (TokenKind::LeftBracket, 0) => match spelling(tokens[1]) {
                    "shader" => stage = stage_named(spelling(tokens[3]).trim_matches('"')),
                    "numthreads" => stage = stage.or(Some(Stage::Compute)),
                    "maxvertexcount" => stage = Some(Stage::Geometry),
                    "patchconstantfunc" => stage = Some(Stage::TessControl),
                    "outputtopology" if stage != Some(Stage::TessControl) => stage = Some(Stage::Mesh),
                    "domain" => stage = stage.or(Some(Stage::TessEvaluation)),
                    _ => {}
                },
                (TokenKind::Identifier, 0) if tokens[1].kind == TokenKind::LeftParen => {
                    name = Some(spelling(tokens[0]))
                }
                (TokenKind::Colon, 0) if spelling(tokens[1]).to_ascii_lowercase().starts_with("sv_target") => {
                    stage = Some(Stage::Fragment);
                }
                (TokenKind::LeftBrace, 0) => found.extend(name.take().zip(stage.take())),
                (TokenKind::Semicolon, 0) => (name, stage) = (None, None),
                _ => {}
            }
            match tokens[0].kind {
                TokenKind::LeftBrace | TokenKind::LeftBracket | TokenKind::LeftParen => depth += 1,
                TokenKind::RightBrace | TokenKind::RightBracket | TokenKind::RightParen => {
                    depth = depth.saturating_sub(1)
                }
                _ => {}
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_tell_stages() {
        for name in ["a.frag", "dir.vert/a.fs", "a.frag.glsl", "FooPS.hlsl", "blur_ps.hlsl", "PSBlur.fx", "a.PS.hlsl"] {
            assert_eq!(stage_by_name(name), Some(Stage::Fragment), "{name}");
        }
        for name in ["a.glsl", "GPS.hlsl", "maps.hlsl", "MSAA.hlsl", "-"] {
            assert_eq!(stage_by_name(name), None, "{name}");
        }
    }
}
