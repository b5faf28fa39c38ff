//! The entry point: HLSL takes its inputs as parameters and returns its outputs, where the IR has globals.
//!
//! Code says `input.x` and `output.x`. The two are the entry point's own, or statics if other functions use them.

mod ports;

use hachure_ir::{
    Block, Direction, Editor, ExprFlags, ExprId, ExprKind, Exprs, FunctionId, Item, Module, NativeForm, Stages,
    StmtKind, Storage, Target, Type, TypeId, VariableId, always_jumps,
};
use hachure_source::{Diagnostic, Result};
use smallvec::SmallVec;

use super::{
    Model, rays,
    semantics::{self},
    signature::{self, Carrier, Port},
    stages,
    users::Users,
};

/// What stands for an input or output.
#[derive(Clone, Copy)]
enum Access {
    Value(ExprId),
    /// Itself, as a static.
    Static,
    /// Its fields in each element of this array of vertices or primitives.
    Arrayed(ExprId, Port),
}

/// The entry point's new shape, and what the walk over the code must do to fit it.
pub(super) struct Entry {
    pub(super) function: FunctionId,
    access: Vec<Option<Access>>,
    /// Runs first.
    prologue: Block,
    /// Completes the outputs, before they are returned or emitted.
    pub(super) epilogue: Block,
    /// The variable that the entry point returns.
    output: Option<ExprId>,
    /// A geometry shader's streams, each with the variable that holds its next vertex.
    pub(super) streams: Vec<[ExprId; 2]>,
    /// What a task shader hands on, or an intersection shader reports.
    pub(super) payload: Option<ExprId>,
    /// The parameters that other functions may use, and that must then be handed down to them.
    pub(super) handed_down: Vec<VariableId>,
    /// The structs and statics to declare.
    declarations: SmallVec<[Item; 4]>,
    /// Whether they must come before every function.
    shared: bool,
}

impl Entry {
    /// Gives the entry point its parameters and result, and takes the inputs and outputs off the items.
    pub(super) fn new(
        module: &mut Module,
        model: Model,
        function: FunctionId,
        users: &Users,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        stages::declare_levels(module);
        let mut entry = Self {
            function,
            access: vec![None; module.variables.len()],
            prologue: Block::new(),
            epilogue: Block::new(),
            output: None,
            streams: Vec::new(),
            payload: None,
            handed_down: Vec::new(),
            declarations: SmallVec::new(),
            shared: false,
        };
        module.span = module[function].span;
        stages::prepare(module, model, &mut entry, users)?;
        if Stages::RAY.has(module.stage) {
            rays::prepare(module, &mut entry);
        }
        let mut ports = entry.gather(module, model, users, warnings)?;
        if let Some(port) = ports.get(signature::MOST_PORTS) {
            let span = module[port.variable].span;
            return Err(model.lacks(span, "so many inputs and outputs", Target::Vulkan));
        }
        ports.sort_by_key(|port| port.carrier);
        let mut rest = &mut ports[..];
        let streams = (1..stages::stream_count(module, model)?).map(Carrier::Stream);
        for carrier in
            [Carrier::Input, Carrier::Output].into_iter().chain(streams).chain([Carrier::Patch, Carrier::Primitive])
        {
            let (own, later) = rest.split_at_mut(rest.partition_point(|port| port.carrier == carrier));
            rest = later;
            if let Some(ty) = signature::build(module, model, carrier, own)? {
                let shared = own.iter().any(|port| users.beside(None, port.variable));
                entry.add_struct(module, model, carrier, ty, own, shared)?;
            }
        }
        for port in rest {
            entry.add_parameter(module, model, port.variable, users)?;
        }
        entry.place_declarations(module);
        Ok(entry)
    }

    /// Makes `value` stand for a variable.
    pub(super) fn replace(&mut self, id: VariableId, value: ExprId) {
        self.access[id.index()] = Some(Access::Value(value));
    }

    /// Adds a parameter to the entry point.
    pub(super) fn parameter(&self, module: &mut Module, name: &str, ty: TypeId, direction: Direction) -> VariableId {
        let name = module.symbols.intern(name);
        let id = module.generate(name, ty, Storage::Parameter(direction));
        module[self.function].parameters.push(id);
        id
    }

    /// Adds a parameter that any function may use.
    pub(super) fn common_parameter(
        &mut self,
        module: &mut Module,
        name: &str,
        ty: TypeId,
        direction: Direction,
    ) -> VariableId {
        let id = self.parameter(module, name, ty, direction);
        self.handed_down.push(id);
        id
    }

