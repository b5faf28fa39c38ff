//! The ray-tracing stages, and ray queries.

use hachure_ir::{
    BuiltIn, Direction, Editor, ExprFlags, ExprId, ExprKind, Exprs, Item, Literal, Member, Module, NativeForm, Op,
    Scalar, ShaderModel, Stage, StmtKind, Storage, StructKind, Target, Type, TypeId, UnaryOp, VariableId,
};
use hachure_source::Result;

use super::{Model, code::Code, entry::Entry};

/// The call that reads a built-in.
pub(super) fn built_in(module: &mut Module, model: Model, id: VariableId, built_in: BuiltIn) -> Result<ExprId> {
    let (ty, span) = (module[id].ty, module[id].span);
    let name = if built_in == BuiltIn::PrimitiveId { "PrimitiveIndex" } else { built_in.hlsl_name() };
    if name.is_empty() {
        return Err(model.lacks(span, &format!("`{}`", built_in.glsl_name()), Target::Vulkan));
    }
    if built_in == BuiltIn::HitGeometry {
        model.require(ShaderModel::V6_5, span, "the index of the geometry that was hit")?;
    }
    Ok(unsigned_call(module, NativeForm::Function, name, &[], ty))
}

/// A call that yields a `uint` in HLSL where GLSL's yields an `int`.
fn unsigned_call(module: &mut Module, form: NativeForm, name: &str, arguments: &[ExprId], ty: TypeId) -> ExprId {
    let call =
        module.native(form, name, arguments, if ty == TypeId::INT { TypeId::UINT } else { ty }, ExprFlags::empty());
    if ty == TypeId::INT { module.convert(call, Scalar::I32) } else { call }
}

/// A global of a new struct with one member, listed at `position`.
fn wrapper(module: &mut Module, position: usize, name: &str, member: Member, storage: Storage) -> VariableId {
    let (name, variable_name) = (module.symbols.intern(name), module.symbols.intern(&name.to_ascii_lowercase()));
    let (id, ty) = module.add_struct(name, StructKind::Inner, vec![member]);
    let variable = module.generate(variable_name, ty, storage);
    module.items.splice(position..position, [Item::Struct(id), Item::Variable(variable)]);
    variable
}

/// The first global with `storage` as a struct, which HLSL wants. If there is none, a new one holds an unused `filler`.
pub(super) fn as_struct(
    module: &mut Module,
    entry: &mut Entry,
    storage: Storage,
    name: &str,
    filler: TypeId,
) -> VariableId {
    let found = module.items.iter().enumerate().find_map(|(position, item)| match *item {
        Item::Variable(id) if module[id].storage == storage && entry.value_of(id).is_none() => Some((position, id)),
        _ => None,
    });
    match found {
        Some((_, id)) if module.types.as_struct(module[id].ty).is_some() => id,
        Some((position, id)) => {
            let member = Member::new(module[id].name, module[id].ty, module[id].span);
            let variable = wrapper(module, position, name, member, storage);
            if matches!(storage, Storage::RayPayload | Storage::CallableData) {
                // There may be several, beside the one that the shader was given.
                module[variable].name = module.symbols.intern(&[&module[module[id].name], name].concat());
            }
            let whole = module.variable(variable);
            entry.replace(id, module.member(whole, 0));
            variable
        }
        None => {
            let member = Member::new(module.symbols.intern("unused"), filler, module.span);
            let position = module.items.iter().position(|item| matches!(item, Item::Function(_) | Item::Prototype(_)));
            wrapper(module, position.unwrap_or(0), name, member, storage)
        }
    }
}

/// Turns a global into the entry point's next parameter.
pub(super) fn make_parameter(module: &mut Module, entry: &mut Entry, id: VariableId, direction: Direction) {
    module.items.retain(|&item| item != Item::Variable(id));
    module[id].storage = Storage::Parameter(direction);
    module[entry.function].parameters.push(id);
    entry.handed_down.push(id);
}

/// Makes parameters of what the shader is given, and statics of what it passes on.
pub(super) fn prepare(module: &mut Module, entry: &mut Entry) {
    let stage = module.stage;
    let given = match stage {
        Stage::AnyHit | Stage::ClosestHit | Stage::Miss => Some(Storage::IncomingRayPayload),
        Stage::Callable => Some(Storage::IncomingCallableData),
        _ => None,
    };
    if let Some(storage) = given {
        let payload = as_struct(module, entry, storage, "Payload", TypeId::UINT);
        make_parameter(module, entry, payload, Direction::InOut);
    }
    if matches!(stage, Stage::AnyHit | Stage::ClosestHit | Stage::Intersection) {
        let attributes = as_struct(module, entry, Storage::HitAttribute, "Attributes", TypeId::VEC2);
        if stage == Stage::Intersection {
            module[attributes].storage = Storage::Private;
            entry.payload = Some(module.variable(attributes));
        } else {
            make_parameter(module, entry, attributes, Direction::In);
        }
    }
    for storage in [Storage::RayPayload, Storage::CallableData] {
        let count = module.globals().filter(|&id| module[id].storage == storage).count();
        for _ in 0..count {
            let payload = as_struct(module, entry, storage, "Payload", TypeId::UINT);
            module[payload].storage = Storage::Private;
        }
    }
}

/// The members of HLSL's `RayDesc`.
const RAY_MEMBERS: [(&str, TypeId); 4] =
    [("Origin", TypeId::VEC3), ("TMin", TypeId::FLOAT), ("Direction", TypeId::VEC3), ("TMax", TypeId::FLOAT)];

