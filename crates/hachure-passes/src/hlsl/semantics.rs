//! What each input and output is called in a Direct3D signature, and in what shape it travels.

use hachure_ir::{
    BinaryOp, BuiltIn, DepthPromise, ExprFlags, ExprId, ExprKind, Exprs, Flags, Interpolation, MatrixOrder, Member,
    Module, NativeForm, Primitive, Scalar, Scalars, Semantic, ShaderModel, Stage, Storage, Switch, Target, Type,
    TypeId, VariableId,
};
use hachure_source::Result;
use smallvec::{SmallVec, smallvec};

use super::Model;

/// How a variable's value lies in its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Carriage {
    /// One field of the variable's own type.
    Whole,
    /// One `uint`, for an `int`.
    Unsigned,
    /// `SV_Position`, whose `w` is the reciprocal of `gl_FragCoord`'s.
    FragCoord,
    /// The components from this one on, of a colour that it may share with others.
    Components(u8),
    /// One flat field, which `GetAttributeAtVertex` reads for each vertex of the triangle.
    PerVertex,
    /// This many of its elements or components, up to four to a field.
    Elements(u32),
}

/// The fields for one variable.
pub(super) type Fields = SmallVec<[Member; 1]>;

/// The name that a person gives the field for a system value, and the first model that has it.
fn system_value(built_in: BuiltIn) -> Option<(&'static str, ShaderModel)> {
    use {BuiltIn::*, ShaderModel::*};
    Some(match built_in {
        Position | FragCoord => ("position", Level9_3),
        ClipDistance => ("clipDistance", V4_0),
        CullDistance => ("cullDistance", V4_0),
        VertexIndex => ("vertexId", V4_0),
        InstanceIndex => ("instanceId", V4_0),
        BaseVertex => ("baseVertex", V6_8),
        BaseInstance => ("baseInstance", V6_8),
        ViewIndex | ViewId => ("viewId", V6_1),
        PrimitiveId => ("primitiveId", V4_0),
        Layer => ("layer", V4_0),
        ViewportIndex => ("viewport", V4_0),
        InvocationId => ("invocationId", V5_0),
        TessCoord => ("domainLocation", V5_0),
        TessLevelOuter => ("edges", V5_0),
        TessLevelInner => ("inside", V5_0),
        FrontFacing => ("isFrontFace", V4_0),
        FragDepth => ("depth", Level9_3),
        FragStencil => ("stencilRef", V5_0),
        SampleId => ("sampleIndex", V4_1),
        SampleMask => ("coverage", V4_1),
        Barycentrics => ("barycentrics", V6_1),
        LinearBarycentrics => ("linearBarycentrics", V6_1),
        ShadingRate => ("shadingRate", V6_4),
        WorkgroupId => ("groupId", V4_0),
        LocalInvocationId => ("groupThreadId", V4_0),
        GlobalInvocationId => ("dispatchThreadId", V4_0),
        LocalInvocationIndex => ("groupIndex", V4_0),
        CullPrimitive => ("isCulled", V6_5),
        _ => return None,
    })
}

fn semantic(module: &mut Module, name: &str, index: Option<u32>) -> Option<Semantic> {
    Some(Semantic { name: module.symbols.intern(name), index })
}

/// The field of a system value.
pub(super) fn system_field(module: &mut Module, name: &str, semantic_name: &str, ty: TypeId) -> Member {
    let mut field = Member::new(module.symbols.intern(name), ty, module.span);
    field.qualifiers.semantic = semantic(module, semantic_name, None);
    field
}

/// The fields that carry an input or output, or those of one vertex if it is arrayed.
pub(super) fn fields(module: &mut Module, model: Model, id: VariableId) -> Result<(Carriage, Fields)> {
    let variable = &module[id];
    let per_vertex = variable.qualifiers.interpolation == Some(Interpolation::PerVertex);
    let arrayed = per_vertex || variable.is(Flags::ARRAYED);
    let ty = module.types.as_array(variable.ty).filter(|_| arrayed).map_or(variable.ty, |(element, _)| element);
    let mut field = Member::new(variable.name, ty, variable.span);
    field.source_name = variable.source_name;
    field.qualifiers = variable.qualifiers;
    field.qualifiers.flags -= Flags::ARRAYED;
    if variable.storage == Storage::Output && variable.is(Flags::INVARIANT) {
        field.qualifiers.flags |= Flags::PRECISE;
    }
    let (carriage, fields) = match field.qualifiers.built_in {
        Some(built_in) => system_fields(module, model, id, built_in, field)?,
        None if per_vertex => {
            model.require(ShaderModel::V6_1, field.span, "an input that is read for each vertex")?;
            if field.ty.is_matrix() || !field.ty.is_numeric() {
                return Err(model.lacks(field.span, "reading this type for each vertex", Target::Vulkan));
            }
            field.qualifiers.interpolation = Some(Interpolation::Flat);
            (Carriage::PerVertex, smallvec![user_field(module, model, id, field)?])
        }
        None => (Carriage::Whole, smallvec![user_field(module, model, id, field)?]),
    };
    module[id].qualifiers.semantic = fields.first().and_then(|field| field.qualifiers.semantic);
    Ok((carriage, fields))
}

