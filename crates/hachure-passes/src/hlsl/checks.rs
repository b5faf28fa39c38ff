//! Refuses the stages, types and modes that the shader model lacks. Operations are checked where they are lowered.

use hachure_ir::{
    ArraySize, BinaryOp, BufferAccess, BufferForm, Dimension, ExprId, ExprKind, Flags, Item, Module, Op, Scalar,
    Scalars, ShaderModel, ShaderModel::*, Stage, StmtKind, Storage, StructKind, Switch, Target, TextureClass, Type,
    TypeId, UnaryOp, VariableId, for_each_statement,
};
use hachure_source::{Diagnostic, Result, Span};

use super::Model;
use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let (model, module) = (Model::of(lowering), &mut *lowering.module);
    let span = module.entry_span();
    let since = match module.stage {
        Stage::Vertex | Stage::Fragment => Level9_3,
        Stage::Geometry if module.modes.invocations.unwrap_or(1) > 1 => V5_0,
        Stage::Geometry | Stage::Compute => V4_0,
        Stage::TessControl | Stage::TessEvaluation => V5_0,
        Stage::Task | Stage::Mesh => V6_5,
        _ => V6_3,
    };
    if model.0 < since {
        return model.require(since, span, &format!("this {} shader", module.stage.description()));
    }
    if module.usage.has_intrinsic(Op::DebugPrint) {
        let mut prints = (0..module.expression_count()).map(|at| &module[ExprId::new(at)]);
        let print = prints.find(|expr| matches!(expr.kind, ExprKind::Intrinsic(Op::DebugPrint, _)));
        let message = "Direct3D has nowhere to print to, so this prints nothing";
        lowering.warnings.extend(print.map(|print| *Diagnostic::warning(print.span, message)));
    }
    modes(module, model, span)?;
    declarations(module, model)?;
    expressions(module, model)
}

fn modes(module: &mut Module, model: Model, span: Span) -> Result<()> {
    use Switch::*;
    for at in 0..module.modes.switches.len() {
        match module.modes.switches[at] {
            OriginUpperLeft | PixelCenterInteger | PointMode => {}
            EarlyFragmentTests => model.require(V5_0, span, "early fragment tests")?,
            DerivativeGroupQuads | DerivativeGroupLinear => model.require(V6_6, span, "derivatives in this stage")?,
            PixelInterlockOrdered | PixelInterlockUnordered | SampleInterlockOrdered | SampleInterlockUnordered => {
                model.require(V5_1, span, "fragment shader interlock")?;
                for variable in
                    module.variables.values_mut().filter(|it| matches!(it.storage, Storage::Uniform | Storage::Buffer))
                {
                    variable.qualifiers.flags |= Flags::RASTER_ORDERED;
                }
            }
            other => return Err(model.lacks(span, &format!("`{}`", other.word()), Target::Vulkan)),
        }
    }
    if module.modes.subgroup_size.is_some() {
        model.require(V6_6, span, "a wave size")?;
    }
    let [x, y, z] = module.modes.workgroup_size.unwrap_or([1; 3]).map(u64::from);
    let threads = x.saturating_mul(y).saturating_mul(z);
    if threads > if module.stage == Stage::Compute { 1024 } else { 128 } || z > 64 {
        return Err(model.lacks(span, "a workgroup of this size", Target::Vulkan));
    }
    if threads > 768 || z > 1 {
        model.require(V5_0, span, "a workgroup of this size")?;
    }
    Ok(())
}

