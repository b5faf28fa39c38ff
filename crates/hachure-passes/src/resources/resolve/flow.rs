//! Follows assignments of resources through branches and loops.

use std::mem;

use hachure_ir::{Editor, ExprId, ExprKind, Exprs, Module, Stmt, StmtKind, Storage, VariableId, always_jumps};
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

fn merge_into(module: &mut Module, all: &mut Option<Held>, held: &Held) {
    match all {
        Some(all) => merge(module, all, held),
        None => *all = Some(held.clone()),
    }
}

impl Resolver {
    /// Keeps the present values of the indices in `handles`, in new variables that are `Local` or `Private`.
    pub(super) fn settle(&mut self, editor: &mut Editor<'_>, handles: &[ExprId], storage: Storage) -> Exprs {
        let mut statements = Vec::new();
        let mut keep = |module: &mut Module, index: ExprId| {
            let name = module.symbols.intern("index");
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
                    let mut handles = self.settle(editor, &value.handles, Storage::Private);
                    for (handle, &earlier) in handles.iter_mut().zip(&self.frame.result) {
                        *handle = handle::merge(editor, *handle, earlier);
                    }
                    (self.frame.result, *result) = (handles, value.data);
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
                let (before, mut after) = (self.frame.held.clone(), None);
                for body in arms.iter_mut().map(|arm| &mut arm.body).chain([otherwise]) {
                    editor.visit_block(self, body)?;
                    let held = mem::replace(&mut self.frame.held, before.clone());
                    if !always_jumps(body) {
                        merge_into(editor, &mut after, &held);
                    }
                }
                self.frame.held = after.unwrap_or(before);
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

    pub(super) fn leave_function(&mut self, module: &mut Module) {
        merge_into(module, &mut self.frame.returned, &self.frame.held);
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