fn user_field(module: &mut Module, model: Model, id: VariableId, mut field: Member) -> Result<Member> {
    let qualifiers = &mut field.qualifiers;
    if module.type_contains(field.ty, &|ty| matches!(ty, Type::Numeric(scalar, _) if scalar.bits() == 64)) {
        return Err(model.lacks(field.span, "64-bit inputs and outputs", Target::Vulkan));
    }
    if !matches!(qualifiers.interpolation, None | Some(Interpolation::Smooth)) {
        model.require(ShaderModel::V4_0, field.span, "this kind of interpolation")?;
    }
    if qualifiers.flags.contains(Flags::SAMPLE) {
        model.require(ShaderModel::V4_1, field.span, "interpolation at each sample")?;
    }
    let (location, component) = (qualifiers.location.unwrap_or(0), qualifiers.component.unwrap_or(0));
    if (module.stage, module[id].storage) == (Stage::Fragment, Storage::Output) {
        if component != 0 && !field.ty.is_numeric() {
            return Err(model.lacks(
                field.span,
                "an array of colours that starts at a later component",
                Target::Vulkan,
            ));
        }
        // The second source of dual-source blending is Direct3D's second target.
        let target = location.saturating_add(qualifiers.index.map_or(0, u32::from));
        if target.saturating_add(module.types.as_array(field.ty).and_then(|(_, size)| size.count()).unwrap_or(1)) > 8 {
            return Err(model.lacks(field.span, "more than eight colour outputs", Target::Vulkan));
        }
        if target >= 4 {
            model.require(ShaderModel::V4_0, field.span, "more than four colour outputs")?;
        }
        qualifiers.semantic = semantic(module, "SV_Target", Some(target));
    } else if qualifiers.semantic.is_none() {
        let is_attribute = (module.stage, module[id].storage) == (Stage::Vertex, Storage::Input);
        if location.saturating_add(module.slots(field.ty)) > if is_attribute { 16 } else { 8 } {
            model.require(ShaderModel::V4_0, field.span, "a location as high as this")?;
        }
        let name = ["TEXCOORD", "TEXCOORD_Y", "TEXCOORD_Z", "TEXCOORD_W"][usize::from(component & 3)];
        qualifiers.semantic = semantic(module, name, Some(location));
        // Each location holds one of the IR's columns.
        qualifiers.matrix_order = Some(MatrixOrder::ColumnMajor);
    }
    if qualifiers.interpolation == Some(Interpolation::Flat) || field.ty.is_of(Scalars::INTEGERS) {
        qualifiers.flags -= Flags::CENTROID | Flags::SAMPLE;
    }
    Ok(field)
}

fn system_fields(
    module: &mut Module,
    model: Model,
    id: VariableId,
    built_in: BuiltIn,
    mut field: Member,
) -> Result<(Carriage, Fields)> {
    let is_input = module[id].storage == Storage::Input;
    let Some((name, since)) = system_value(built_in) else {
        return Err(model.lacks(field.span, &format!("`{}`", &module[field.source_name]), Target::Vulkan));
    };
    let since = match built_in {
        BuiltIn::FragCoord => ShaderModel::V4_0,
        BuiltIn::SampleMask if is_input => ShaderModel::V5_0,
        BuiltIn::Layer | BuiltIn::ViewportIndex if !is_input && module.stage != Stage::Geometry => ShaderModel::V5_0,
        _ => since,
    };
    if model.0 < since {
        let what = format!("`{}` (`{}`)", &module[field.source_name], built_in.hlsl_name());
        return Err(model.lacks(field.span, &what, Target::Hlsl(since)));
    }
    let semantic_name = match (built_in, module.modes.depth) {
        (BuiltIn::FragDepth, Some(DepthPromise::Greater)) if model.0 >= ShaderModel::V5_0 => "SV_DepthGreaterEqual",
        (BuiltIn::FragDepth, Some(DepthPromise::Less)) if model.0 >= ShaderModel::V5_0 => "SV_DepthLessEqual",
        (BuiltIn::InvocationId, _) if module.stage == Stage::TessControl => "SV_OutputControlPointID",
        _ => built_in.hlsl_name(),
    };
    field.name = module.symbols.intern(name);
    field.qualifiers.semantic = semantic(module, semantic_name, None);
    field.qualifiers.interpolation = None;

    let (edges, inside, axes) = match module.modes.input_primitive {
        Some(Primitive::Quads) => (4, 2, 2),
        Some(Primitive::Isolines) => (2, 0, 2),
        _ => (3, 1, 3),
    };
    let carriage = match built_in {
        BuiltIn::FragCoord => {
            if matches!(depth_promise(module), Some(DepthPromise::Greater | DepthPromise::Less)) {
                // Direct3D demands this of a shader that promises something about its depth.
                field.qualifiers.interpolation = Some(Interpolation::NoPerspective);
                field.qualifiers.flags |= Flags::CENTROID;
            }
            Carriage::FragCoord
        }
        BuiltIn::ClipDistance | BuiltIn::CullDistance => return Ok(distance_fields(module, name, &field)),
        BuiltIn::SampleMask => {
            field.ty = TypeId::UINT;
            Carriage::Elements(1)
        }
        BuiltIn::TessCoord => {
            field.ty = TypeId::vector(Scalar::F32, axes);
            if axes == 3 { Carriage::Whole } else { Carriage::Elements(2) }
        }
        BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => {
            let count = if built_in == BuiltIn::TessLevelOuter { edges } else { inside };
            let declared = field.ty;
            field.ty = match count {
                0 => return Ok((Carriage::Elements(0), Fields::new())),
                1 => TypeId::FLOAT,
                _ => module.types.array(TypeId::FLOAT, count),
            };
            if field.ty == declared { Carriage::Whole } else { Carriage::Elements(count) }
        }
        BuiltIn::LinearBarycentrics => {
            field.qualifiers.interpolation = Some(Interpolation::NoPerspective);
            field.qualifiers.semantic = semantic(module, semantic_name, Some(1));
            Carriage::Whole
        }
        _ if field.ty == TypeId::INT => {
            field.ty = TypeId::UINT;
            Carriage::Unsigned
        }
        _ => Carriage::Whole,
    };
    Ok((carriage, smallvec![field]))
}

