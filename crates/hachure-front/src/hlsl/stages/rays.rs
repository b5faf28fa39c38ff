//! The ray-tracing stages: their built-in functions and constants, and their payloads.
//!
//! HLSL passes a payload or the attributes of a hit as an argument, where the IR has a global for each.

use hachure_ir::{
    BuiltIn, Direction, ExprFlags, ExprId, ExprKind, Exprs, Flags, FunctionId, Item, Literal, Op, Qualifiers, Scalar,
    Stage, StmtKind, Storage, Type, TypeId, VariableId, Writes,
};
use hachure_source::{Result, Span, Symbol, WordTable, bail};

use crate::hlsl::{
    Parser,
    types::{Ty, Value},
};

#[rustfmt::skip]
static CONSTANTS: WordTable<u32, 64> = WordTable::new(&[
    ("RAY_FLAG_NONE", 0), ("RAY_FLAG_FORCE_OPAQUE", 0x1), ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4), ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10), ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40), ("RAY_FLAG_CULL_NON_OPAQUE", 0x80), ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200), ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("HIT_KIND_NONE", 0), ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE), ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    ("COMMITTED_NOTHING", 0), ("COMMITTED_TRIANGLE_HIT", 1), ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0), ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
]);

/// The built-in that the function `name` reads.
pub(super) fn built_in_read_by(name: &str) -> Option<BuiltIn> {
    match name {
        "PrimitiveIndex" => Some(BuiltIn::PrimitiveId),
        "ObjectToWorld" => Some(BuiltIn::ObjectToWorld3x4),
        "WorldToObject" => Some(BuiltIn::WorldToObject3x4),
        _ => BuiltIn::all().skip_while(|&it| it < BuiltIn::LaunchId).find(|it| it.hlsl_name() == name),
    }
}

