//! Every option by name. The command line's flags and the manifest's keys are both made from this one table.

use hachure_reflect::link::Limits;

use crate::{
    DepthRange, HlslVersion, HostLanguage, Identifiers, IncludeScope, Language, LinkOptions, Op, Options, ReadOptions,
    ResourceKind, Slot, Stage, VulkanVersion,
};

/// All that can be asked of reading and translating.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// How shaders are read.
    pub read: ReadOptions,
    /// How they are translated.
    pub translate: Options,
    /// How the stages of a program are fitted together.
    pub link: LinkOptions,
}

/// What a [`Setting`] bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Reading a shader.
    Read,
    /// Translating it.
    Translate,
    /// Linking stages.
    Link,
}

/// The form of a [`Setting`]'s value, with what help text calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `true` or `false`.
    Switch,
    /// One value.
    One(&'static str),
    /// Any number of values, which add up.
    Many(&'static str),
}

/// One option.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its flag without the dashes, and its key in a manifest.
    pub name: &'static str,
    /// What it bears on.
    pub phase: Phase,
    /// What it takes.
    pub form: Form,
    /// What it does.
    pub help: &'static str,
    /// Applies one value, or says what is wrong with it.
    pub apply: fn(&mut Settings, &str) -> Result<(), String>,
}

macro_rules! settings {
    ($($phase:ident $name:literal $form:expr, $help:literal, |$it:ident, $value:ident| $apply:expr;)*) => {
        /// Every option.
        pub static ALL: &[Setting] = &[$(Setting {
            name: $name,
            phase: Phase::$phase,
            form: $form,
            help: $help,
            apply: |$it, $value| {
                $apply;
                Ok(())
            },
        }),*];
    };
}

settings! {
    Read "from" Form::One("LANGUAGE"), "The source's language: glsl, essl, vulkan or hlsl [default: recognized]",
        |it, value| it.read.language = Some(language(value)?);
    Read "include" Form::Many("DIR"), "Searches this folder for included files",
        |it, value| it.read.include.push(value.into());
    Read "define" Form::Many("NAME[=VALUE]"), "Defines a macro, as 1 if it is given no value",
        |it, value| it.read.defines.push(define(value)?);
    Read "include-scope" Form::One("SCOPE"), "What can be included: anywhere, confined (to the include folders) or off",
        |it, value| it.read.include_scope = choice(value, &INCLUDE_SCOPES)?;
    Read "strict" Form::Switch, "Makes errors of the liberties that drivers allow",
        |it, value| it.read.strict = switch(value)?;
    Read "hlsl-version" Form::One("YEAR"), "The edition of HLSL: 2018 or 2021 [default: 2021]",
        |it, value| it.read.hlsl_version = choice(value, &[("2018", HlslVersion::V2018), ("2021", HlslVersion::V2021)])?;
    Read "enable-16bit-types" Form::Switch, "Gives HLSL real 16-bit types",
        |it, value| it.read.enable_16bit_types = switch(value)?;

    Translate "flip-y" Form::Switch, "Negates the Y of the position",
        |it, value| it.translate.flip_y = switch(value)?;
    Translate "depth-range" Form::One("RANGE"), "Converts clip-space depth to zero-to-one or to minus-one-to-one",
        |it, value| it.translate.depth_range = choice(value, &DEPTH_RANGES)?;
    Translate "base-vertex-and-instance" Form::Switch, "Adds the draw's base to vertex and instance indices that lack it",
        |it, value| it.translate.base_vertex_and_instance = switch(value)?;
    Translate "shift-binding" Form::Many("KIND=N"), "Adds N to each binding of a kind: uniform, texture, storage or sampler",
        |it, value| {
            let (kind, shift) = pair(value)?;
            it.translate.bindings.shifts.insert(choice(kind, &RESOURCE_KINDS)?, number(shift)?)
        };
    Translate "bind" Form::Many("NAME=[SET:]BINDING"), "Puts a block or resource at this binding",
        |it, value| {
            let (name, slot) = pair(value)?;
            let (set, binding) = slot.split_once(':').unwrap_or(("0", slot));
            it.translate.bindings.map.insert(name.into(), Slot { set: number(set)?, binding: number(binding)? })
        };
    Translate "specialize" Form::Many("NAME=VALUE"), "Sets a specialization constant, by its name or id",
        |it, value| it.translate.specialization.extend([pair(value).map(|(name, value)| (name.into(), value.into()))?]);
    Translate "line-directives" Form::Switch, "Writes #line directives, or SPIR-V's line information",
        |it, value| it.translate.line_directives = switch(value)?;
    Translate "remove-unused" Form::Switch, "Drops what the entry point doesn't use",
        |it, value| it.translate.remove_unused = switch(value)?;
    Translate "emulate" Form::Many("FUNCTION"), "Replaces a built-in function even where the target has it",
        |it, value| it.translate.emulate.extend(built_ins(value)?);
    Translate "identifiers" Form::One("STYLE"), "What becomes of names: keep, hash or minify [default: keep]",
        |it, value| it.translate.identifiers = choice(value, &IDENTIFIERS)?;
    Translate "strip" Form::Switch, "Leaves comments out of text, and names out of SPIR-V",
        |it, value| it.translate.strip = switch(value)?;
    Translate "target-env" Form::One("VULKAN"), "SPIR-V's Vulkan: vulkan1.0 to vulkan1.3 [default: the lowest possible]",
        |it, value| it.translate.vulkan = Some(word(value, VulkanVersion::ALL, VulkanVersion::word)?);

    Link "limits" Form::One("API"), "Holds the program to the limits of webgl1, webgl2, vulkan or d3d11",
        |it, value| it.link.limits = value.parse::<Limits>().map_err(|unknown| unknown.to_string())?;
    Link "limit" Form::Many("WHAT=N"), "Sets one limit: varying-slots, varying-components, vertex-inputs or colour-outputs",
        |it, value| {
            let ((what, most), limits) = (pair(value)?, &mut it.link.limits);
            let fields = [
                &mut limits.varying_slots, &mut limits.varying_components, &mut limits.vertex_inputs, &mut limits.colour_outputs,
            ];
            *fields[choice(what, &LIMITS)?] = Some(number(most)?)
        };
    Link "drop-unread" Form::Switch, "Drops outputs that the next stage doesn't read",
        |it, value| it.link.drop_unread = switch(value)?;
}

