//! Replacements for the built-in functions and operators that a target lacks.
//!
//! [`support`] says what a target lacks, and [`table`] what stands in for it: a short expression, or a helper function
//! written in GLSL. A replacement may itself use what the target lacks, so each is lowered in turn. That also lists
//! every helper after those that it calls.

mod aggregates;
mod gather;
mod inline;
mod lookups;
mod matrices;
mod source;
mod subgroups;
mod support;
mod table;

use hachure_ir::{
    BinaryOp, BuiltIn, Editor, ExprId, ExprKind, Exprs, FunctionId, Item, Module, Op, Rewrite, Target, TypeId,
};
use hachure_source::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::{source::Source, support::Support};
use crate::{HelperCompiler, Lowering, scan};

/// Replaces what the target lacks, and what [`Options::emulate`](crate::Options::emulate) names.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lookups::run(lowering)?;
    let support = Support::new(lowering.target, &lowering.options.emulate);
    let module = &mut *lowering.module;
    if !scan::any_expression(module, |expr| replacement(module, &support, expr).is_some()) {
        return Ok(());
    }
    module.rewrite(&mut Emulator { support, compile: lowering.compile_helper, helpers: FxHashMap::default() })?;
    let variables = &module.variables;
    module.items.retain(|&item| {
        !matches!(item, Item::Variable(id) if variables[id].qualifiers.built_in.is_some_and(|it| support.computes(it)))
    });
    Ok(())
}

/// Whether [`Options::emulate`](crate::Options::emulate) may name `op`.
pub fn has_replacement(op: Op) -> bool {
    table::ROWS.iter().any(|row| row.key == Key::Call(op))
}

/// What an expression does, as the table names it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Call(Op),
    Operator(BinaryOp),
    Read(BuiltIn),
    Complement,
    Diagonal,
    Resize,
    Gather,
}

/// One use of something that the target lacks.
struct Site {
    expr: ExprId,
    key: Key,
    target: Target,
    arguments: Exprs,
    /// The type of the first argument, or of the result if there is none.
    first: TypeId,
    result: TypeId,
}

/// Builds an expression for a site, from its arguments.
type Build = fn(&mut Builder, &Site) -> Result<ExprId>;

/// What stands in for a site.
enum How {
    /// An expression.
    Inline(Build),
    /// A call of a helper that takes the same arguments.
    Helper(Source),
}

/// One replacement. The first row whose key and guard fit a site is the one for it.
struct Row {
    key: Key,
    applies: fn(&Site) -> bool,
    how: How,
}

#[inline(always)]
fn replacement(module: &Module, support: &Support, expr: ExprId) -> Option<(Site, &'static How)> {
    look_up(module, support.missing(module, expr)?, support.target, expr)
}

fn look_up(module: &Module, key: Key, target: Target, expr: ExprId) -> Option<(Site, &'static How)> {
    let arguments = module.operands_of(module[expr].kind);
    let first = module.ty(arguments.first().copied().unwrap_or(expr));
    let site = Site { expr, key, target, arguments, first, result: module.ty(expr) };
    let row = table::ROWS.iter().find(|row| row.key == key && (row.applies)(&site))?;
    Some((site, &row.how))
}

/// What tells one helper from another: its name, and the types of its parameters and its result.
type Signature = (&'static str, SmallVec<[TypeId; 4]>, TypeId);

struct Emulator<'a> {
    support: Support<'a>,
    compile: HelperCompiler,
    helpers: FxHashMap<Signature, FunctionId>,
}

impl Rewrite for Emulator<'_> {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let Some((site, how)) = replacement(editor, &self.support, expr) else { return Ok(expr) };
        // A constant may stand where only a constant can, and a call of a helper is none.
        if editor[expr].is_constant()
            && let Some(folded) = editor.fold(expr)
        {
            return Ok(folded);
        }
        let mut builder = Builder { editor, emulator: self };
        let replaced = match how {
            How::Inline(build) => build(&mut builder, &site)?,
            How::Helper(source) => return builder.call_source(source, &site, &site.arguments),
        };
        match editor[replaced].kind {
            ExprKind::Call(..) => Ok(replaced),
            _ => editor.visit(&mut Relower { emulator: self, done: &site.arguments }, replaced),
        }
    }
}

/// Lowers a replacement, without going over the arguments again.
struct Relower<'a, 'b> {
    emulator: &'a mut Emulator<'b>,
    done: &'a [ExprId],
}

impl Rewrite for Relower<'_, '_> {
    fn enter(&mut self, _: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        Ok(self.done.contains(&expr).then_some(expr))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        self.emulator.expression(editor, expr)
    }
}

/// An editor that can also call helpers.
struct Builder<'a, 'b, 'c> {
    editor: &'a mut Editor<'b>,
    emulator: &'a mut Emulator<'c>,
}

impl Builder<'_, '_, '_> {
    /// Calls the helper `name`, which `define` makes the first time that it is needed for these types.
    fn call_helper(
        &mut self,
        name: &'static str,
        arguments: &[ExprId],
        result: TypeId,
        define: impl FnOnce(&mut Module, HelperCompiler) -> Result<FunctionId>,
    ) -> Result<ExprId> {
        let types: SmallVec<_> = arguments.iter().map(|&argument| self.editor.ty(argument)).collect();
        let signature = (name, types, result);
        let editor = &mut *self.editor;
        if let Some(&function) = self.emulator.helpers.get(&signature) {
            return Ok(editor.call(function, arguments));
        }
        let span = editor.span;
        let function = define(editor, self.emulator.compile)?;
        // Overloads can't differ in their result alone, so such helpers carry its type in their names.
        let mut spelled = name.to_owned();
        if name.ends_with('_') {
            editor.push_glsl_name(result, &mut spelled);
        }
        editor[function].name = editor.symbols.intern(&spelled);
        editor.visit_function(self.emulator, function)?;
        editor.declare(Item::Function(function));
        self.emulator.helpers.insert(signature, function);
        Ok(editor.at(span).call(function, arguments))
    }

    /// Calls a helper that is written in GLSL, and that yields the site's result.
    fn call_source(&mut self, source: &Source, site: &Site, arguments: &[ExprId]) -> Result<ExprId> {
        self.call_helper(source.name, arguments, site.result, |module, compile| {
            let text = source.instantiate(module, site, arguments);
            compile(module, &text)
        })
    }
}
