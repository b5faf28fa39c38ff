//! The entry point: HLSL takes its inputs as parameters and returns its outputs, where the IR has globals.
//!
//! Code says `input.x` and `output.x`. The two are the entry point's own, or statics if other functions use them.

use hachure_ir::{
    Block, BuiltIn, Direction, Editor, ExprFlags, ExprId, ExprKind, Exprs, Flags, FunctionId, Item, Module, NativeForm,
    Op, Primitive, Qualifiers, ShaderModel, Stage, Stages, StmtKind, Storage, Target, Type, TypeId, VariableId,
    always_jumps,
};
use hachure_source::{Diagnostic, Result};
use smallvec::SmallVec;

use super::{
    Model, rays,
    semantics::{self, Carriage},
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

    /// Finds the inputs and outputs that belong in a signature, and deals with the others.
    fn gather(
        &mut self,
        module: &mut Module,
        model: Model,
        users: &Users,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<SmallVec<[Port; 12]>> {
        let mut ports = SmallVec::new();
        for position in 0..module.items.len() {
            let Item::Variable(id) = module.items[position] else { continue };
            if !matches!(module[id].storage, Storage::Input | Storage::Output) || self.value_of(id).is_some() {
                continue;
            }
            let mut port = Port::new(module, id);
            let built_in = module[id].qualifiers.built_in;
            match built_in {
                // DXC rejects outputs that are never emitted.
                _ if module[id].storage == Storage::Output && stages::is_silent(module) => {
                    let name = module[module[id].name].trim_start_matches("gl_").to_owned();
                    self.make_private(module, id, &name);
                    continue;
                }
                None => signature::take_comments(module, position, &mut port),
                // Redeclaring `gl_PerVertex` declares these, though only using them switches them on.
                Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
                    if module[id].qualifiers.semantic.is_none() && !users.any(module, id) =>
                {
                    continue;
                }
                Some(built_in) if self.stand_in(module, model, id, built_in, warnings)? => continue,
                Some(_) => {}
            }
            ports.push(port);
        }
        Ok(ports)
    }

    /// Provides for a built-in that HLSL has no semantic for. Returns whether it did.
    fn stand_in(
        &mut self,
        module: &mut Module,
        model: Model,
        id: VariableId,
        built_in: BuiltIn,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<bool> {
        let (ty, span) = (module[id].ty, module[id].span);
        let value = match built_in {
            BuiltIn::PointSize => {
                let message = "Direct3D draws every point as one pixel, so the point size has no effect";
                warnings.push(*Diagnostic::warning(span, message));
                if module[id].storage == Storage::Input {
                    let ones: Exprs = (0..module.part_count(ty)).map(|_| module.float(1.0)).collect();
                    module[id].initializer = Some(module.construct(ty, &ones));
                }
                self.make_private(module, id, "pointSize");
                return Ok(true);
            }
            BuiltIn::PointCoord => {
                let message = "Direct3D draws every point as one pixel, so `gl_PointCoord` is always its centre";
                warnings.push(*Diagnostic::warning(span, message));
                let half = module.float(0.5);
                module.splat(half, ty)
            }
            BuiltIn::HelperInvocation => {
                model.require(ShaderModel::V6_6, span, "`gl_HelperInvocation`")?;
                module.intrinsic(Op::IsHelper, &[])
            }
            BuiltIn::PatchVertices => module.int(stages::input_vertices(module) as i32),
            _ if Stages::RAY.has(module.stage) => rays::built_in(module, model, id, built_in)?,
            _ => return Ok(false),
        };
        self.replace(id, value);
        Ok(true)
    }

    /// Makes `value` stand for a variable.
    pub(super) fn replace(&mut self, id: VariableId, value: ExprId) {
        self.access[id.index()] = Some(Access::Value(value));
    }

    /// Turns an input or output into a static. It moves up to the structs, since the entry point may copy it.
    fn make_private(&mut self, module: &mut Module, id: VariableId, name: &str) {
        module[id].name = module.symbols.intern(name);
        module[id].storage = Storage::Private;
        module[id].qualifiers = Qualifiers { flags: Flags::GENERATED, ..Qualifiers::default() };
        module[id].written_length = None;
        self.declarations.push(Item::Variable(id));
        self.access[id.index()] = Some(Access::Static);
        self.shared = true;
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

    /// Declares a variable that starts at zero: a static if it is shared, or else a local of the entry point.
    fn holder(&mut self, module: &mut Module, name: &str, ty: TypeId, shared: bool) -> ExprId {
        let name = module.symbols.intern(name);
        let id = module.generate(name, ty, if shared { Storage::Private } else { Storage::Local });
        if shared {
            self.declarations.push(Item::Variable(id));
        } else {
            module[id].initializer = Some(module.zero(ty));
            self.prologue.push(module.statement(StmtKind::Declare(id)));
        }
        module.variable(id)
    }

    fn add_struct(
        &mut self,
        module: &mut Module,
        model: Model,
        carrier: Carrier,
        ty: TypeId,
        ports: &[Port],
        shared: bool,
    ) -> Result<()> {
        self.declarations.extend(module.types.as_struct(ty).map(Item::Struct));
        self.shared |= shared;
        let holder = match (module.stage, carrier) {
            (Stage::Vertex | Stage::Fragment, Carrier::Input) => {
                let parameter = self.parameter(module, if shared { "stageInput" } else { "input" }, ty, Direction::In);
                let parameter = module.variable(parameter);
                if shared {
                    let holder = self.holder(module, "input", ty, true);
                    self.prologue.push(module.statement(StmtKind::assign(holder, parameter)));
                    holder
                } else {
                    parameter
                }
            }
            (Stage::Vertex | Stage::Fragment | Stage::TessEvaluation, Carrier::Output) => {
                module[self.function].result = ty;
                let holder = self.holder(module, "output", ty, shared);
                *self.output.insert(holder)
            }
            (Stage::Geometry, Carrier::Output | Carrier::Stream(_)) => {
                let name = match module.modes.output_primitive {
                    Some(Primitive::Points) => "PointStream",
                    Some(Primitive::LineStrip) => "LineStream",
                    _ => "TriangleStream",
                };
                let name = module.symbols.intern(name);
                let stream = module.types.intern(Type::Native { name, element: Some(ty), count: None });
                let stream = self.common_parameter(module, "stream", stream, Direction::InOut);

                let shared = shared || stages::emits_outside_entry(module);
                self.shared |= shared;
                let holder = self.holder(module, "output", ty, shared);
                self.streams.push([module.variable(stream), holder]);
                holder
            }
            _ => stages::struct_parameter(module, self, carrier, ty),
        };
        ports.iter().try_for_each(|&port| self.connect(module, model, holder, port))
    }

    /// Settles what stands for one of the variables in `holder`.
    fn connect(&mut self, module: &mut Module, model: Model, holder: ExprId, port: Port) -> Result<()> {
        let id = port.variable;
        let (ty, is_output) = (module[id].ty, module[id].storage == Storage::Output);
        // Elements that are only ever named by constants are simply components of the fields.
        let needs_static =
            matches!(port.carriage, Carriage::Elements(count) if is_output && !has_fixed_indices(module, id, count));
        let is_arrayed = module[id].is(Flags::ARRAYED) && port.carriage != Carriage::PerVertex;
        match port.carriage {
            _ if needs_static && is_arrayed => {
                let what = format!("a computed index into `{}` in this stage", &module[module[id].source_name]);
                return Err(model.lacks(module[id].span, &what, Target::Vulkan));
            }
            Carriage::Elements(count) if needs_static => {
                let fields = fields_in(module, holder, port);
                let name = match module[id].qualifiers.built_in {
                    Some(BuiltIn::ClipDistance) => "clipDistance",
                    Some(BuiltIn::CullDistance) => "cullDistance",
                    Some(BuiltIn::SampleMask) => "sampleMask",
                    Some(BuiltIn::TessLevelOuter) => "outerLevels",
                    _ => "innerLevels",
                };
                self.make_private(module, id, name);
                let variable = module.variable(id);
                for index in 0..count {
                    let (target, value) = (semantics::element(module, &fields, index), module.part(variable, index));
                    let value = module.ty(target).scalar().map_or(value, |it| module.convert_implicitly(value, it));
                    self.epilogue.push(module.statement(StmtKind::assign(target, value)));
                }
            }
            _ if is_arrayed => self.access[id.index()] = Some(Access::Arrayed(holder, port)),
            carriage => {
                let fields = fields_in(module, holder, port);
                let value = semantics::read(module, carriage, &fields, ty);
                self.replace(id, value);
            }
        }
        Ok(())
    }

    /// Gives a system value a parameter of its own, and a static too if other functions use it.
    fn add_parameter(&mut self, module: &mut Module, model: Model, id: VariableId, users: &Users) -> Result<()> {
        let (carriage, fields) = semantics::fields(module, model, id)?;
        let field = &fields[0];
        let parameter = module.generate(field.name, field.ty, Storage::Parameter(Direction::In));
        module[parameter].qualifiers.semantic = field.qualifiers.semantic;
        module[parameter].qualifiers.built_in = field.qualifiers.built_in;
        module[self.function].parameters.push(parameter);
        let place = module.variable(parameter);
        let value = semantics::read(module, carriage, &[place], module[id].ty);
        if module.stage != Stage::TessControl && users.beside(None, id) {
            let name = module[field.name].to_owned();
            module[parameter].name = module.symbols.intern(&format!("{name}In"));
            self.make_private(module, id, &name);
            let target = module.variable(id);
            self.prologue.push(module.statement(StmtKind::assign(target, value)));
        } else {
            self.replace(id, value);
            self.handed_down.extend((module.stage == Stage::TessControl).then_some(parameter));
        }
        Ok(())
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
        let moved = &module.items[position..last.map_or(position, |last| last.max(position))];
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

/// Whether the code names an array, or each vertex's array, only with a constant index below `count`.
fn has_fixed_indices(module: &Module, id: VariableId, count: u32) -> bool {
    let (mut uses, mut fixed) = (0, 0);
    let array = module.per_vertex_type(id);
    for function in module.definitions() {
        module.walk_block(&module[function].body, &mut |expr| match module[expr].kind {
            ExprKind::Variable(named) if named == id => uses += 1,
            ExprKind::Index(base, index)
                if module.ty(base) == array
                    && module.root_variable(base) == Some(id)
                    && module.evaluate_integer(index).is_some_and(|index| (0..count.into()).contains(&index)) =>
            {
                fixed += 1;
            }
            _ => {}
        });
    }
    uses == fixed
}

fn fields_in(module: &mut Module, holder: ExprId, port: Port) -> Exprs {
    (port.first_field..port.first_field + port.field_count).map(|field| module.member(holder, field)).collect()
}
