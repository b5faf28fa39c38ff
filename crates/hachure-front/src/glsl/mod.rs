//! The GLSL front end: GLSL 110 to 460, ESSL 100 to 320 and Vulkan GLSL, in one pass from tokens to IR.

mod aliases;
mod arrays;
mod blocks;
mod built_ins;
mod calls;
mod constants;
mod constructors;
mod conversions;
mod declarations;
mod expressions;
mod features;
mod finish;
mod fixed_state;
mod functions;
mod global_rules;
mod keywords;
mod layout;
mod locations;
mod modes;
mod operators;
mod parser;
mod qualifiers;
mod statements;
mod textures;
mod types;

use hachure_ir::{Api, Dialect, Extension, FunctionId, FunctionKind, Module};
use hachure_source::{Diagnostic, GlslVersion, Profile, Result};

use self::parser::{Mode, Parser};
use crate::{Input, shared::Core};

/// How to read GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Whose rules apply.
    pub api: Api,
    /// Whether to refuse the liberties that drivers allow and the specification doesn't. Otherwise they are warnings.
    pub strict: bool,
}

/// Reads a shader. There is a module unless an error was added to `diagnostics`.
pub fn parse(input: Input<'_>, options: Options, diagnostics: &mut Vec<Diagnostic>) -> Option<Module> {
    let mut module = Module::new(input.stage, input.symbols, input.unit.tokens.len());
    let mut dialect = Dialect { version: input.unit.version.unwrap_or(GlslVersion::desktop(110)), api: options.api };
    if dialect.version == GlslVersion::desktop(140) && options.api == Api::OpenGl {
        // GLSL 140 has no word for a profile: `GL_ARB_compatibility` brings the old built-ins, with no `#extension`.
        dialect.version.profile = Profile::Compatibility;
    }
    let core = Core::new(input.unit, input.sources, &mut module, diagnostics, input.keep_comments);
    let mut parser = Parser::new(core, dialect, if options.strict { Mode::Strict } else { Mode::Lenient });
    parser.external_declarations();
    if !parser.failed()
        && let Err(error) = parser.finish()
    {
        parser.report(error);
    }
    (!parser.failed()).then_some(module)
}

/// Compiles one GLSL 460 function, which has no preprocessor directives, into `module`, for a pass to call.
pub fn compile_helper(module: &mut Module, source: &str) -> Result<FunctionId> {
    let (span, function) = (module.span, FunctionId::new(module.functions.len()));
    let dialect = Dialect { version: GlslVersion::desktop(460), api: Api::OpenGl };
    let ((sources, unit), mut diagnostics) = (hachure_source::lex(source, span, &mut module.symbols), Vec::new());
    let items = std::mem::take(&mut module.items);
    let mut parser = Parser::new(Core::new(&unit, &sources, module, &mut diagnostics, false), dialect, Mode::Helpers);
    parser.external_declarations();
    (module.items, module.span) = (items, span);
    if let Some(error) = diagnostics.into_iter().next() {
        return Err(Box::new(error));
    }
    module[function].kind = FunctionKind::Generated;
    Ok(function)
}

/// The value of a macro that `dialect` predefines, other than `__VERSION__`, `__LINE__` and `__FILE__`.
pub fn predefined_macro(name: &str, dialect: Dialect) -> Option<i64> {
    let version = dialect.version;
    let defined = match name {
        "VULKAN" => return (dialect.api == Api::Vulkan).then_some(100),
        "GL_ES" => version.is_es(),
        "GL_FRAGMENT_PRECISION_HIGH" => version.at_least(130, 100),
        "GL_es_profile" => version.is_es() && version.number >= 300,
        "GL_core_profile" => !version.is_es() && version.number >= 150,
        "GL_compatibility_profile" => version.profile == Profile::Compatibility && version.number >= 150,
        _ => Extension::from_name(name)?.exists_in(dialect),
    };
    defined.then_some(1)
}
