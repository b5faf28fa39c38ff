//! Built-in functions that HLSL has in another form, or only from some model on.

use hachure_ir::{
    BinaryOp, Editor, ExprFlags, ExprId, ExprKind, ExprList, Exprs, Interpolation, Module, NativeForm, Op, Scalar,
    ShaderModel, Stage, Stages, StmtKind, Target, TypeId,
};
use hachure_source::Result;

use super::{
    Model,
    code::{Code, is_spelled_by_printer},
    memory, rays, stages,
};

/// Emits a call that is made for its effects.
pub(super) fn act(editor: &mut Editor<'_>, form: NativeForm, name: &str, arguments: &[ExprId]) {
    let call = editor.native(form, name, arguments, TypeId::VOID, ExprFlags::EFFECTS);
    editor.emit(StmtKind::Evaluate(call));
}

/// Stands for an operation without a result that has become statements.
pub(super) fn nothing(editor: &mut Editor<'_>) -> ExprId {
    editor.bool(false)
}

/// The first model that has HLSL's function for `op`.
fn since(op: Op) -> ShaderModel {
    use {Op::*, ShaderModel::*};
    match op {
        DdxFine | DdyFine | DdxCoarse | DdyCoarse | InterpolateAtCentroid | InterpolateAtSample | TexelsResident => {
            V5_0
        }
        InterpolateAtOffset | IncrementCounter | DecrementCounter | Append | Consume => V5_0,
        IsHelper => V6_6,
        Bitcast => V4_0,
        _ if (SubgroupElect..=ReadFirstInvocation).contains(&op) => V6_0,
        _ => Level9_3,
    }
}

/// Whether HLSL's function computes in doubles. The others would silently go through floats.
fn takes_doubles(op: Op) -> bool {
    use Op::*;
    op > Fma && !(Length..=Determinant).contains(&op)
        || matches!(op, Abs | Min | Max | Clamp | Saturate | Fma | Reciprocal | Transpose)
}

pub(super) fn lower(editor: &mut Editor<'_>, code: &Code<'_>, expr: ExprId, op: Op, list: ExprList) -> Result<ExprId> {
    let (model, ty, span) = (code.model, editor.ty(expr), editor.span);
    let first = editor[list].first().map_or(TypeId::VOID, |&argument| editor.ty(argument));
    if first.scalar() == Some(Scalar::F64) && !takes_doubles(op) {
        let what = format!("`{}` on doubles", op.row().glsl);
        return editor.fold(expr).ok_or_else(|| model.lacks(span, &what, Target::Vulkan));
    }
    if op < Op::Bitcast && is_spelled_by_printer(op) {
        return Ok(expr);
    }
    let named = |what: &str| match (op.row().glsl, op.row().hlsl) {
        ("", "") => String::from(what),
        ("", name) | (name, _) => format!("`{name}`"),
    };
    if model.0 < since(op) {
        return Err(model.lacks(span, &named("this operation"), Target::Hlsl(since(op))));
    }
    let arguments = editor.arguments(list);
    let mut method = |name| editor.native(NativeForm::Method, name, &arguments, ty, ExprFlags::EFFECTS);
    Ok(match op {
        Op::IncrementCounter => method("IncrementCounter"),
        Op::DecrementCounter => method("DecrementCounter"),
        Op::Append => method("Append"),
        Op::Consume => method("Consume"),
        Op::Combine => expr,
        Op::Bitcast => bitcast(editor, code, expr, arguments[0])?,
        Op::BytesAt => match memory::bytes_at(editor, expr) {
            Some(place) => memory::load(editor, model, place)?,
            None => expr,
        },
        // Before 5.1 an index into resources is constant, and so uniform.
        Op::NonUniform if model.0 < ShaderModel::V5_1 || !ty.is_scalar() => arguments[0],
        Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset
            if is_flat(editor, arguments[0]) =>
        {
            arguments[0]
        }
        Op::InterpolateAtOffset => {
            let sixteen = editor.float(16.0);
            let offset = editor.convert(arguments[1], Scalar::F32);
            let steps = editor.binary(BinaryOp::Multiply, offset, sixteen);
            let steps = editor.intrinsic(Op::Floor, &[steps]);
            let steps = editor.convert(steps, Scalar::I32);
            let name = "EvaluateAttributeSnapped";
            editor.native(NativeForm::Function, name, &[arguments[0], steps], ty, ExprFlags::empty())
        }
        Op::Demote => {
            editor.emit(StmtKind::Discard);
            nothing(editor)
        }
        // Rasterizer-ordered views order every access by themselves.
        Op::BeginInterlock | Op::EndInterlock => nothing(editor),
        Op::DebugPrint => nothing(editor),
        Op::TexelsResident => {
            let status = editor.convert(arguments[0], Scalar::U32);
            editor.native(NativeForm::Function, op.row().hlsl, &[status], ty, ExprFlags::empty())
        }
        _ if (Op::Barrier..=Op::GroupMemoryBarrier).contains(&op) => barrier(editor, model, expr, op)?,
        _ if (Op::SubgroupBarrier..=Op::SubgroupMemoryBarrierShared).contains(&op) => barrier(editor, model, expr, op)?,
        _ if (Op::EmitVertex..=Op::EmitMeshTasks).contains(&op) => {
            stages::intrinsic(editor, code, expr, op, &arguments)?
        }
        _ if op >= Op::TraceRay => rays::intrinsic(editor, code, expr, op, &arguments)?,
        _ if is_spelled_by_printer(op) => expr,
        _ => return Err(model.lacks(span, &named("this operation"), Target::Vulkan)),
    })
}

