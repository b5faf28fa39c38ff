//! Keeping only what the entry point reaches, and refusing what is an error only there.

use hachure_ir::{
    ExprId, ExprKind, FunctionId, Item, Module, Op, Stage, Stages, StmtKind, Storage, Switch, Type, TypeId, VariableId,
    for_each_statement,
};
use hachure_source::{Diagnostic, Result, Span, bail};

use super::{
    Parser,
    functions::Body,
    types::{Ty, Value},
};

/// An error that counts only if its function is reached.
pub struct Refusal {
    /// None outside functions, where it always counts.
    pub function: Option<FunctionId>,
    pub error: Box<Diagnostic>,
}

/// What has been found to be in use.
struct Live<'a> {
    module: &'a Module,
    functions: Vec<bool>,
    variables: Vec<bool>,
    structs: Vec<bool>,
    pending: Vec<Item>,
    /// An interpolation of something that isn't an input.
    stray_interpolation: Option<Span>,
}

impl Live<'_> {
    fn keep(&mut self, item: Item) {
        let flag = match item {
            Item::Function(id) | Item::Prototype(id) => &mut self.functions[id.index()],
            Item::Variable(id) => &mut self.variables[id.index()],
            Item::Struct(id) => &mut self.structs[id.index()],
            Item::Comments(_) => return,
        };
        if !std::mem::replace(flag, true) {
            self.pending.push(item);
        }
    }

    #[inline]
    fn keep_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Struct(id) => self.keep(Item::Struct(id)),
            Type::Array(element, size) => {
                if let hachure_ir::ArraySize::Specialized { length, .. } = size {
                    self.keep_expression(length);
                }
                self.keep_type(element);
            }
            _ => {}
        }
    }

    fn keep_expression(&mut self, root: ExprId) {
        let module = self.module;
        module.walk(root, &mut |expr| match module[expr].kind {
            ExprKind::Variable(id) if !module[id].storage.is_in_function() => self.keep(Item::Variable(id)),
            ExprKind::Call(id, _) => self.keep(Item::Function(id)),
            ExprKind::Intrinsic(
                Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset,
                operands,
            ) => {
                let is_input = |id: VariableId| module[id].storage == Storage::Input;
                if !module.root_variable(module[operands][0]).is_some_and(is_input) {
                    self.stray_interpolation = Some(module[expr].span);
                }
            }
            ExprKind::Construct(_) | ExprKind::Zero | ExprKind::Intrinsic(..) if !module.ty(expr).is_numeric() => {
                self.keep_type(module.ty(expr))
            }
            _ => {}
        });
    }

    /// Keeps all that `item` needs.
    fn scan(&mut self, item: Item) {
        let module = self.module;
        match item {
            Item::Function(id) => {
                module[id].parameters.iter().for_each(|&parameter| self.keep_type(module[parameter].ty));
                self.keep_type(module[id].result);
                for_each_statement(&module[id].body, &mut |statement| {
                    if let StmtKind::Declare(local) = statement.kind {
                        self.keep_type(module[local].ty);
                    }
                    module.for_each_root(&statement.kind, |root| self.keep_expression(root));
                });
            }
            Item::Variable(id) => {
                self.keep_type(module[id].ty);
                module[id]
                    .initializer
                    .into_iter()
                    .chain(module[id].written_length)
                    .for_each(|it| self.keep_expression(it));
            }
            Item::Struct(id) => {
                for member in &module[id].members {
                    self.keep_type(member.ty);
                    member.written_length.into_iter().for_each(|length| self.keep_expression(length));
                }
            }
            Item::Prototype(_) | Item::Comments(_) => {}
        }
    }
}