    /// Lists the structs where the last of the user's inputs and outputs was, and drops all those from the items.
    fn place_declarations(&mut self, module: &mut Module) {
        let is_gone = |module: &Module, item: &Item| match *item {
            Item::Variable(id) => {
                matches!(module[id].storage, Storage::Input | Storage::Output)
                    || matches!(self.access.get(id.index()), Some(Some(_)))
            }
            _ => false,
        };
        let is_declared = |item: &Item| match *item {
            Item::Variable(id) => module[id].qualifiers.built_in.is_none() && module[id].storage != Storage::Private,
            _ => false,
        };
        let last = module.items.iter().rposition(|item| is_gone(module, item) && is_declared(item));
        let first_user = module.items.iter().position(|&item| match item {
            Item::Function(id) | Item::Prototype(id) => self.shared || id == self.function,
            _ => false,
        });
        let comments_above =
            |at: usize| module.items[..at].iter().rev().take_while(|item| matches!(item, Item::Comments(_))).count();
        let latest = first_user.map_or(module.items.len(), |at| at - comments_above(at));
        let position = last.map_or(latest, |last| last.min(latest));
        let mut items = Vec::with_capacity(module.items.len() + self.declarations.len());
        items.extend(module.items[..position].iter().filter(|item| !is_gone(module, item)));
        // A field may be of a struct that was declared after a function which uses another field.
        let is_struct =
            |item: &Item| matches!(*item, Item::Variable(id) if module.types.innermost_struct(module[id].ty).is_some());
        let last_struct = module.items.iter().rposition(|item| is_gone(module, item) && is_struct(item));
        let moved = &module.items[position..last_struct.map_or(position, |last| last.max(position))];
        let is_moved = |item: &&Item| matches!(item, Item::Struct(_));
        items.extend(moved.iter().filter(is_moved));
        items.extend(self.declarations.iter().copied());
        let stays = moved.iter().filter(|item| !is_moved(item)).chain(&module.items[position + moved.len()..]);
        items.extend(stays.filter(|item| !is_gone(module, item)));
        module.items = items;
    }

    /// What stands for a variable, if it is an input or output.
    #[inline]
    pub(super) fn value_of(&self, id: VariableId) -> Option<ExprId> {
        if let Some(&Some(Access::Value(value))) = self.access.get(id.index()) { Some(value) } else { None }
    }

    /// The array and port of `expr`, if it is an input or output for each vertex or primitive.
    #[inline]
    pub(super) fn arrayed(&self, module: &Module, expr: ExprId) -> Option<(ExprId, Port)> {
        let ExprKind::Variable(id) = module[expr].kind else { return None };
        if let Some(&Some(Access::Arrayed(array, port))) = self.access.get(id.index()) {
            Some((array, port))
        } else {
            None
        }
    }

    /// Emits what ends the entry point.
    pub(super) fn leave(&self, editor: &mut Editor<'_>) {
        if self.streams.is_empty() {
            self.epilogue.iter().for_each(|statement| editor.push(statement.clone()));
        }
        editor.emit(StmtKind::Return(self.output));
    }

    /// Adds the entry point's first and last statements, once its own have been rewritten.
    pub(super) fn finish(&mut self, module: &mut Module) {
        let last = self.output.map(|output| module.statement(StmtKind::Return(Some(output))));
        let body = &mut module[self.function].body;
        if self.streams.is_empty() && (last.is_some() || !self.epilogue.is_empty()) && !super::control::returns(body) {
            if !always_jumps(body) {
                body.append(&mut self.epilogue);
            }
            body.extend(last);
        }
        body.splice(0..0, self.prologue.drain(..));
    }
}

/// One vertex's or primitive's value of an arrayed variable.
pub(super) fn element(module: &mut Module, array: ExprId, index: ExprId, port: Port) -> ExprId {
    let holder = match module.types.get(module.ty(array)) {
        Type::Native { element: Some(ty), .. } => {
            module.native(NativeForm::Subscript, "", &[array, index], ty, ExprFlags::empty())
        }
        _ => module.index(array, index),
    };
    let fields = fields_in(module, holder, port);
    let ty = module.types.element(module[port.variable].ty).unwrap_or(TypeId::VOID);
    semantics::read(module, port.carriage, &fields, ty)
}

fn fields_in(module: &mut Module, holder: ExprId, port: Port) -> Exprs {
    (port.first_field..port.first_field + port.field_count).map(|field| module.member(holder, field)).collect()
}
