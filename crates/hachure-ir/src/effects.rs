//! What code may change, and whether that matters to an expression.

use crate::{
    ExprId, ExprKind, FunctionId, Module, Stmt, StmtKind, Storage, TextureOp, VariableId, for_each_statement,
    intrinsic::Traits,
};

bitflags::bitflags! {
    /// What a call of a function may do beside returning a value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// It has parameters that are copied out.
        const ARGUMENTS = 1 << 0;
        /// It writes globals, buffers or images, or does something else that can be seen: a discard, a barrier.
        const GLOBALS = 1 << 1;
    }
}

/// What some statements may write to.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    /// The locals and parameters, perhaps more than once.
    pub locals: smallvec::SmallVec<[VariableId; 4]>,
    /// Whether anything outside the function is affected.
    pub globals: bool,
}

impl Writes {
    /// What `block` may write to. Declaring a variable doesn't count.
    pub fn of(module: &Module, block: &[Stmt]) -> Self {
        let mut writes = Self::default();
        for_each_statement(block, &mut |statement| {
            match statement.kind {
                StmtKind::Assign { target, .. } => writes.add_place(module, target),
                StmtKind::Discard => writes.globals = true,
                _ => {}
            }
            module.for_each_root(&statement.kind, |root| writes.add_call(module, root));
        });
        writes
    }

    /// Adds the variable that `place` is part of.
    pub fn add_place(&mut self, module: &Module, place: ExprId) {
        let local = module.root_variable(place).filter(|&id| module[id].storage.is_in_function());
        self.locals.extend(local);
        self.globals = self.globals || local.is_none() || passes_resource(module, place);
    }

    /// Adds what `expr` writes to, if it is a call with effects.
    #[inline]
    pub fn add_call(&mut self, module: &Module, expr: ExprId) {
        if module[expr].has_effects() {
            module.for_each_written_argument(expr, |place| self.add_place(module, place));
            self.globals |= match module[expr].kind {
                ExprKind::Call(function, _) => module[function].effects.contains(Effects::GLOBALS),
                ExprKind::Intrinsic(op, _) => !op.is(Traits::ONLY_ARGUMENTS),
                _ => true,
            };
        }
    }

    /// Whether `expr` may have another value after these writes than before.
    pub fn affect(&self, module: &Module, expr: ExprId) -> bool {
        /// Taking more locals than this for all of them keeps a long list of operands from costing quadratic time.
        const MOST_SEARCHED: usize = 64;
        module.any(expr, &mut |part| match module[part].kind {
            ExprKind::Variable(id) if module[id].storage.is_in_function() => {
                self.locals.len() > MOST_SEARCHED || self.locals.contains(&id)
            }
            ExprKind::Variable(id) => self.globals && !module[id].storage.is_unchanging(),
            ExprKind::Member(..) => self.globals && module.root_variable(part).is_none(),
            ExprKind::Call(..) | ExprKind::Native(..) | ExprKind::Texture(TextureOp::Load, ..) => self.globals,
            ExprKind::Intrinsic(op, _) => self.globals && op.is(Traits::READS_STATE),
            _ => false,
        })
    }
}

/// Whether `place` is a resource, or lies in one. A local may hold a buffer that the whole shader sees.
fn passes_resource(module: &Module, place: ExprId) -> bool {
    module.is_handle(module.types.innermost_type(module.ty(place)))
        || match module[place].kind {
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
                passes_resource(module, base)
            }
            ExprKind::Variable(_) => false,
            _ => true,
        }
}

impl Module {
    /// Calls `visit` on each argument that the call `expr` may write to.
    pub fn for_each_written_argument(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        match self[expr].kind {
            ExprKind::Call(function, arguments) => {
                // From the back, since a subroutine call has one argument more than parameters.
                let parameters = &self[function].parameters;
                let arguments = &self[arguments][arguments.len().saturating_sub(parameters.len())..];
                let written =
                    parameters.iter().zip(arguments).filter(|&(&parameter, _)| self[parameter].is_copied_out());
                written.for_each(|(_, &argument)| visit(argument));
            }
            ExprKind::Intrinsic(op, arguments) => {
                self[arguments]
                    .iter()
                    .enumerate()
                    .filter(|&(at, _)| op.writes(at))
                    .for_each(|(_, &argument)| visit(argument));
            }
            ExprKind::Texture(..) => {
                self.texture_call(expr).and_then(|call| call.sparse_texel).into_iter().for_each(visit)
            }
            ExprKind::Native(_, _, arguments) if self[expr].has_effects() => {
                let may_change =
                    |id: VariableId| !self[id].storage.is_unchanging() && self[id].storage != Storage::Buffer;
                self[arguments]
                    .iter()
                    .copied()
                    .filter(|&it| self.root_variable(it).is_some_and(may_change))
                    .for_each(visit);
            }
            _ => {}
        }
    }

    /// Works out [`Function::effects`](crate::Function::effects) from the function's parameters and body.
    pub fn summarize_effects(&mut self, id: FunctionId) {
        let function = &self[id];
        let mut effects = Effects::empty();
        effects.set(Effects::ARGUMENTS, function.parameters.iter().any(|&parameter| self[parameter].is_copied_out()));
        effects.set(Effects::GLOBALS, Writes::of(self, &function.body).globals);
        self[id].effects = effects;
    }
}