impl Parser<'_> {
    /// Notes that `what` is an error, if it is reached in a stage other than `stages`.
    #[inline]
    pub(super) fn only_in(&mut self, stages: Stages, what: &str, span: Span) {
        if !stages.has(self.module.stage) {
            self.refuse(Diagnostic::error(
                span,
                format!("a {} shader can't have {what}", self.module.stage.description()),
            ));
        }
    }

    /// Notes an operation that needs the neighbouring pixels.
    pub(super) fn needs_derivatives(&mut self, what: &str) {
        self.convergent += 1;
        if Stages::WORKGROUP.has(self.module.stage) {
            self.group_derivatives.push((self.core.function, self.core.module.span));
        } else {
            self.only_in(Stages::of(&[Stage::Fragment]), what, self.module.span);
        }
    }

    /// Says which threads of a group stand for neighbouring pixels, by the rules of shader model 6.6.
    fn arrange_quads(&mut self, span: Span) -> Result<()> {
        let arrangement = match self.module.modes.workgroup_size {
            Some([x, 1, 1]) if x % 4 == 0 => Switch::DerivativeGroupLinear,
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => Switch::DerivativeGroupQuads,
            _ => bail!(span, "this takes derivatives, so the group's threads must divide into quads"),
        };
        self.module.modes.switches.push(arrangement);
        Ok(())
    }

    /// Notes that `what` is valid HLSL with no counterpart in the IR, and returns a stand-in of type `ty` for its value.
    #[cold]
    pub(super) fn untranslatable(&mut self, what: &str, ty: Ty) -> Value {
        let error = Diagnostic::error(self.module.span, format!("{what} can't be translated"));
        self.untranslatable.push(Refusal { function: self.core.function, error });
        if ty.id == TypeId::VOID { self.nothing() } else { Value::new(self.module.zero(ty.id), ty) }
    }

    /// Notes an error that counts only if the present function is reached.
    #[cold]
    pub(super) fn refuse(&mut self, error: Box<Diagnostic>) {
        self.refusals.push(Refusal { function: self.function, error });
    }

    /// Drops the functions, statics and structs that nothing needs. The stage's interface and resources all stay.
    pub(super) fn prune(&mut self) -> Result<()> {
        let module = &*self.core.module;
        let (functions, variables) = (vec![false; module.functions.len()], vec![false; module.variables.len()]);
        let structs = vec![false; module.structs.len()];
        let mut live =
            Live { module, functions, variables, structs, pending: Vec::with_capacity(16), stray_interpolation: None };
        module.entry.into_iter().for_each(|entry| live.keep(Item::Function(entry)));
        let is_interface = |id: &VariableId| match module[*id].storage {
            Storage::Private | Storage::Shared | Storage::Constant => false,
            storage => {
                storage != Storage::Input
                    || module[*id].qualifiers.built_in.is_none_or(|it| it <= hachure_ir::BuiltIn::LocalInvocationIndex)
            }
        };
        module.globals().filter(is_interface).for_each(|id| live.keep(Item::Variable(id)));
        while let Some(item) = live.pending.pop() {
            live.scan(item);
        }
        let Live { functions, variables, structs, stray_interpolation, .. } = live;
        if let Some(span) = stray_interpolation {
            bail!(span, "only the entry point can interpolate an input, and only one that it doesn't change");
        }
        self.check_reached(&functions)?;
        let is_kept = |item: Item| match item {
            Item::Function(id) | Item::Prototype(id) => functions[id.index()],
            Item::Variable(id) => variables[id.index()],
            Item::Struct(id) => structs[id.index()],
            Item::Comments(_) => true,
        };
        let items = std::mem::take(&mut self.module.items);
        let stays = |&(at, item): &(usize, &Item)| match *item {
            // Comments go with the declaration that they are about.
            Item::Comments(run) if self.is_heading(run) => items.get(at + 1).is_none_or(|&next| is_kept(next)),
            Item::Comments(run) => run == self.header || at > 0 && is_kept(items[at - 1]),
            item => is_kept(item),
        };
        self.core.module.items = items.iter().enumerate().filter(stays).map(|(_, &item)| item).collect();
        Ok(())
    }

    fn check_reached(&mut self, reached: &[bool]) -> Result<()> {
        let counts = |id: FunctionId| reached[id.index()];
        let first = |refusals: &mut Vec<Refusal>| {
            refusals.drain(..).find(|it| it.function.is_none_or(counts)).map(|it| it.error)
        };
        first(&mut self.refusals).map_or(Ok(()), Err)?;
        self.extras.untranslatable = first(&mut self.untranslatable);
        if let Some(&(_, span)) = self.group_derivatives.iter().find(|(function, _)| function.is_none_or(counts)) {
            self.arrange_quads(span)?;
        }
        let is_missing =
            |id: &FunctionId| counts(*id) && self.callables.get(id.index()).is_some_and(|it| it.body != Body::Done);
        if let Some(id) = self.module.functions.ids().find(is_missing) {
            bail!(self.module[id].span, "`{}` is called, but never defined", &self.module[self.module[id].name]);
        }
        self.check_recursion(counts)
    }
}
