//! Reading code without changing it.

use crate::{
    ArraySize, ExprId, ExprKind, FunctionId, FunctionKind, Module, Op, Stmt, StmtKind, Type, TypeId, VariableId,
};

/// A few expressions, on the stack.
pub type Exprs = smallvec::SmallVec<[ExprId; 8]>;

/// Calls `visit` on every statement in `block`, each before those inside it.
pub fn for_each_statement<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        statement.kind.for_each_block(|inner| for_each_statement(inner, visit));
    }
}

/// What the entry point uses, directly or through calls and initializers.
#[derive(Clone, Debug)]
pub struct Reached {
    functions: Vec<bool>,
    variables: Vec<bool>,
}

impl Reached {
    /// Whether the function may run.
    pub fn function(&self, id: FunctionId) -> bool {
        self.functions.get(id.index()) == Some(&true)
    }

    /// Whether code that may run names the variable.
    pub fn variable(&self, id: VariableId) -> bool {
        self.variables.get(id.index()) == Some(&true)
    }
}

impl Module {
    /// Calls `visit` on each direct operand of an expression, from left to right.
    #[inline(always)]
    pub fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match kind {
            Literal(_) | Zero | String(_) | Variable(_) => {}
            Member(a, _)
            | Swizzle(a, _)
            | Unary(_, a)
            | Convert(a)
            | Splat(a)
            | Diagonal(a)
            | Resize(a)
            | Length(a) => visit(a),
            Index(a, b) | Binary(_, a, b) => [a, b].into_iter().for_each(visit),
            Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Construct(list) | Call(_, list) | Intrinsic(_, list) | Texture(_, _, list) | Native(_, _, list) => {
                self[list].iter().copied().for_each(visit);
            }
        }
    }

    /// A copy of the direct operands of an expression, to hold while the module changes.
    #[inline]
    pub fn operands_of(&self, kind: ExprKind) -> Exprs {
        let mut operands = Exprs::new();
        self.for_each_operand(kind, |operand| operands.push(operand));
        operands
    }

    /// Calls `visit` on `expr` and everything inside it, each before its operands.
    pub fn walk(&self, expr: ExprId, visit: &mut impl FnMut(ExprId)) {
        visit(expr);
        self.for_each_operand(self[expr].kind, |operand| self.walk(operand, visit));
    }

    /// Whether `test` holds for `expr` or anything inside it.
    pub fn any(&self, expr: ExprId, test: &mut impl FnMut(ExprId) -> bool) -> bool {
        let mut found = test(expr);
        self.for_each_operand(self[expr].kind, |operand| found = found || self.any(operand, test));
        found
    }

    /// Calls `visit` on the expressions that a statement holds itself, and not on those of the statements inside it.
    #[inline]
    pub fn for_each_root(&self, statement: &StmtKind, mut visit: impl FnMut(ExprId)) {
        match *statement {
            StmtKind::Declare(id) => self[id].written_length.into_iter().chain(self[id].initializer).for_each(visit),
            StmtKind::Assign { target, value, .. } => [target, value].into_iter().for_each(visit),
            StmtKind::Evaluate(expr) | StmtKind::Return(Some(expr)) => visit(expr),
            StmtKind::If { ref arms, .. } => arms.iter().map(|arm| arm.condition).for_each(visit),
            StmtKind::Switch { selector, ref cases, .. } => {
                visit(selector);
                cases.iter().filter_map(|case| case.label).for_each(visit);
            }
            StmtKind::Loop(ref it) => it.condition.into_iter().for_each(visit),
            _ => {}
        }
    }

    /// Calls `visit` on every expression in `block`, operands included.
    pub fn walk_block(&self, block: &[Stmt], visit: &mut impl FnMut(ExprId)) {
        for_each_statement(block, &mut |statement| self.for_each_root(&statement.kind, |root| self.walk(root, visit)));
    }

    /// The variable that `place` is part of. There is none behind a buffer reference, or if it is no place.
    pub fn root_variable(&self, mut place: ExprId) -> Option<VariableId> {
        loop {
            place = match self[place].kind {
                ExprKind::Variable(id) => return Some(id),
                ExprKind::Member(base, _) if matches!(self.types.get(self.ty(base)), Type::BufferReference(_)) => {
                    return None;
                }
                ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
                ExprKind::Intrinsic(Op::BytesAt | Op::NonUniform, arguments) => self[arguments][0],
                _ => return None,
            };
        }
    }

    /// Whether `expr` is so cheap and short that repeating it beats naming it: a literal, or a plain path to a variable.
    pub fn is_simple(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) => true,
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => self.is_simple(base),
            ExprKind::Index(base, index) => self.is_simple(base) && self[index].depth == 0,
            _ => false,
        }
    }

    /// Whether two expressions are the same in structure, and so in value.
    pub fn same(&self, left: ExprId, right: ExprId) -> bool {
        use ExprKind::*;
        if left == right {
            return true;
        }
        let same_node = match (self[left].kind, self[right].kind) {
            (Member(_, a), Member(_, b)) => a == b,
            (Swizzle(_, a), Swizzle(_, b)) => a.components() == b.components(),
            (Unary(a, _), Unary(b, _)) => a == b,
            (Binary(a, ..), Binary(b, ..)) => a == b,
            (Call(a, _), Call(b, _)) => a == b,
            (Intrinsic(a, _), Intrinsic(b, _)) => a == b,
            (Texture(a, of_a, _), Texture(b, of_b, _)) => (a, of_a) == (b, of_b),
            (Native(form_a, a, _), Native(form_b, b, _)) => (form_a, a) == (form_b, b),
            (a @ (Literal(_) | String(_) | Variable(_)), b) => a == b,
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        };
        same_node && self.ty(left) == self.ty(right) && {
            let (left, right) = (self.operands_of(self[left].kind), self.operands_of(self[right].kind));
            left.len() == right.len() && left.iter().zip(&right).all(|(&a, &b)| self.same(a, b))
        }
    }

    /// Finds what the entry point uses.
    pub fn reached(&self) -> Reached {
        enum Work {
            Function(FunctionId),
            Expr(ExprId),
        }
        let mut reached =
            Reached { functions: vec![false; self.functions.len()], variables: vec![false; self.variables.len()] };
        let mut pending: Vec<Work> =
            self.entry.into_iter().chain(self.modes.patch_function).map(Work::Function).collect();
        let lengths = |ty: TypeId| {
            self.types.dimensions(ty).filter_map(|size| match size {
                ArraySize::Specialized { length, .. } => Some(length),
                _ => None,
            })
        };
        while let Some(work) = pending.pop() {
            if let Work::Function(id) = work {
                if std::mem::replace(&mut reached.functions[id.index()], true) {
                    continue;
                }
                if self[id].kind == FunctionKind::SubroutineType {
                    let implements =
                        |kind: &_| matches!(kind, FunctionKind::Subroutine { types, .. } if types.contains(&id));
                    pending
                        .extend(self.definitions().filter(|&other| implements(&self[other].kind)).map(Work::Function));
                }
            }
            let mut note = |expr: ExprId| match self[expr].kind {
                ExprKind::Call(id, _) if !reached.functions[id.index()] => pending.push(Work::Function(id)),
                ExprKind::Variable(id) if !std::mem::replace(&mut reached.variables[id.index()], true) => {
                    let variable = &self[id];
                    if !variable.storage.is_in_function() {
                        pending.extend(variable.initializer.into_iter().chain(variable.written_length).map(Work::Expr));
                    }
                    pending.extend(lengths(variable.ty).map(Work::Expr));
                }
                _ => {}
            };
            match work {
                Work::Function(id) => self.walk_block(&self[id].body, &mut note),
                Work::Expr(expr) => self.walk(expr, &mut note),
            }
        }
        reached
    }
}