/// What is special about a type, and the first model that has it, if any does. Its parts don't count.
fn demand(module: &Module, ty: Type) -> Option<(&'static str, Option<ShaderModel>)> {
    let (what, since) = match ty {
        Type::Numeric(Scalar::I8 | Scalar::U8, _) => return Some(("8-bit integers", None)),
        Type::BufferReference(_) => return Some(("buffer references", None)),
        Type::Numeric(Scalar::I16 | Scalar::U16 | Scalar::F16, _) => ("16-bit types", V6_2),
        Type::Numeric(Scalar::I64 | Scalar::U64, _) => ("64-bit integers", V6_0),
        Type::Numeric(Scalar::F64, _) => ("doubles", V5_0),
        Type::AccelerationStructure => ("acceleration structures", V6_3),
        Type::RayQuery => ("ray queries", V6_5),
        Type::Array(element, ArraySize::Runtime) if module.is_opaque(element) => {
            ("unbounded arrays of resources", V5_1)
        }
        Type::Texture(texture) => match (texture.class, texture.dimension) {
            (TextureClass::Storage, _) if texture.multisampled => return Some(("multisampled storage images", None)),
            _ if texture.scalar.bits() == 64 => ("64-bit texels", V6_6),
            (TextureClass::Storage, _) => ("storage images", V5_0),
            (_, Dimension::Cube) if texture.arrayed => ("arrays of cube maps", V4_1),
            _ if texture.multisampled => ("multisampled textures of any sample count", V4_1),
            (_, Dimension::Buffer | Dimension::Rectangle) => ("this kind of texture", V4_0),
            _ if texture.arrayed || !texture.scalar.is_float() => ("this kind of texture", V4_0),
            _ => return None,
        },
        Type::Struct(id) => match module[id].kind {
            StructKind::Buffer(_, BufferForm::Members | BufferForm::Constant) => return None,
            StructKind::Buffer(
                _,
                BufferForm::Structured(BufferAccess::ReadWrite) | BufferForm::Bytes(BufferAccess::ReadWrite),
            ) if module.stage != Stage::Compute => ("writable buffers in this stage", V5_0),
            StructKind::Buffer(..) => ("storage buffers", V4_0),
            _ => return None,
        },
        _ => return None,
    };
    Some((what, Some(since)))
}

fn check(module: &Module, model: Model, ty: Type, span: Span) -> Result<()> {
    match demand(module, ty) {
        None => Ok(()),
        Some((what, Some(since))) => model.require(since, span, what),
        Some((what, None)) => Err(model.lacks(span, what, Target::Vulkan)),
    }
}

/// Checks a type and its elements. Members are checked where their struct is declared.
#[inline]
fn check_declared(module: &Module, model: Model, ty: TypeId, span: Span) -> Result<()> {
    if ty.scalar().is_some_and(|scalar| scalar.bits() == 32) {
        return Ok(());
    }
    check(module, model, module.types.get(ty), span)?;
    module.types.as_array(ty).map_or(Ok(()), |(element, _)| check_declared(module, model, element, span))
}

fn declarations(module: &Module, model: Model) -> Result<()> {
    for &item in &module.items {
        let members = match item {
            Item::Struct(id) => &module[id].members[..],
            Item::Variable(id) => {
                check_declared(module, model, module[id].ty, module[id].span)?;
                module.members(module.types.innermost(module[id].ty))
            }
            _ => continue,
        };
        members.iter().try_for_each(|member| check_declared(module, model, member.ty, member.span))?;
    }
    let check_local = |id: VariableId| check_declared(module, model, module[id].ty, module[id].span);
    if module.variables.ids().all(|id| !module[id].storage.is_in_function() || check_local(id).is_ok()) {
        return Ok(());
    }
    // The table also holds the locals of functions that have been dropped.
    let mut locals = Vec::new();
    for function in module.definitions() {
        locals.extend(&module[function].parameters);
        for_each_statement(&module[function].body, &mut |statement| {
            if let StmtKind::Declare(id) = statement.kind {
                locals.push(id);
            }
        });
    }
    locals.into_iter().try_for_each(check_local)
}

fn expressions(module: &Module, model: Model) -> Result<()> {
    const EVERYWHERE: Scalars = Scalars::of(&[Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32]);
    let is_level_9 = model.0 == Level9_3;
    if EVERYWHERE.contains(module.usage.scalars) && !is_level_9 {
        return Ok(());
    }
    let mut verdict = Ok(());
    let mut visit = |expr: ExprId| {
        let span = module[expr].span;
        if verdict.is_ok() {
            verdict = check(module, model, module.types.get(module.ty(expr)), span);
        }
        // Feature level 9 computes its integers as floats.
        let needs_bits = match module[expr].kind {
            ExprKind::Binary(op, ..) => (BinaryOp::ShiftLeft..=BinaryOp::BitXor).contains(&op),
            ExprKind::Unary(op, _) => op == UnaryOp::Complement,
            _ => false,
        };
        if verdict.is_ok() && needs_bits && !module[expr].is_constant() {
            verdict = model.require(V4_0, span, "bitwise operators");
        }
    };
    module.definitions().for_each(|function| module.walk_block(&module[function].body, &mut visit));
    module.globals().filter_map(|id| module[id].initializer).for_each(|value| module.walk(value, &mut visit));
    verdict
}
