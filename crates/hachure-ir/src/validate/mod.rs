//! The invariants of a module: declarations before uses, scopes, types, places, and where effects may stand.
//!
//! What only one language has, [`ExprKind::Native`] and [`Type::Native`], is taken on trust.

#[cfg(test)]
mod tests;
mod types;

use petgraph::{algo::toposort, graph::DiGraph};

use crate::{
    ExprId, ExprKind, FunctionId, FunctionKind, Item, Loop, LoopKind, Module, Scalars, Stmt, StmtKind, Storage,
    StructKind, Type, TypeId, VariableId, dump,
};

type Verdict = Result<(), String>;

/// Returns a fault from the enclosing function, unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
use ensure;

/// Checks `module`, and describes the first invariant that it breaks.
pub fn validate(module: &Module) -> Verdict {
    Validator::new(module, false).module()
}

/// Like [`validate`], for a module whose calls with effects have been put back inside expressions, ready to print.
pub fn validate_printable(module: &Module) -> Verdict {
    Validator::new(module, true).module()
}

/// How much the items so far have said about a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Nothing,
    Signature,
    Body,
}

/// The jumps that a statement may be.
#[derive(Clone, Copy, Default)]
struct Jumps {
    may_break: bool,
    may_continue: bool,
}

struct Validator<'a> {
    module: &'a Module,
    nested_effects: bool,
    in_scope: Vec<bool>,
    /// The variables of the open scopes inside the present function.
    locals: Vec<VariableId>,
    structs: Vec<bool>,
    functions: Vec<Known>,
    function: Option<FunctionId>,
    /// Each call, as the numbers of its caller and callee.
    calls: Vec<(u32, u32)>,
}

impl<'a> Validator<'a> {
    fn new(module: &'a Module, nested_effects: bool) -> Self {
        Self {
            module,
            nested_effects,
            in_scope: vec![false; module.variables.len()],
            locals: Vec::new(),
            structs: vec![false; module.structs.len()],
            functions: vec![Known::Nothing; module.functions.len()],
            function: None,
            calls: Vec::new(),
        }
    }

    fn module(mut self) -> Verdict {
        let module = self.module;
        for &item in &module.items {
            self.item(item)?;
        }
        let entry = module.entry.ok_or("there is no entry point")?;
        ensure!(self.functions[entry.index()] == Known::Body, "the entry point is not among the items");
        let graph = DiGraph::<(), ()>::from_edges(&self.calls);
        toposort(&graph, None).map(drop).map_err(|cycle| {
            format!("`{}` is recursive", &module[module[FunctionId::new(cycle.node_id().index())].name])
        })
    }

    fn item(&mut self, item: Item) -> Verdict {
        let module = self.module;
        let (name, verdict) = match item {
            Item::Comments(_) => return Ok(()),
            Item::Struct(id) => {
                let verdict = module[id].members.iter().try_for_each(|member| self.declared_type(member.ty));
                let repeated = std::mem::replace(&mut self.structs[id.index()], true);
                (module[id].name, if repeated { Err("it is listed twice".to_owned()) } else { verdict })
            }
            Item::Variable(id) if module[id].storage.is_in_function() => {
                (module[id].name, Err("a local is listed among the items".to_owned()))
            }
            Item::Variable(id) => (module[id].name, self.declare(id)),
            Item::Prototype(id) => (module[id].name, self.function(id, Known::Signature)),
            Item::Function(id) => (module[id].name, self.function(id, Known::Body)),
        };
        self.locals.clear();
        verdict.map_err(|fault| format!("in `{}`: {fault}", &module[name]))
    }

    /// Checks that the structs which a declaration of type `ty` names are listed before it.
    fn declared_type(&self, ty: TypeId) -> Verdict {
        let module = self.module;
        let Type::Struct(id) = module.types.get(module.types.innermost(ty)) else { return Ok(()) };
        match module[id].kind {
            StructKind::Global | StructKind::Inner => {
                ensure!(self.structs[id.index()], "the struct `{}` is not listed before its use", module.describe(ty));
                Ok(())
            }
            _ => module[id].members.iter().try_for_each(|member| self.declared_type(member.ty)),
        }
    }

    fn declare(&mut self, id: VariableId) -> Verdict {
        let (module, variable) = (self.module, &self.module[id]);
        let name = &module[variable.name];
        ensure!(variable.ty != TypeId::VOID, "`{name}` is void");
        self.declared_type(variable.ty)?;
        variable.written_length.map_or(Ok(()), |length| self.pure(length))?;
        if let Some(value) = variable.initializer {
            self.expression(value)?;
            self.expect(value, variable.ty).map_err(|fault| format!("the initializer of `{name}`: {fault}"))?;
        }
        if matches!(variable.storage, Storage::Constant | Storage::Specialization(_)) {
            ensure!(variable.initializer.is_some(), "the constant `{name}` has no value");
        }
        ensure!(!std::mem::replace(&mut self.in_scope[id.index()], true), "`{name}` is declared twice");
        self.locals.push(id);
        Ok(())
    }

    fn function(&mut self, id: FunctionId, known: Known) -> Verdict {
        let (module, function) = (self.module, &self.module[id]);
        let before = self.functions[id.index()];
        ensure!(before < Known::Body || known < Known::Body, "it is defined twice");
        self.functions[id.index()] = before.max(known);
        self.declared_type(function.result)?;
        self.function = Some(id);
        self.scoped(|this| {
            for &parameter in &function.parameters {
                let name = &module[module[parameter].name];
                ensure!(matches!(module[parameter].storage, Storage::Parameter(_)), "`{name}` is no parameter");
                this.declare(parameter)?;
            }
            if known == Known::Body { this.statements(&function.body, Jumps::default()) } else { Ok(()) }
        })?;
        self.function = None;
        Ok(())
    }