impl Parser<'_> {
    /// The value of `name`, which the source doesn't declare.
    pub(in crate::hlsl) fn predeclared_constant(&mut self, name: Symbol, span: Span) -> Result<Value> {
        let text = &self.module[name];
        if matches!(text, "ResourceDescriptorHeap" | "SamplerDescriptorHeap") {
            return self.heap_entry(span);
        }
        let value = *CONSTANTS.get(text).ok_or_else(|| self.unknown_name(name, span))?;
        let literal = ExprKind::Literal(Literal::integer(value.into(), Scalar::U32));
        let spelling = if value > 8 { ExprFlags::HEXADECIMAL } else { ExprFlags::empty() };
        Ok(Value::new(self.module.add_spelled(literal, TypeId::UINT, spelling), Ty::UINT))
    }

    pub(super) fn trace_ray(&mut self, values: &[Value]) -> Result<Value> {
        let mut operands = self.scene_and_counts(&values[..6])?;
        operands.extend(self.ray_parts(values[6])?);
        self.call_with_payload(Op::TraceRay, operands, values[7], Storage::RayPayload)
    }

    pub(super) fn call_shader(&mut self, values: &[Value]) -> Result<Value> {
        let record = self.coerce(values[0], Ty::UINT)?;
        self.call_with_payload(Op::ExecuteCallable, Exprs::from_slice(&[record]), values[1], Storage::CallableData)
    }

    pub(super) fn report_hit(&mut self, values: &[Value]) -> Result<Value> {
        let operands = [self.coerce(values[0], Ty::FLOAT)?, self.coerce(values[1], Ty::UINT)?];
        let attributes = self.contents(values[2]);
        let global = self.carrier(attributes.ty, Storage::HitAttribute, "attributes")?;
        self.emit(StmtKind::assign(global, attributes.expr));
        Ok(self.perform(Op::ReportIntersection, &operands, TypeId::BOOL))
    }

    /// An acceleration structure, and then `uint`s.
    pub(super) fn scene_and_counts(&mut self, values: &[Value]) -> Result<Exprs> {
        let scene = Ty::from(self.module.types.intern(Type::AccelerationStructure));
        let types = std::iter::once(scene).chain(std::iter::repeat(Ty::UINT));
        values.iter().zip(types).map(|(&value, ty)| self.coerce(value, ty)).collect()
    }

    /// The origin, least distance, direction and greatest distance of a `RayDesc`.
    pub(super) fn ray_parts(&mut self, ray: Value) -> Result<[ExprId; 4]> {
        let ray = self.contents(ray);
        let members = self.module.members(ray.ty.id).iter().map(|member| member.ty);
        if !members.eq([TypeId::VEC3, TypeId::FLOAT, TypeId::VEC3, TypeId::FLOAT]) {
            bail!(self.module[ray.expr].span, "expected a `RayDesc`, found a `{}`", self.describe(ray.ty));
        }
        let ray = self.bind(ray.expr);
        Ok([0, 1, 2, 3].map(|number| self.module.member(ray, number)))
    }

    /// Copies `payload` to a global with `storage` for the call, and back afterwards.
    fn call_with_payload(&mut self, op: Op, mut operands: Exprs, payload: Value, storage: Storage) -> Result<Value> {
        self.require_writable(payload)?;
        let name = if storage == Storage::RayPayload { "tracedPayload" } else { "callableData" };
        let global = self.carrier(payload.ty, storage, name)?;
        self.emit(StmtKind::assign(global, payload.expr));
        operands.push(global);
        let nothing = self.perform(op, &operands, TypeId::VOID);
        self.write(payload.expr, global);
        Ok(nothing)
    }

    /// The global with `storage` for values of `ty`, which is declared if it is the first.
    pub(super) fn carrier(&mut self, ty: Ty, storage: Storage, name: &str) -> Result<ExprId> {
        self.require_payload_type(ty)?;
        let known =
            self.stages.carriers.iter().find(|&&id| (self.module[id].ty, self.module[id].storage) == (ty.id, storage));
        let id = known.copied().unwrap_or_else(|| {
            let name = self.module.symbols.intern(name);
            let id = self.module.generate(name, ty.id, storage);
            self.module.items.push(Item::Variable(id));
            self.stages.carriers.push(id);
            id
        });
        Ok(self.module.variable(id))
    }

    pub(super) fn require_payload_type(&self, ty: Ty) -> Result<()> {
        if self.user_struct(ty.id).is_none() || self.module.is_opaque(ty.id) {
            bail!(
                self.module.span,
                "a `{}` can't pass between shaders: it must be a struct of numbers",
                self.describe(ty)
            );
        }
        Ok(())
    }

    /// Makes globals of the entry point's parameters.
    pub(super) fn make_ray_entry(&mut self, entry: FunctionId) -> Result<()> {
        let payload = |storage| (storage, Direction::InOut);
        let (expected, wording): (&[_], _) = match self.module.stage {
            Stage::Miss => (&[payload(Storage::IncomingRayPayload)], "an `inout` payload"),
            Stage::Callable => (&[payload(Storage::IncomingCallableData)], "one `inout` parameter"),
            Stage::AnyHit | Stage::ClosestHit => (
                &[payload(Storage::IncomingRayPayload), (Storage::HitAttribute, Direction::In)],
                "an `inout` payload and the attributes of the hit",
            ),
            _ => (&[], "no parameters"),
        };
        let (parameters, span) = (self.callables[entry.index()].parameters.clone(), self.module[entry].span);
        if !parameters.iter().map(|it| it.direction).eq(expected.iter().map(|it| it.1))
            || self.module[entry].result != TypeId::VOID
        {
            bail!(span, "a {} shader takes {wording}, and returns nothing", self.module.stage.description());
        }
        for (parameter, &(storage, _)) in parameters.iter().zip(expected) {
            self.module.span = self.module[parameter.variable].span;
            self.require_payload_type(parameter.ty)?;
            self.make_global(entry, parameter.variable, storage);
        }
        self.module.summarize_effects(entry);
        Ok(())
    }

    /// Makes a global with `storage` of a parameter of `entry`. One that the function only has a copy of stays a local too.
    pub(super) fn make_global(&mut self, entry: FunctionId, parameter: VariableId, storage: Storage) {
        self.module[entry].parameters.retain(|&it| it != parameter);
        if self.module[parameter].name == Symbol::EMPTY {
            self.module[parameter].name = self.fresh_name("unnamed".to_owned());
        }
        let is_changed = Writes::of(self.module, &self.module[entry].body).locals.contains(&parameter);
        let mut global = parameter;
        if is_changed && !self.module[parameter].is_copied_out() {
            let (name, ty) = (self.module[parameter].name, self.module[parameter].ty);
            global = self.module.generate(name, ty, storage);
            self.module[parameter].storage = Storage::Local;
            self.module[parameter].initializer = Some(self.module.variable(global));
            let declaration = self.module.statement(StmtKind::Declare(parameter));
            self.module[entry].body.insert(0, declaration);
        }
        self.module[global].storage = storage;
        self.module[global].qualifiers = Qualifiers { flags: Flags::GENERATED, ..Default::default() };
        self.module.items.push(Item::Variable(global));
    }

    /// Drops the carriers that the entry point doesn't use, and numbers the others.
    pub(in crate::hlsl) fn finish_carriers(&mut self) -> Result<()> {
        if self.stages.carriers.is_empty() {
            return Ok(());
        }
        let (reached, mut kept) = (self.module.reached(), Vec::<VariableId>::new());
        for id in std::mem::take(&mut self.stages.carriers) {
            let storage = self.module[id].storage;
            let earlier = kept.iter().filter(|&&it| self.module[it].storage == storage).count();
            if !reached.variable(id) {
                self.module.items.retain(|&item| item != Item::Variable(id));
                continue;
            } else if matches!(storage, Storage::RayPayload | Storage::CallableData) {
                self.module[id].qualifiers.location = Some(earlier as u32);
            } else if earlier > 0 {
                bail!(self.module[id].span, "this is a second type to hand on, and a shader can have only one");
            }
            kept.push(id);
        }
        Ok(())
    }
}
