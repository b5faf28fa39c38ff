//! Settles what stands for each input and output: a field, a parameter, a static or a value.

use hachure_ir::{
    BuiltIn, Direction, ExprId, ExprKind, Exprs, Flags, Item, Module, Op, Primitive, Qualifiers, ShaderModel, Stage,
    Stages, StmtKind, Storage, Target, Type, TypeId, VariableId,
};
use hachure_source::{Diagnostic, Result};
use smallvec::SmallVec;

use super::{Access, Entry, fields_in};
use crate::hlsl::{
    Model, rays,
    semantics::{self, Carriage},
    signature::{self, Carrier, Port},
    stages,
    users::Users,
};

impl Entry {
    /// Finds the inputs and outputs that belong in a signature, and deals with the others.
    pub(super) fn gather(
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
                    let one = module.float(1.0);
                    let ones = Exprs::from_elem(one, module.part_count(ty) as usize);
                    module[id].initializer = Some(if ty.is_scalar() { one } else { module.construct(ty, &ones) });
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

    pub(super) fn add_struct(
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
    pub(super) fn add_parameter(
        &mut self,
        module: &mut Module,
        model: Model,
        id: VariableId,
        users: &Users,
    ) -> Result<()> {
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
