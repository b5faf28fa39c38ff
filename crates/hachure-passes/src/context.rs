//! What every pass is given.

use hachure_ir::{FunctionId, Module, Target};
use hachure_source::{Diagnostic, Result, Span};

use crate::Options;

/// Compiles one GLSL 460 function, written without preprocessor directives, into a module.
///
/// It comes back as [`FunctionKind::Generated`](hachure_ir::FunctionKind), not yet listed among the items, with
/// [`Module::span`] on every node. The library supplies the GLSL front end here, so that passes need not know it.
pub type HelperCompiler = fn(&mut Module, &str) -> Result<FunctionId>;

/// One lowering of a module for a target.
pub struct Lowering<'a> {
    /// The module.
    pub module: &'a mut Module,
    /// What it is being lowered for.
    pub target: Target,
    /// What the host asked for.
    pub options: &'a Options,
    /// Compiles replacements that are written as shader source.
    pub compile_helper: HelperCompiler,
    /// What the user should know about a result that is right all the same.
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Lowering<'_> {
    /// Runs one pass. A debug build then validates the module, and panics with the name of a pass that broke it.
    #[inline]
    pub fn run(&mut self, name: &'static str, pass: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        pass(self)?;
        if cfg!(debug_assertions)
            && let Err(fault) = hachure_ir::validate::validate(self.module)
        {
            panic!("the pass `{name}` broke the module: {fault}");
        }
        Ok(())
    }

    /// The error for a construct that the target can't express. `able` is a target that can.
    #[cold]
    pub fn unsupported(&self, span: Span, what: &str, able: Target) -> Box<Diagnostic> {
        self.target.lacks(span, what, able)
    }
}
