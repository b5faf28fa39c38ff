//! Puts generated temporaries back where they are used, wherever the language then evaluates things in the same order.

use std::mem::take;

use hachure_ir::{
    AssignStyle, BinaryOp, Block, Expr, ExprFlags, ExprId, ExprKind, Flags, Module, Op, Stmt, StmtKind, Storage,
    TextureOp, UnaryOp, VariableId, Writes, for_each_statement, intrinsic::Traits,
};

use super::Language;

/// The most temporaries that go back into one statement, which keeps the work linear and the line readable.
const MOST_IN_A_STATEMENT: usize = 16;

pub(super) fn run(module: &mut Module, language: Language) {
    if !module.variables.iter().any(|(_, it)| it.storage == Storage::Local && it.is(Flags::GENERATED)) {
        return;
    }
    let mut inliner = Inliner { uses: vec![0; module.variables.len()], module, language };
    for id in inliner.module.functions.ids() {
        let Inliner { module, uses, .. } = &mut inliner;
        let mut has_temporaries = false;
        for_each_statement(&module[id].body, &mut |statement| {
            has_temporaries |= matches!(statement.kind, StmtKind::Declare(local) if module[local].is(Flags::GENERATED));
        });
        if has_temporaries {
            module.walk_block(&module[id].body, &mut |expr| {
                if let ExprKind::Variable(variable) = module[expr].kind {
                    uses[variable.index()] += 1;
                }
            });
            let mut body = take(&mut module[id].body);
            inliner.block(&mut body);
            inliner.module[id].body = body;
        }
    }
}

struct Inliner<'m> {
    module: &'m mut Module,
    language: Language,
    /// How often each variable is named.
    uses: Vec<u32>,
}