/// Whether `place` is part of an input that isn't interpolated, and that HLSL therefore won't evaluate anywhere else.
fn is_flat(module: &Module, place: ExprId) -> bool {
    match module[place].kind {
        ExprKind::Member(base, index) => {
            module.members(module.ty(base))[index as usize].qualifiers.interpolation == Some(Interpolation::Flat)
                || is_flat(module, base)
        }
        ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => is_flat(module, base),
        _ => false,
    }
}

fn barrier(editor: &mut Editor<'_>, model: Model, expr: ExprId, op: Op) -> Result<ExprId> {
    if op == Op::Barrier && editor.stage == Stage::TessControl {
        return Err(model.lacks(editor.span, "a barrier inside a branch, a loop or another function", Target::Vulkan));
    }
    model.require(if op == Op::Barrier { ShaderModel::V4_0 } else { ShaderModel::V5_0 }, editor.span, "barriers")?;
    let name = match op {
        _ if !Stages::WORKGROUP.has(editor.stage) => "DeviceMemoryBarrier",
        Op::SubgroupMemoryBarrierShared => "GroupMemoryBarrier",
        // A wave runs in step, so only its memory needs ordering.
        _ if op >= Op::SubgroupBarrier => "AllMemoryBarrier",
        _ => return Ok(expr),
    };
    Ok(editor.native(NativeForm::Function, name, &[], TypeId::VOID, ExprFlags::EFFECTS))
}

/// Leaves the printer only what `asfloat`, `asuint` and their kin do: keep the width of each component.
fn bitcast(editor: &mut Editor<'_>, code: &Code<'_>, expr: ExprId, value: ExprId) -> Result<ExprId> {
    let ty = editor.ty(expr);
    let (Some(from), Some(to)) = (editor.ty(value).scalar(), ty.scalar()) else { return Ok(expr) };
    if from.bits() == to.bits() && from.bits() != 64 {
        return Ok(if from.is_float() == to.is_float() { editor.convert(value, to) } else { expr });
    }
    if editor.function.is_none() {
        return code.folded(editor, expr);
    }
    let value = editor.bind(value);
    let width = from.bits().min(to.bits()).min(32);
    let mut pieces = Exprs::new();
    for index in 0..editor.ty(value).rows() {
        let component = editor.components(value, index, 1);
        split(editor, component, from, width, &mut pieces);
    }
    let components: Exprs =
        pieces.chunks((to.bits() / width) as usize).map(|pieces| join(editor, pieces, to, width)).collect();
    Ok(editor.construct(ty, &components))
}

/// Appends the bits of a scalar, lowest first, as `uint`s of `width` bits each.
fn split(editor: &mut Editor<'_>, value: ExprId, from: Scalar, width: u32, pieces: &mut Exprs) {
    if from == Scalar::F64 {
        let (low, high) = (editor.local("low", TypeId::UINT), editor.local("high", TypeId::UINT));
        act(editor, NativeForm::Function, "asuint", &[value, low, high]);
        return [low, high].into_iter().for_each(|word| split(editor, word, Scalar::U32, width, pieces));
    }
    let bits = editor.bitcast(value, from.unsigned());
    for shift in (0..from.bits()).step_by(width as usize) {
        let count = editor.number(shift.into(), from.unsigned());
        let shifted = if shift == 0 { bits } else { editor.binary(BinaryOp::ShiftRight, bits, count) };
        let mut piece = editor.convert(shifted, Scalar::U32);
        if width < 32 && shift + width < from.bits() {
            let mask = editor.uint((1 << width) - 1);
            piece = editor.binary(BinaryOp::BitAnd, piece, mask);
        }
        pieces.push(piece);
    }
}

/// The opposite of [`split`].
fn join(editor: &mut Editor<'_>, pieces: &[ExprId], to: Scalar, width: u32) -> ExprId {
    if to == Scalar::F64 {
        let words: Exprs = pieces.chunks(pieces.len() / 2).map(|half| join(editor, half, Scalar::U32, width)).collect();
        return editor.native(NativeForm::Function, "asdouble", &words, TypeId::of(to), ExprFlags::empty());
    }
    let mut bits = editor.convert(pieces[0], to.unsigned());
    for (index, &piece) in pieces.iter().enumerate().skip(1) {
        let piece = editor.convert(piece, to.unsigned());
        let count = editor.number(f64::from(width) * index as f64, to.unsigned());
        let shifted = editor.binary(BinaryOp::ShiftLeft, piece, count);
        bits = editor.binary(BinaryOp::BitOr, bits, shifted);
    }
    editor.bitcast(bits, to)
}
