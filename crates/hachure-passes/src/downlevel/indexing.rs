//! WebGL 1 indexes only by constants and the indices of loops, so any other index is searched for by a loop.
//!
//! A vertex shader's uniforms are exempt.

use hachure_ir::{
    BinaryOp, Editor, ExprId, ExprKind, Module, Rewrite, Scalar, Stage, Stmt, StmtKind, Storage, VariableId,
};
use hachure_source::Result;

use crate::{Lowering, scan, statements::Counter};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.target.is_glsl_before(0, 300) || !has_dynamic_index(lowering.module) {
        return Ok(());
    }
    lowering.module.rewrite(&mut Search { indices: Vec::new() })
}

/// Whether anything may be indexed by what isn't constant.
pub(super) fn has_dynamic_index(module: &Module) -> bool {
    scan::any_expression(
        module,
        |expr| matches!(module[expr].kind, ExprKind::Index(_, index) if !module[index].is_constant()),
    )
}

/// The first step along the path `place` that indexes, and for whose array and index `test` holds.
pub(super) fn find_step(module: &Module, place: ExprId, test: &impl Fn(ExprId, ExprId) -> bool) -> Option<Step> {
    match module[place].kind {
        ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => find_step(module, base, test),
        ExprKind::Index(base, index) => {
            find_step(module, base, test).or_else(|| test(base, index).then_some(Step { node: place, base, index }))
        }
        _ => None,
    }
}

/// An `Index` expression inside another.
#[derive(Clone, Copy)]
pub(super) struct Step {
    node: ExprId,
    pub base: ExprId,
    pub index: ExprId,
}

impl Step {
    /// `outer` with `index` for this step's.
    pub fn replace(self, editor: &mut Editor<'_>, outer: ExprId, index: ExprId) -> Result<ExprId> {
        editor.visit(&mut Self { index, ..self }, outer)
    }
}

impl Rewrite for Step {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        Ok((expr == self.node).then(|| editor.index(self.base, self.index)))
    }
}

/// `place` with its indices in temporaries, so that it is the same place after a call as before.
pub(super) fn fix_indices(editor: &mut Editor<'_>, mut place: ExprId) -> Result<ExprId> {
    let mut fixed = Vec::new();
    while let Some(step) = find_step(editor, place, &|_, index| !editor[index].is_constant() && !fixed.contains(&index))
    {
        let index = editor.capture(step.index);
        fixed.push(index);
        place = step.replace(editor, place, index)?;
    }
    Ok(place)
}

