//! Follows assignments of resources through branches and loops.

use std::mem;

use hachure_ir::{
    Block, Editor, ExprId, ExprKind, Exprs, Module, Stmt, StmtKind, Storage, TypeId, VariableId, always_jumps,
};
use hachure_source::Result;
use rustc_hash::FxHashMap;

use super::{Resolver, handle};

/// The handles that each variable has at one point of a function.
pub type Held = FxHashMap<VariableId, Exprs>;

/// Makes `held` true of a path along which `other` was held as well.
fn merge(module: &mut Module, held: &mut Held, other: &Held) {
    for (id, handles) in held {
        for (handle, &other) in handles.iter_mut().zip(other.get(id).into_iter().flatten()) {
            *handle = handle::merge(module, *handle, other);
        }
    }
}

impl Resolver {
    /// Keeps the present values of the indices in `handles`, in new variables that are `Local` or `Private`.
    pub(super) fn settle(&mut self, editor: &mut Editor<'_>, handles: &[ExprId], storage: Storage) -> Exprs {
        let mut statements = Vec::new();
        let mut keep = |module: &mut Module, index: ExprId| {
            let name = module.symbols.intern(if module.ty(index) == TypeId::BOOL { "choice" } else { "index" });
            let id = module.generate(name, module.ty(index), storage);
            let variable = module.variable(id);
            if storage == Storage::Local {
                module[id].initializer = Some(index);
                statements.push(StmtKind::Declare(id));
            } else {
                self.index_globals.push(id);
                statements.push(StmtKind::assign(variable, index));
            }
            variable
        };
        let handles = handles.iter().map(|&handle| handle::map_indices(editor, handle, &mut keep)).collect();
        statements.into_iter().for_each(|statement| editor.emit(statement));
        handles
    }

    /// Records that `place`, as the source has it, now holds `handles`.
    pub(super) fn assign(&mut self, editor: &mut Editor<'_>, place: ExprId, handles: Exprs) -> Result<()> {
        let (base, mut whole) = match editor[place].kind {
            ExprKind::Variable(id) if !self.globals.contains_key(&id) => {
                self.frame.held.insert(self.own(id), handles);
                return Ok(());
            }
            ExprKind::Member(base, _) | ExprKind::Index(base, _) => (base, self.value(editor, base)?.handles),
            _ => return Err(handle::undecided(editor)),
        };
        editor.span = editor[place].span;
        let changed = match editor[place].kind {
            ExprKind::Member(_, index) => self
                .anatomy
                .part(editor, editor.ty(base), index)
                .map(|part| whole[part.leaves].copy_from_slice(&handles)),
            ExprKind::Index(_, index) if editor[index].is_constant() => {
                whole.iter_mut().zip(handles).try_for_each(|(array, element)| {
                    let mut elements = handle::elements(editor, *array)?;
                    *elements.get_mut(editor.evaluate_integer(index)? as usize)? = element;
                    let ty = editor.ty(*array);
                    *array = editor.construct(ty, &elements);
                    Some(())
                })
            }
            _ => None,
        };
        changed.ok_or_else(|| handle::undecided(editor))?;
        self.assign(editor, base, whole)
    }

