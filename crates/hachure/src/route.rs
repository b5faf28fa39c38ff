//! Picks the lowering and the printer for a target, among those that the cargo features have left in.

use hachure_ir::{Module, Target};
use hachure_passes::{Lowering, Options};
use hachure_source::{Diagnostic, Result, SourceMap, Span};

use crate::Code;

/// The error for something that a cargo feature has left out.
pub(crate) fn left_out(span: Span, feature: &str) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("this needs the cargo feature `{feature}`, which hachure was built without"))
}

fn target_left_out(target: Target) -> Box<Diagnostic> {
    let feature = match target {
        Target::Glsl(_) | Target::Vulkan => "glsl-out",
        Target::Hlsl(_) => "hlsl-out",
        Target::Spirv => "spirv-out",
        Target::Wgsl | Target::Msl => "naga",
    };
    left_out(Span::NONE, feature)
}

pub(crate) fn lower(
    module: &mut Module,
    target: Target,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let compile_helper = hachure_front::glsl::compile_helper;
    let lowering = &mut Lowering { module, target, options, compile_helper, warnings };
    match target {
        Target::Glsl(_) | Target::Vulkan if cfg!(feature = "glsl-out") => hachure_passes::glsl::lower(lowering),
        Target::Hlsl(_) if cfg!(feature = "hlsl-out") => hachure_passes::hlsl::lower(lowering),
        Target::Spirv if cfg!(feature = "spirv-out") => hachure_passes::spirv::lower(lowering),
        Target::Wgsl | Target::Msl if cfg!(feature = "naga") => hachure_passes::naga::lower(lowering),
        _ => Err(target_left_out(target)),
    }
}

pub(crate) fn print(module: &Module, target: Target, options: &Options, sources: &SourceMap) -> Result<Code> {
    let locate = |span| {
        let location = sources.locate(span);
        (location.file.to_owned(), location.line)
    };
    let printing =
        hachure_back::PrintOptions { lines: options.line_directives.then_some(&locate), strip_comments: options.strip };
    match target {
        Target::Glsl(_) | Target::Vulkan if cfg!(feature = "glsl-out") => {
            hachure_back::glsl::print(module, target, &printing).map(Code::Text)
        }
        Target::Hlsl(_) if cfg!(feature = "hlsl-out") => {
            hachure_back::hlsl::print(module, target, &printing).map(Code::Text)
        }
        Target::Spirv if cfg!(feature = "spirv-out") => {
            let sources = options.line_directives.then_some(sources);
            let writing = hachure_back::spirv::Options { vulkan: options.vulkan, strip_names: options.strip, sources };
            hachure_back::spirv::write(module, &writing).map(Code::Words)
        }
        #[cfg(feature = "naga")]
        Target::Wgsl | Target::Msl => hachure_naga::convert(module, target)?.write().map(Code::Text),
        _ => Err(target_left_out(target)),
    }
}