/// Lets `change` replace the call with effects that `statement` makes, if any. Returns what is to come after it.
pub(super) fn change_call(
    editor: &mut Editor<'_>,
    statement: &mut Stmt,
    change: impl FnOnce(&mut Editor<'_>, &mut ExprId) -> Result<Vec<StmtKind>>,
) -> Result<Vec<StmtKind>> {
    match &mut statement.kind {
        StmtKind::Evaluate(call) => change(editor, call),
        &mut StmtKind::Declare(id) => {
            let Some(mut call) = editor[id].initializer.filter(|&it| editor[it].has_effects()) else {
                return Ok(Vec::new());
            };
            let after = change(editor, &mut call)?;
            editor[id].initializer = Some(call);
            Ok(after)
        }
        _ => Ok(Vec::new()),
    }
}

struct Search {
    /// The indices of the loops so far.
    indices: Vec<VariableId>,
}

impl Search {
    fn is_forbidden(&self, module: &Module, base: ExprId, index: ExprId) -> bool {
        let varies = |expr: ExprId| match module[expr].kind {
            ExprKind::Variable(id) => module[id].storage != Storage::Constant && !self.indices.contains(&id),
            kind => matches!(kind, ExprKind::Call(..) | ExprKind::Texture(..)),
        };
        let is_uniform = || module.root_variable(base).is_some_and(|id| module[id].storage == Storage::Uniform);
        module.any(index, &mut { varies })
            && !(module.stage == Stage::Vertex && is_uniform())
            && !module.is_opaque(module.ty(base))
    }

    fn forbidden_step(&self, module: &Module, place: ExprId) -> Option<Step> {
        find_step(module, place, &|base, index| self.is_forbidden(module, base, index))
    }

    /// Emits a loop that runs what `assign` makes of `path`, with the loop's index at `step`, when the two are equal.
    fn search(
        &mut self,
        editor: &mut Editor<'_>,
        path: ExprId,
        step: Step,
        assign: impl FnOnce(ExprId) -> StmtKind,
    ) -> Result<()> {
        let wanted = editor.visit(self, step.index)?;
        let wanted = editor.convert(wanted, Scalar::I32);
        let is_variable = matches!(editor[wanted].kind, ExprKind::Variable(_));
        let wanted = if is_variable { wanted } else { editor.capture(wanted) };
        let (count, counter @ Counter { index, .. }) = (editor.part_count(editor.ty(step.base)), Counter::new(editor));
        self.indices.extend(editor.root_variable(index));
        let path = step.replace(editor, path, index)?;
        let found = editor.nested(|editor| editor.visit_statement(self, editor.statement(assign(path))))?;
        self.indices.pop();
        let is_wanted = editor.binary(BinaryOp::Equal, index, wanted);
        let body = vec![editor.statement(StmtKind::branch(is_wanted, found, Vec::new()))];
        let search = counter.repeat(editor, count, body);
        editor.push(search);
        Ok(())
    }

    /// Has a call write to temporaries for those of its arguments that need a search. Returns the stores for after it.
    fn divert_outputs(&mut self, editor: &mut Editor<'_>, call: &mut ExprId) -> Result<Vec<StmtKind>> {
        let (mut places, mut stores) = (Vec::new(), Vec::new());
        editor.for_each_written_argument(*call, |place| places.push(place));
        places.retain(|&place| self.forbidden_step(editor, place).is_some());
        let ExprKind::Call(function, list) = editor[*call].kind else { return Ok(stores) };
        let mut arguments = editor.arguments(list);
        for argument in arguments.iter_mut().filter(|argument| places.contains(argument)) {
            let fixed = editor.nested(|editor| fix_indices(editor, *argument).map(|place| *argument = place))?;
            fixed.into_iter().try_for_each(|statement| editor.visit_statement(self, statement))?;
            let place = *argument;
            *argument = editor.visit(self, place)?;
            stores.push(StmtKind::assign(place, *argument));
        }
        *call = editor.call(function, &arguments);
        Ok(stores)
    }
}

impl Rewrite for Search {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let Some(step) = self.forbidden_step(editor, expr).filter(|_| editor.function.is_some()) else {
            return Ok(None);
        };
        let ty = editor.ty(expr);
        let element = editor.local("element", ty);
        if let Some(id) = editor.root_variable(element) {
            editor[id].qualifiers.precision = editor[expr].precision;
        }
        self.search(editor, expr, step, |path| StmtKind::assign(element, path))?;
        Ok(Some(element))
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<Option<Stmt>> {
        match &statement.kind {
            StmtKind::Loop(it) => {
                if let [Stmt { kind: StmtKind::Declare(index), .. }] = it.init[..] {
                    self.indices.push(index);
                }
            }
            &StmtKind::Assign { target, value, .. } => {
                if let Some(step) = self.forbidden_step(editor, target) {
                    let value = editor.visit(self, value)?;
                    let value = editor.bind(value);
                    self.search(editor, target, step, |path| StmtKind::assign(path, value))?;
                    return Ok(None);
                }
            }
            _ => {}
        }
        let stores = change_call(editor, &mut statement, |editor, call| self.divert_outputs(editor, call))?;
        if stores.is_empty() {
            return Ok(Some(statement));
        }
        editor.visit_statement(self, statement)?;
        stores.into_iter().try_for_each(|store| editor.visit_statement(self, editor.statement(store)))?;
        Ok(None)
    }

    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        if matches!(statement.kind, StmtKind::Loop(_)) {
            self.indices.pop();
        }
        editor.push(statement);
        Ok(())
    }
}