    /// Follows a statement that sends control elsewhere. Returns whether that has rewritten all of it.
    pub(super) fn control_flow(&mut self, editor: &mut Editor<'_>, statement: &mut Stmt) -> Result<bool> {
        match &mut statement.kind {
            StmtKind::Return(result) => {
                if let Some(expr) = *result {
                    let value = self.value(editor, expr)?;
                    let handles = self.settle(editor, &value.handles, Storage::Private);
                    if let Some(path) = self.frame.return_path {
                        let number = editor.int(self.frame.results.len() as i32);
                        editor.emit(StmtKind::assign(path, number));
                    }
                    self.frame.results.extend((!handles.is_empty()).then_some(handles));
                    *result = value.data;
                }
                self.leave_function(editor);
                return Ok(true);
            }
            StmtKind::Loop(_) => self.frame.loops.push((self.frame.held.clone(), self.frame.jumps.len())),
            _ if self.frame.held.is_empty() => {}
            StmtKind::Break | StmtKind::Continue => self.frame.jumps.push(self.frame.held.clone()),
            StmtKind::If { arms, otherwise, .. } => {
                for arm in arms.iter_mut() {
                    arm.condition = editor.visit(self, arm.condition)?;
                }
                let (before, mut ends) = (self.frame.held.clone(), Vec::new());
                let mut is_settled = false;
                for (condition, body) in
                    arms.iter_mut().map(|arm| (Some(arm.condition), &mut arm.body)).chain([(None, otherwise)])
                {
                    let known = condition.and_then(|condition| handle::known(editor, condition));
                    let may_run = !is_settled && known != Some(false);
                    is_settled |= known == Some(true);
                    editor.visit_block(self, body)?;
                    let held = mem::replace(&mut self.frame.held, before.clone());
                    if may_run && !always_jumps(body) {
                        ends.push((body, held));
                    }
                }
                self.join(editor, ends);
                return Ok(true);
            }
            StmtKind::Switch { selector, cases, .. } => {
                *selector = editor.visit(self, *selector)?;
                let (before, first_jump) = (self.frame.held.clone(), self.frame.jumps.len());
                for case in cases {
                    case.label = case.label.map(|label| editor.visit(self, label)).transpose()?;
                    editor.visit_block(self, &mut case.body)?;
                    if always_jumps(&case.body) {
                        self.frame.held.extend(before.clone());
                    } else {
                        merge(editor, &mut self.frame.held, &before);
                    }
                }
                // The jumps stay on the list, since some may continue a loop.
                for jump in &self.frame.jumps[first_jump..] {
                    merge(editor, &mut self.frame.held, jump);
                }
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    /// A new global that records which of several paths was taken.
    pub(super) fn path_variable(&mut self, module: &mut Module) -> ExprId {
        let name = module.symbols.intern("path");
        let id = module.generate(name, TypeId::INT, Storage::Private);
        self.index_globals.push(id);
        module.variable(id)
    }

    /// Continues after the branches that can end, each with what it held. If they differ, each records that it ran.
    fn join(&mut self, module: &mut Module, ends: Vec<(&mut Block, Held)>) {
        let (mut held, mut path) = (mem::take(&mut self.frame.held), None);
        for (id, handles) in &mut held {
            for (at, handle) in handles.iter_mut().enumerate() {
                let sides: Exprs = ends.iter().map(|(_, held)| held[id][at]).collect();
                let Some(merged) = sides.iter().copied().reduce(|a, b| handle::merge(module, a, b)) else { continue };
                *handle = merged;
                if sides.iter().any(|&side| !handle::is_kept(module, side, merged)) {
                    let path = *path.get_or_insert_with(|| self.path_variable(module));
                    *handle = handle::pick(module, path, &sides).unwrap_or(merged);
                }
            }
        }
        self.frame.held = held;
        let Some(path) = path else { return };
        for (number, (body, _)) in ends.into_iter().enumerate() {
            let number = module.int(number as i32);
            body.push(module.statement(StmtKind::assign(path, number)));
        }
    }

    pub(super) fn leave_function(&mut self, module: &mut Module) {
        match &mut self.frame.returned {
            Some(returned) => merge(module, returned, &self.frame.held),
            None => self.frame.returned = Some(self.frame.held.clone()),
        }
    }

    /// The body was rewritten for what was held before the loop, so no later round may start with anything else.
    pub(super) fn leave_loop(&mut self, module: &mut Module) -> Result<()> {
        let Some((before, first_jump)) = self.frame.loops.pop() else { return Ok(()) };
        for jump in self.frame.jumps.drain(first_jump..) {
            merge(module, &mut self.frame.held, &jump);
        }
        let is_steady = before.iter().all(|(id, handles)| {
            let after = self.frame.held.get(id).into_iter().flatten();
            handles.iter().zip(after).all(|(&before, &after)| handle::is_kept(module, before, after))
        });
        if is_steady { Ok(()) } else { Err(handle::undecided(module)) }
    }
}