/// Leaves the declaration of `RayDesc` to HLSL, if the module has one just like it.
pub(super) fn adopt_ray_description(module: &mut Module) {
    let found = module.items.iter().enumerate().find_map(|(position, item)| match *item {
        Item::Struct(id) if &module[module[id].name] == "RayDesc" => Some((position, id)),
        _ => None,
    });
    if let Some((position, id)) = found
        && module[id].members.iter().map(|member| (&module[member.name], member.ty)).eq(RAY_MEMBERS)
    {
        module[id].kind = StructKind::BuiltIn;
        module.items.remove(position);
    }
}

/// HLSL's `RayDesc`, from an origin, a least distance, a direction and a greatest distance.
fn describe_ray(editor: &mut Editor<'_>, parts: &[ExprId]) -> ExprId {
    let name = editor.symbols.intern("RayDesc");
    let known = editor.structs.iter().find(|(_, it)| it.name == name && it.kind == StructKind::BuiltIn).map(|it| it.0);
    let id = known.unwrap_or_else(|| {
        let members = RAY_MEMBERS.map(|(name, ty)| Member::new(editor.symbols.intern(name), ty, editor.span)).into();
        editor.add_struct(name, StructKind::BuiltIn, members).0
    });
    let ty = editor.types.intern(Type::Struct(id));
    let is_member = |part: ExprId, ray, at| matches!(editor[part].kind, ExprKind::Member(of, it) if it == at && editor.same(of, ray));
    if let ExprKind::Member(ray, _) = editor[parts[0]].kind
        && editor.ty(ray) == ty
        && parts.iter().zip(0..).all(|(&part, at)| is_member(part, ray, at))
    {
        return ray;
    }
    let value = editor.construct(ty, parts);
    let ray = editor.temporary(value);
    editor[ray].name = editor.symbols.intern("ray");
    editor.emit(StmtKind::Declare(ray));
    editor.variable(ray)
}

pub(super) fn intrinsic(
    editor: &mut Editor<'_>,
    code: &Code<'_>,
    expr: ExprId,
    op: Op,
    arguments: &[ExprId],
) -> Result<ExprId> {
    use Op::*;
    let ty = editor.ty(expr);
    let payload = |editor: &Editor<'_>, place: ExprId| match editor[place].kind {
        ExprKind::Member(wrapper, _) => wrapper,
        _ => place,
    };
    let (form, name, arguments): (_, _, Exprs) = match op {
        IgnoreIntersection | TerminateRay => return Ok(expr),
        TraceRay => {
            let last = [describe_ray(editor, &arguments[6..10]), payload(editor, arguments[10])];
            (NativeForm::Function, "TraceRay", arguments[..6].iter().copied().chain(last).collect())
        }
        ExecuteCallable => {
            (NativeForm::Function, "CallShader", Exprs::from_slice(&[arguments[0], payload(editor, arguments[1])]))
        }
        ReportIntersection => {
            (NativeForm::Function, "ReportHit", arguments.iter().copied().chain(code.entry.payload).collect())
        }
        QueryInitialize => {
            let ray = describe_ray(editor, &arguments[4..]);
            (NativeForm::Method, "TraceRayInline", arguments[..4].iter().copied().chain([ray]).collect())
        }
        QueryProceed => (NativeForm::Method, "Proceed", arguments.into()),
        QueryTerminate => (NativeForm::Method, "Abort", arguments.into()),
        QueryGenerateIntersection => (NativeForm::Method, "CommitProceduralPrimitiveHit", arguments.into()),
        QueryConfirmIntersection => (NativeForm::Method, "CommitNonOpaqueTriangleHit", arguments.into()),
        _ => return question(editor, code.model, op, arguments, ty),
    };
    Ok(editor.native(form, name, &arguments, ty, ExprFlags::EFFECTS))
}

/// Lowers a function that only reads a ray query.
fn question(editor: &mut Editor<'_>, model: Model, op: Op, arguments: &[ExprId], ty: TypeId) -> Result<ExprId> {
    use Op::*;
    let committed = arguments.get(1).and_then(|&it| editor.fold(it)).and_then(|it| editor.as_literal(it));
    let committed = committed.map(Literal::as_bool);
    let name = match op {
        QueryRayTMin => "RayTMin",
        QueryRayFlags => "RayFlags",
        QueryWorldRayOrigin => "WorldRayOrigin",
        QueryWorldRayDirection => "WorldRayDirection",
        QueryCandidateOpaque => "CandidateProceduralPrimitiveNonOpaque",
        QueryType if committed == Some(true) => "Status",
        QueryType => "Type",
        QueryT if committed == Some(true) => "RayT",
        QueryT => "TriangleRayT",
        QueryInstanceCustomIndex => "InstanceID",
        QueryInstanceId => "InstanceIndex",
        QueryRecordOffset => "InstanceContributionToHitGroupIndex",
        QueryGeometryIndex => "GeometryIndex",
        QueryPrimitiveIndex => "PrimitiveIndex",
        QueryBarycentrics => "TriangleBarycentrics",
        QueryFrontFace => "TriangleFrontFace",
        QueryObjectRayDirection => "ObjectRayDirection",
        QueryObjectRayOrigin => "ObjectRayOrigin",
        QueryObjectToWorld => "ObjectToWorld4x3",
        QueryWorldToObject => "WorldToObject4x3",
        _ => return Err(model.lacks(editor.span, &format!("`{}`", op.row().glsl), Target::Vulkan)),
    };
    let name = [committed.map_or("", |committed| if committed { "Committed" } else { "Candidate" }), name].concat();
    let answer = unsigned_call(editor, NativeForm::Method, &name, &arguments[..1], ty);
    Ok(if op == QueryCandidateOpaque { editor.unary(UnaryOp::Not, answer) } else { answer })
}