/// The promise about depth, if the shader writes one.
pub(super) fn depth_promise(module: &Module) -> Option<DepthPromise> {
    module.modes.depth.filter(|_| module.find_built_in(BuiltIn::FragDepth, Storage::Output).is_some())
}

/// Clip and cull distances travel in vectors, since only two registers may hold them.
fn distance_fields(module: &mut Module, name: &str, field: &Member) -> (Carriage, Fields) {
    let count = module.part_count(field.ty);
    let fields = (0..count.div_ceil(4)).map(|index| {
        let mut field = field.clone();
        field.ty = TypeId::vector(Scalar::F32, (count - 4 * index).min(4) as u8);
        field.qualifiers.semantic = field.qualifiers.semantic.map(|it| Semantic { index: Some(index), ..it });
        if count > 4 {
            field.name = module.symbols.intern(&format!("{name}{index}"));
        }
        field
    });
    (Carriage::Elements(count), fields.collect())
}

/// The value of a variable of type `ty`, from its fields.
pub(super) fn read(module: &mut Module, carriage: Carriage, fields: &[ExprId], ty: TypeId) -> ExprId {
    match carriage {
        Carriage::Whole => fields[0],
        Carriage::Unsigned => module.convert(fields[0], Scalar::I32),
        Carriage::FragCoord => {
            let (one, w) = (module.float(1.0), module.part(fields[0], 3));
            let reciprocal = module.binary(BinaryOp::Divide, one, w);
            if !module.modes.switches.contains(&Switch::PixelCenterInteger) {
                let xyz = module.components(fields[0], 0, 3);
                return module.concatenate(&[xyz, reciprocal]);
            }
            let (xy, half, z) = (module.components(fields[0], 0, 2), module.float(0.5), module.part(fields[0], 2));
            let corner = module.binary(BinaryOp::Subtract, xy, half);
            module.concatenate(&[corner, z, reciprocal])
        }
        Carriage::Components(first) => module.components(fields[0], first, ty.rows()),
        Carriage::PerVertex => {
            let attribute = module.ty(fields[0]);
            let vertices: Exprs = (0..module.part_count(ty))
                .map(|vertex| {
                    let arguments = [fields[0], module.uint(vertex.min(2))];
                    module.native(
                        NativeForm::Function,
                        "GetAttributeAtVertex",
                        &arguments,
                        attribute,
                        ExprFlags::empty(),
                    )
                })
                .collect();
            module.construct(ty, &vertices)
        }
        Carriage::Elements(count) => {
            let scalar = module.types.innermost(ty).scalar().unwrap_or(Scalar::F32);
            let parts: Exprs = (0..module.part_count(ty))
                .map(|index| {
                    if index >= count {
                        return module.number(0.0, scalar);
                    }
                    let element = element(module, fields, index);
                    module.convert(element, scalar)
                })
                .collect();
            let parts = module.list(&parts);
            module.add(ExprKind::Construct(parts), ty)
        }
    }
}

/// Where element number `index` of a variable with [`Carriage::Elements`] lies.
pub(super) fn element(module: &mut Module, fields: &[ExprId], index: u32) -> ExprId {
    let field = fields[index as usize / 4];
    if module.ty(field).is_scalar() { field } else { module.part(field, index % 4) }
}