    fn scoped(&mut self, check: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let mark = self.locals.len();
        check(self)?;
        self.locals.drain(mark..).for_each(|id| self.in_scope[id.index()] = false);
        Ok(())
    }

    fn block(&mut self, block: &[Stmt], jumps: Jumps) -> Verdict {
        self.scoped(|this| this.statements(block, jumps))
    }

    fn statements(&mut self, block: &[Stmt], jumps: Jumps) -> Verdict {
        block.iter().try_for_each(|statement| self.statement(&statement.kind, jumps))
    }

    fn statement(&mut self, statement: &StmtKind, jumps: Jumps) -> Verdict {
        let module = self.module;
        match *statement {
            StmtKind::Comments(_) | StmtKind::Discard => {}
            StmtKind::Declare(id) => {
                let local = matches!(module[id].storage, Storage::Local | Storage::Constant);
                ensure!(local, "`{}` is declared by a statement, but is no local", &module[module[id].name]);
                self.declare(id)?;
            }
            StmtKind::Assign { target, value, .. } => {
                self.pure(target)?;
                self.pure(value)?;
                self.writable(target)?;
                self.expect(value, module.ty(target))
                    .map_err(|fault| format!("assigning to `{}`: {fault}", dump::expression(module, target)))?;
            }
            StmtKind::Evaluate(expr) => self.expression(expr)?,
            StmtKind::Scope(ref block) => self.block(block, jumps)?,
            StmtKind::If { ref arms, ref otherwise, .. } => {
                ensure!(!arms.is_empty(), "an `if` has no arms");
                for arm in arms {
                    self.condition(Some(arm.condition))?;
                    self.block(&arm.body, jumps)?;
                }
                self.block(otherwise, jumps)?;
            }
            StmtKind::Switch { selector, ref cases, .. } => {
                self.pure(selector)?;
                let ty = module.ty(selector);
                ensure!(ty.is_scalar() && ty.is_of(Scalars::INTEGERS), "a switch is on a `{}`", module.describe(ty));
                ensure!(cases.iter().filter(|case| case.label.is_none()).count() < 2, "a switch has two defaults");
                self.scoped(|this| {
                    cases.iter().try_for_each(|case| {
                        case.label.map_or(Ok(()), |label| this.pure(label).and(this.expect(label, ty)))?;
                        this.statements(&case.body, Jumps { may_break: true, ..jumps })
                    })
                })?;
            }
            StmtKind::Loop(ref it) => self.scoped(|this| this.repetition(it, jumps))?,
            StmtKind::Break => ensure!(jumps.may_break, "a `break` is outside any loop or switch"),
            StmtKind::Continue => ensure!(jumps.may_continue, "a `continue` is outside any loop's body"),
            StmtKind::Return(value) => {
                let result = self.function.map_or(TypeId::VOID, |id| module[id].result);
                ensure!(value.is_some() || result == TypeId::VOID, "a `return` lacks its value");
                value.map_or(Ok(()), |value| self.pure(value).and(self.expect(value, result)))?;
            }
        }
        Ok(())
    }

    fn repetition(&mut self, it: &Loop, outer: Jumps) -> Verdict {
        let inside = Jumps { may_break: true, may_continue: true };
        ensure!(it.kind == LoopKind::For || it.init.is_empty() && it.step.is_empty(), "only `for` has an init or step");
        self.statements(&it.init, outer)?;
        if it.kind == LoopKind::DoWhile {
            self.block(&it.body, inside)?;
        }
        self.statements(&it.test, Jumps::default())?;
        self.condition(it.condition)?;
        if it.kind != LoopKind::DoWhile {
            self.block(&it.body, inside)?;
        }
        self.block(&it.step, Jumps::default())
    }

    fn condition(&mut self, condition: Option<ExprId>) -> Verdict {
        condition.map_or(Ok(()), |it| self.pure(it).and(self.expect(it, TypeId::BOOL)))
    }

    /// Checks an expression that stands where there must be no effects.
    fn pure(&mut self, expr: ExprId) -> Verdict {
        ensure!(
            self.nested_effects || self.function.is_none() || !self.module[expr].has_effects(),
            "`{}` has effects, but is neither a whole statement nor a whole initializer",
            dump::expression(self.module, expr)
        );
        self.expression(expr)
    }

    fn expression(&mut self, expr: ExprId) -> Verdict {
        let module = self.module;
        let mut verdict = Ok(());
        module.for_each_operand(module[expr].kind, |operand| {
            if verdict.is_ok() {
                verdict = self.pure(operand);
            }
        });
        verdict?;
        self.names(expr)
            .and_then(|()| self.types(expr))
            .map_err(|fault| format!("`{}`: {fault}", dump::expression(module, expr)))
    }

    /// Checks that what a node names is in scope.
    fn names(&mut self, expr: ExprId) -> Verdict {
        match self.module[expr].kind {
            ExprKind::Variable(id) => ensure!(self.in_scope[id.index()], "the variable is not in scope"),
            ExprKind::Call(callee, _) if self.module[callee].kind != FunctionKind::SubroutineType => {
                ensure!(self.functions[callee.index()] > Known::Nothing, "the function is not listed before its use");
                self.calls.extend(self.function.map(|caller| (caller.index() as u32, callee.index() as u32)));
            }
            ExprKind::Construct(_) | ExprKind::Zero => self.declared_type(self.module.ty(expr))?,
            _ => {}
        }
        Ok(())
    }
}