/// A temporary on its way to its use.
struct Move {
    temporary: VariableId,
    value: ExprId,
    /// What evaluating `value` changes, if it holds any call with effects.
    writes: Option<Writes>,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        let statements = std::mem::replace(block, Vec::with_capacity(block.len()));
        for mut statement in statements {
            self.nested_blocks(&mut statement);
            if self.restore_operator(block, &statement.kind) {
                let Some(declaration) = block.pop() else { continue };
                statement = declaration;
            }
            let mut increments = Block::new();
            for _ in 0..MOST_IN_A_STATEMENT {
                if !self.absorb(block, &mut statement.kind)
                    && !self.postpone(block, &mut statement.kind, &mut increments)
                {
                    break;
                }
            }
            if let StmtKind::Declare(id) = statement.kind
                && self.is_temporary(id, 0)
            {
                // Only a call can stand alone; anything else around one stays as it is.
                match self.module[id].initializer {
                    Some(value) if self.module[value].has_effects() => statement.kind = StmtKind::Evaluate(value),
                    Some(value) if self.writes(value).is_some() => {}
                    _ if increments.is_empty() => continue,
                    _ => {}
                }
            }
            block.push(statement);
            block.extend(increments.into_iter().rev());
        }
    }

    fn nested_blocks(&mut self, statement: &mut Stmt) {
        match &mut statement.kind {
            StmtKind::Loop(it) => {
                let condition = it.condition.map(|it| Stmt { kind: StmtKind::Evaluate(it), span: statement.span });
                it.test.extend(condition);
                [&mut it.init, &mut it.test, &mut it.body, &mut it.step].into_iter().for_each(|it| self.block(it));
                if it.condition.is_some()
                    && let Some(Stmt { kind: StmtKind::Evaluate(condition), .. }) = it.test.pop()
                {
                    it.condition = Some(condition);
                }
            }
            StmtKind::If { arms, otherwise, .. } => {
                arms.iter_mut().for_each(|arm| self.block(&mut arm.body));
                let had_temporaries = otherwise.len() > 1;
                self.block(otherwise);
                if had_temporaries
                    && let [Stmt { kind: StmtKind::If { arms: more, otherwise: last, hint: None }, .. }] =
                        otherwise.as_mut_slice()
                {
                    arms.append(more);
                    *otherwise = take(last);
                }
            }
            kind => kind.for_each_block_mut(|inner| self.block(inner)),
        }
    }

    /// Whether `id` is a plain generated local that is named `uses` times.
    fn is_temporary(&self, id: VariableId, uses: u32) -> bool {
        let variable = &self.module[id];
        variable.qualifiers.flags - Flags::IMMUTABLE == Flags::GENERATED
            && variable.storage == Storage::Local
            && self.uses[id.index()] == uses
    }

    /// Folds an `if` that only settles the temporary declared before it into `&&`, `||` or `?:`.
    ///
    /// HLSL 2018 evaluates all operands of these, so there the `if` stays.
    fn restore_operator(&mut self, before: &[Stmt], statement: &StmtKind) -> bool {
        let (Language::Glsl(_), Some(&StmtKind::Declare(id)), StmtKind::If { arms, otherwise, hint: None }) =
            (self.language, before.last().map(|it| &it.kind), statement)
        else {
            return false;
        };
        let module = &*self.module;
        let [arm] = arms.as_slice() else { return false };
        let is_it = |expr: ExprId| module[expr].kind == ExprKind::Variable(id);
        let assigned = |block: &[Stmt]| match *block {
            [Stmt { kind: StmtKind::Assign { target, value, .. }, .. }] if is_it(target) => {
                Some(value).filter(|&value| !self.names(value, id) && module[value].depth < Expr::MAX_DEPTH / 2)
            }
            _ => None,
        };
        if !module[id].is(Flags::GENERATED) || !module[id].ty.is_numeric() {
            return false;
        }
        let value = match (module[id].initializer, assigned(&arm.body), assigned(otherwise)) {
            (Some(left), Some(right), None) if otherwise.is_empty() && module[left].depth < Expr::MAX_DEPTH => {
                let op = match module[arm.condition].kind {
                    _ if is_it(arm.condition) => BinaryOp::And,
                    ExprKind::Unary(UnaryOp::Not, operand) if is_it(operand) => BinaryOp::Or,
                    _ => return false,
                };
                self.module.binary(op, left, right)
            }
            (None, Some(accept), Some(reject)) if !self.names(arm.condition, id) => {
                self.module.select(arm.condition, accept, reject)
            }
            _ => return false,
        };
        self.module[id].initializer = Some(value);
        self.uses[id.index()] -= 2;
        true
    }

    /// Moves the temporary that the last of `before` declares into `statement`.
    fn absorb(&mut self, before: &mut Block, statement: &mut StmtKind) -> bool {
        let Some(&StmtKind::Declare(temporary)) = before.last().map(|it| &it.kind) else { return false };
        let variable = &self.module[temporary];
        let Some(value) = variable.initializer.filter(|_| self.is_temporary(temporary, 1)) else { return false };
        // Structs and arrays get temporaries where the target has no expression for them.
        let is_expressible = variable.ty.is_numeric() || matches!(self.module[value].kind, ExprKind::Call(..));
        let moved = is_expressible
            && variable.qualifiers.precision <= self.module[value].precision
            && self.substitute(statement, &Move { temporary, value, writes: self.writes(value) });
        if moved {
            before.pop();
        }
        moved
    }

    /// Turns `old = i; i++; a[old] = x;` into `a[i] = x; i++;`.
    fn postpone(&mut self, before: &mut Block, statement: &mut StmtKind, increments: &mut Block) -> bool {
        let [.., Stmt { kind: StmtKind::Declare(temporary), .. }, Stmt { kind: ref increment, .. }] =
            *before.as_slice()
        else {
            return false;
        };
        let StmtKind::Assign { target, value: next, style: AssignStyle::Postfix } = *increment else { return false };
        let ExprKind::Variable(counter) = self.module[target].kind else { return false };
        let old = self.module[temporary].initializer;
        let mut is_independent = matches!(statement, StmtKind::Assign { .. } | StmtKind::Declare(_))
            && self.is_temporary(temporary, 1)
            && self.module[counter].storage.is_in_function()
            && old.is_some_and(|old| self.module.same(old, target))
            && matches!(self.module[next].kind, ExprKind::Binary(_, _, one) if self.module[one].is_constant());
        self.module.for_each_root(statement, |root| is_independent = is_independent && !self.names(root, counter));
        let moved = is_independent && self.substitute(statement, &Move { temporary, value: target, writes: None });
        if moved {
            increments.extend(before.pop());
            before.pop();
        }
        moved
    }

    /// Makes the move, if its use is among what `statement` evaluates first and once, and if that is safe.
    fn substitute(&mut self, statement: &mut StmtKind, it: &Move) -> bool {
        let mut initializer = None;
        let root = match statement {
            StmtKind::Declare(id) => match self.module[*id].initializer {
                Some(value) => initializer.insert(value),
                None => return false,
            },
            StmtKind::Assign { target, value, .. } if self.names(*target, it.temporary) => {
                if self.module.root_variable(*target) == Some(it.temporary) || !self.commutes(it, *value) {
                    return false;
                }
                target
            }
            StmtKind::Assign { target, value, .. } if self.address_commutes(it, *target) => value,
            StmtKind::Evaluate(root) | StmtKind::Return(Some(root)) | StmtKind::Switch { selector: root, .. } => root,
            StmtKind::If { arms, .. } => &mut arms[0].condition,
            _ => return false,
        };
        if self.module[*root].depth + self.module[it.value].depth >= Expr::MAX_DEPTH {
            return false;
        }
        let Some(replaced) = self.replace(*root, it) else { return false };
        *root = replaced;
        if let StmtKind::Declare(id) = *statement {
            self.module[id].initializer = initializer;
        }
        true
    }

    /// `expr` with the value in place of the temporary, unless it doesn't name that or the order would suffer.
    fn replace(&mut self, expr: ExprId, it: &Move) -> Option<ExprId> {
        let Expr { kind, ty, flags, span, .. } = self.module[expr];
        if kind == ExprKind::Variable(it.temporary) {
            return Some(it.value);
        }
        let mut operands = self.module.operands_of(kind);
        let at = operands.iter().position(|&operand| self.names(operand, it.temporary))?;
        let is_conditional = matches!(kind, ExprKind::Select(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..));
        let is_ordered = self.language != Language::Hlsl
            && (is_conditional || it.writes.is_some() && matches!(kind, ExprKind::Call(..) | ExprKind::Construct(_)));
        let mut is_written = false;
        self.module.for_each_written_argument(expr, |place| {
            is_written |= self.module.root_variable(place) == Some(it.temporary) || self.writes_to(it, place);
        });
        let needs_variable =
            matches!(kind, ExprKind::Length(_) | ExprKind::Native(..) | ExprKind::Intrinsic(Op::NonUniform, _))
                && !self.module.ty(it.value).is_numeric();
        if is_written || needs_variable || is_conditional && at > 0 && self.must_always_run(it) {
            return None;
        }
        let is_safe = operands[..at].iter().all(|&other| self.commutes(it, other))
            && (is_ordered || operands[at + 1..].iter().all(|&other| self.commutes(it, other)));
        operands[at] = is_safe.then(|| self.replace(operands[at], it))??;
        let kind = self.module.with_operands(kind, &operands);
        let kept = flags - (ExprFlags::CONSTANT | ExprFlags::SPECIALIZED);
        Some(self.module.at(span).add_spelled(kind, ty, kept))
    }

    fn names(&self, expr: ExprId, id: VariableId) -> bool {
        self.module.any(expr, &mut |part| self.module[part].kind == ExprKind::Variable(id))
    }

    /// What the calls anywhere in `expr` change, if any has effects.
    fn writes(&self, expr: ExprId) -> Option<Writes> {
        let mut writes: Option<Writes> = None;
        self.module.walk(expr, &mut |part| {
            if self.module[part].has_effects() {
                writes.get_or_insert_default().add_call(self.module, part);
            }
        });
        writes
    }

    fn writes_to(&self, it: &Move, place: ExprId) -> bool {
        it.writes.as_ref().is_some_and(|writes| writes.affect(self.module, place))
    }

    /// Whether the moved value and `other` can be evaluated in either order.
    fn commutes(&self, it: &Move, other: ExprId) -> bool {
        match self.writes(other) {
            Some(writes) => it.writes.is_none() && !writes.affect(self.module, it.value),
            None => !self.writes_to(it, other),
        }
    }

    /// Whether the moved value leaves alone which place `target` is.
    fn address_commutes(&self, it: &Move, target: ExprId) -> bool {
        match self.module[target].kind {
            ExprKind::Variable(_) => true,
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) if self.module.root_variable(target).is_some() => {
                self.address_commutes(it, base)
            }
            ExprKind::Index(base, index) => self.commutes(it, index) && self.address_commutes(it, base),
            _ => self.commutes(it, target),
        }
    }

    /// Whether the moved value has effects, or may involve other invocations.
    fn must_always_run(&self, it: &Move) -> bool {
        it.writes.is_some()
            || self.module.any(it.value, &mut |part| match self.module[part].kind {
                ExprKind::Intrinsic(op, _) => op.is(Traits::CONVERGENT),
                ExprKind::Texture(op, ..) => matches!(op, TextureOp::Sample | TextureOp::LevelOfDetail),
                kind => matches!(kind, ExprKind::Call(..) | ExprKind::Native(..)),
            })
    }
}
