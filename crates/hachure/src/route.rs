//! Picks the front end, the lowering and the printer.
#![allow(unused)]

use hachure_back::PrintOptions;
pub(crate) use hachure_front::Input;
use hachure_ir::{Api, Dialect, Module, Target};
use hachure_passes::{Lowering, Options};
use hachure_source::{Diagnostic, Result, SourceMap, Span};

use crate::{Code, HlslVersion, ReadOptions};

fn missing(what: &str) -> Box<Diagnostic> {
    Diagnostic::error(Span::NONE, format!("this build has no {what}"))
}

pub(crate) fn glsl_macro(name: &str, dialect: Dialect) -> Option<i64> {
    hachure_front::glsl::predefined_macro(name, dialect)
}

pub(crate) fn parse_glsl(input: Input<'_>, api: Api, strict: bool, messages: &mut Vec<Diagnostic>) -> Option<Module> {
    hachure_front::glsl::parse(input, hachure_front::glsl::Options { api, strict }, messages)
}

pub(crate) fn parse_hlsl(
    input: Input<'_>,
    entry: &str,
    options: &ReadOptions,
    by_registers: bool,
    messages: &mut Vec<Diagnostic>,
) -> Option<Module> {
    use hachure_front::hlsl::{self, BindingSource, Version};
    let version = if options.hlsl_version == HlslVersion::V2018 { Version::V2018 } else { Version::V2021 };
    let bindings = if by_registers { BindingSource::Registers } else { BindingSource::Vulkan };
    hlsl::parse(
        input,
        &hlsl::Options { entry, version, native_16_bit_types: options.enable_16bit_types, bindings },
        messages,
    )
}

pub(crate) fn lower(
    module: &mut Module,
    target: Target,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let compile_helpers = hachure_front::glsl::compile_helpers;

    let lowering = &mut Lowering { module, target, options, compile_helpers, warnings };
    match target {
        Target::Glsl(_) | Target::Vulkan => hachure_passes::glsl::lower(lowering),
        Target::Hlsl(_) => hachure_passes::hlsl::lower(lowering),

        Target::Spirv => hachure_passes::spirv::lower(lowering),
        _ => Err(missing("lowering for this target")),
    }
}

pub(crate) fn print(module: &Module, target: Target, options: &Options, sources: &SourceMap) -> Result<Code> {
    let locate = |span| {
        let location = sources.locate(span);
        (location.file.to_owned(), location.line)
    };
    let printing = PrintOptions { lines: options.line_directives.then_some(&locate), strip_comments: options.strip };
    match target {
        Target::Glsl(_) | Target::Vulkan => hachure_back::glsl::print(module, target, &printing).map(Code::Text),
        Target::Hlsl(_) => hachure_back::hlsl::print(module, target, &printing).map(Code::Text),

        Target::Spirv => {
            let sources = options.line_directives.then_some(sources);
            let writing = hachure_back::spirv::Options { vulkan: options.vulkan, strip_names: options.strip, sources };
            hachure_back::spirv::write(module, &writing).map(Code::Words)
        }
        _ => Err(missing("printer for this target")),
    }
}

pub(crate) fn remove_unreached_code(module: &mut Module) -> bool {
    hachure_passes::cleanup::remove_unreached_code(module)
}
