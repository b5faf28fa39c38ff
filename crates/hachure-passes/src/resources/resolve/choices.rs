//! Moves each choice between resources out of the operation that uses it: `(c ? a : b).Load(p)` becomes
//! `c ? a.Load(p) : b.Load(p)`, or an `if` where the operation has effects.

use hachure_ir::{
    Editor, ExprId, ExprKind, Module, Op, Rewrite, Stmt, StmtKind, Storage, Target, TextureClass, Type, VariableId,
};
use hachure_source::{Result, bail};
use rustc_hash::FxHashSet;

use super::handle;
use crate::{Lowering, resources::is_resource};

/// Every choice among the operands multiplies the copies of an operation.
const MOST_COPIES: usize = 1 << 14;

/// In ESSL only a constant may index images or storage blocks, so any other index becomes a choice.
pub fn constant_indices(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_restricted = |module: &Module, id: VariableId| {
        module.types.as_array(module[id].ty).is_some()
            && (module[id].storage == Storage::Buffer
                || matches!(module.types.innermost_type(module[id].ty), Type::Texture(it) if it.class == TextureClass::Storage))
    };
    if !matches!(lowering.target, Target::Glsl(version) if version.is_es())
        || !module.globals().any(|id| is_restricted(module, id))
    {
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        let ExprKind::Index(array, index) = editor[expr].kind else { return Ok(expr) };
        let mut first = array;
        while let ExprKind::Select(_, side, _) | ExprKind::Index(side, _) = editor[first].kind {
            first = side;
        }
        if editor[index].is_constant()
            || !matches!(editor[first].kind, ExprKind::Variable(id) if is_restricted(editor, id))
        {
            return Ok(expr);
        }
        let (index, ty) = (editor.bind(index), editor.ty(array));
        let elements = handle::elements(editor, array).unwrap_or_default();
        let listed = editor.construct(ty, &elements);
        let choice = handle::element(editor, listed, index);
        handle::usable(editor, choice)
    })?;
    module.rewrite(&mut Choices::default())
}

#[derive(Default)]
pub struct Choices {
    /// The choices between places inside buffers.
    places: FxHashSet<ExprId>,
    copies: usize,
}

impl Choices {
    /// The condition and the alternatives, if `expr` chooses between resources, or between places if `among_places`.
    fn choice(&self, module: &Module, expr: ExprId, among_places: bool) -> Option<(ExprId, [ExprId; 2])> {
        let ExprKind::Select(condition, accept, reject) = module[expr].kind else { return None };
        let ty = module.types.innermost_type(module.ty(expr));
        let is_choice = is_resource(module, ty)
            || matches!(ty, Type::Struct(id) if module[id].is_block())
            || among_places && self.places.contains(&expr);
        is_choice.then_some((condition, [accept, reject]))
    }

    /// `expr` once for each side of the first choice among its operands.
    fn divide(&mut self, module: &mut Module, expr: ExprId) -> Result<Option<(ExprId, [ExprId; 2])>> {
        use ExprKind::*;
        let kind = module[expr].kind;
        if !matches!(kind, Member(..) | Index(..) | Swizzle(..) | Length(_) | Call(..) | Intrinsic(..) | Texture(..)) {
            return Ok(None);
        }
        let mut operands = module.operands_of(kind);
        let takes_place =
            |at| module[expr].has_effects() || at == 0 && !matches!(kind, Call(..) | Intrinsic(..) | Texture(..));
        let found =
            operands.iter().enumerate().find_map(|(at, &it)| Some((at, self.choice(module, it, takes_place(at))?)));
        let Some((at, (condition, sides))) = found else { return Ok(None) };
        self.copies += 1;
        if self.copies > MOST_COPIES {
            bail!(module[expr].span, "this may use more combinations of resources than can be written out");
        }
        let copies = sides.map(|side| {
            operands[at] = side;
            module.rebuild_with(expr, &operands)
        });
        Ok(Some((condition, copies)))
    }

    fn lift(&mut self, module: &mut Module, expr: ExprId) -> Result<ExprId> {
        let Some((condition, [accept, reject])) = self.divide(module, expr)? else { return Ok(expr) };
        let (accept, reject) = (self.lift(module, accept)?, self.lift(module, reject)?);
        let choice = module.select(condition, accept, reject);
        if let ExprKind::Member(..)
        | ExprKind::Index(..)
        | ExprKind::Swizzle(..)
        | ExprKind::Intrinsic(Op::BytesAt, _) = module[expr].kind
        {
            self.places.insert(choice);
        }
        Ok(choice)
    }

    /// Emits a call with effects, and stores its value in `result`.
    fn branch_call(&mut self, editor: &mut Editor<'_>, call: ExprId, result: Option<ExprId>) -> Result<()> {
        match (self.divide(editor, call)?, result) {
            (Some((condition, sides)), _) => {
                branch(editor, condition, sides, |editor, call| self.branch_call(editor, call, result))?
            }
            (None, Some(result)) => {
                let value = editor.capture(call);
                editor.emit(StmtKind::assign(result, value));
            }
            (None, None) => editor.emit(StmtKind::Evaluate(call)),
        }
        Ok(())
    }

    fn branch_store(&self, editor: &mut Editor<'_>, target: ExprId, value: ExprId) -> Result<()> {
        let Some((condition, sides)) = self.choice(editor, target, true) else {
            editor.emit(StmtKind::assign(target, value));
            return Ok(());
        };
        branch(editor, condition, sides, |editor, target| self.branch_store(editor, target, value))
    }
}

fn branch(
    editor: &mut Editor<'_>,
    condition: ExprId,
    [accept, reject]: [ExprId; 2],
    mut side: impl FnMut(&mut Editor<'_>, ExprId) -> Result<()>,
) -> Result<()> {
    let (body, otherwise) =
        (editor.nested(|editor| side(editor, accept))?, editor.nested(|editor| side(editor, reject))?);
    editor.emit(StmtKind::branch(condition, body, otherwise));
    Ok(())
}

impl Rewrite for Choices {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        if editor[expr].has_effects() { Ok(expr) } else { self.lift(editor, expr) }
    }

    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        match statement.kind {
            StmtKind::Evaluate(call) => return self.branch_call(editor, call, None),
            StmtKind::Assign { target, value, .. } if self.places.contains(&target) => {
                let value = editor.bind(value);
                return self.branch_store(editor, target, value);
            }
            StmtKind::Declare(id) => {
                if let Some(call) = editor[id].initializer.filter(|&call| editor[call].has_effects())
                    && self.divide(editor, call)?.is_some()
                {
                    let ty = editor.ty(call);
                    let result = editor.local("result", ty);
                    self.branch_call(editor, call, Some(result))?;
                    editor[id].initializer = Some(result);
                }
            }
            _ => {}
        }
        editor.push(statement);
        Ok(())
    }
}