const LIMITS: [(&str, usize); 4] =
    [("varying-slots", 0), ("varying-components", 1), ("vertex-inputs", 2), ("colour-outputs", 3)];

const LANGUAGES: [(&str, Language); 4] =
    [("glsl", Language::Glsl), ("essl", Language::Essl), ("vulkan", Language::Vulkan), ("hlsl", Language::Hlsl)];
const INCLUDE_SCOPES: [(&str, IncludeScope); 3] =
    [("anywhere", IncludeScope::Anywhere), ("confined", IncludeScope::Confined), ("off", IncludeScope::Off)];
const DEPTH_RANGES: [(&str, Option<DepthRange>); 3] = [
    ("zero-to-one", Some(DepthRange::ZeroToOne)),
    ("minus-one-to-one", Some(DepthRange::MinusOneToOne)),
    ("keep", None),
];
const IDENTIFIERS: [(&str, Identifiers); 3] =
    [("keep", Identifiers::Keep), ("hash", Identifiers::Hash), ("minify", Identifiers::Minify)];
const RESOURCE_KINDS: [(&str, ResourceKind); 4] = [
    ("uniform", ResourceKind::Uniform),
    ("texture", ResourceKind::Texture),
    ("storage", ResourceKind::Storage),
    ("sampler", ResourceKind::Sampler),
];

/// The language that the command line calls `name`.
pub fn language(name: &str) -> Result<Language, String> {
    choice(name, &LANGUAGES)
}

/// The host language that the command line calls `name`.
pub fn host_language(name: &str) -> Result<HostLanguage, String> {
    choice(name, &[("rust", HostLanguage::Rust), ("c", HostLanguage::C)])
}

/// The stage that the command line calls `name`.
pub fn stage(name: &str) -> Result<Stage, String> {
    word(name, Stage::ALL, Stage::word)
}

fn choice<T: Copy>(value: &str, choices: &[(&'static str, T)]) -> Result<T, String> {
    word(value, choices, |(name, _)| name).map(|(_, chosen)| chosen)
}

fn word<T: Copy>(value: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    all.iter()
        .copied()
        .find(|&it| name(it) == value)
        .ok_or_else(|| format!("`{value}` is none of {}", all.iter().copied().map(name).collect::<Vec<_>>().join(", ")))
}

fn switch(value: &str) -> Result<bool, String> {
    choice(value, &[("true", true), ("false", false)])
}

fn number(value: &str) -> Result<u32, String> {
    value.parse().map_err(|_| format!("`{value}` is not a whole number from 0 to {}", u32::MAX))
}

fn pair(value: &str) -> Result<(&str, &str), String> {
    value.split_once('=').ok_or_else(|| format!("`{value}` has no `=` in it"))
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn define(value: &str) -> Result<(String, String), String> {
    let (head, replacement) = value.split_once('=').unwrap_or((value, "1"));
    if !is_identifier(head.split_once('(').map_or(head, |(name, _)| name)) {
        return Err(format!("`{head}` is not a macro's name"));
    }
    Ok((head.into(), replacement.into()))
}

/// The functions that GLSL calls `name`, or else those that HLSL does, if they can be replaced.
fn built_ins(name: &str) -> Result<Vec<Op>, String> {
    let replaceable = || Op::ALL.iter().copied().filter(|&op| hachure_passes::emulate::has_replacement(op));
    let named = |spelling: fn(Op) -> &'static str| {
        let found: Vec<_> =
            replaceable().filter(|&op| spelling(op) == name || op == Op::Atan2 && name == "atan").collect();
        (!found.is_empty() && !name.is_empty()).then_some(found)
    };
    named(|op| op.row().glsl).or_else(|| named(|op| op.row().hlsl)).ok_or_else(|| {
        let names: Vec<_> = replaceable().map(|op| op.row().glsl).filter(|name| !name.is_empty()).collect();
        format!("there is no replacement for `{name}`; there are those for {}", names.join(", "))
    })
}
