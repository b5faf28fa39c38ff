//! Byte-address buffers, the lengths of buffers, and atomics.

use hachure_ir::{
    AtomicOp, BinaryOp, BufferForm, Editor, ExprFlags, ExprId, ExprKind, Exprs, Flags, Module, NativeForm, Op, Scalar,
    ShaderModel, StmtKind, StructKind, Target, TextureCall, TextureOp, TypeId, VariableId,
};
use hachure_source::Result;

use super::{Model, code::Code, intrinsics::act, literals, textures};

/// A value at a byte offset in a byte-address buffer.
#[derive(Clone, Copy)]
pub(super) struct Bytes {
    buffer: ExprId,
    offset: ExprId,
    ty: TypeId,
}

/// The buffer object and its form, if `array` is the one member of such an object.
fn buffer_of(module: &Module, array: ExprId) -> Option<(ExprId, BufferForm)> {
    let ExprKind::Member(buffer, _) = module[array].kind else { return None };
    match module[module.types.as_struct(module.ty(buffer))?].kind {
        StructKind::Buffer(_, form) => Some((buffer, form)),
        _ => None,
    }
}

/// Where `place` lies, if it is in a byte-address buffer.
pub(super) fn bytes_at(module: &mut Module, place: ExprId) -> Option<Bytes> {
    let ty = module.ty(place);
    match module[place].kind {
        ExprKind::Intrinsic(Op::BytesAt, list) => Some(Bytes { buffer: module[list][0], offset: module[list][1], ty }),
        ExprKind::Index(words, index) => {
            let (buffer, BufferForm::Bytes(_)) = buffer_of(module, words)? else { return None };
            let (index, four) = (module.convert(index, Scalar::U32), module.uint(4));
            Some(Bytes { buffer, offset: module.binary(BinaryOp::Multiply, index, four), ty })
        }
        _ => None,
    }
}

/// Whether `Load` to `Load4` can carry a `ty`.
fn is_words(ty: TypeId) -> bool {
    !ty.is_matrix() && ty.scalar().is_some_and(|scalar| scalar.bits() == 32)
}

pub(super) fn load(editor: &mut Editor<'_>, model: Model, place: Bytes) -> Result<ExprId> {
    let Bytes { buffer, offset, ty } = place;
    let Some(scalar) = ty.scalar().filter(|_| is_words(ty)) else {
        model.require(ShaderModel::V6_2, editor.span, "loading this type from a byte-address buffer")?;
        return Ok(editor.native(NativeForm::TypedMethod, "Load", &[buffer, offset], ty, ExprFlags::empty()));
    };
    let method = ["Load", "Load2", "Load3", "Load4"][usize::from(ty.rows()) - 1];
    let words =
        editor.native(NativeForm::Method, method, &[buffer, offset], ty.with_scalar(Scalar::U32), ExprFlags::empty());
    Ok(editor.bitcast(words, scalar))
}

fn visit_bytes(editor: &mut Editor<'_>, code: &mut Code<'_>, place: Bytes) -> Result<[ExprId; 2]> {
    Ok([editor.visit(code, place.buffer)?, editor.visit(code, place.offset)?])
}

/// Emits the assignment if it is to a byte-address buffer, and returns whether it is.
pub(super) fn store(editor: &mut Editor<'_>, code: &mut Code<'_>, target: ExprId, value: ExprId) -> Result<bool> {
    let Some(place) = bytes_at(editor, target) else { return Ok(false) };
    let [buffer, offset] = visit_bytes(editor, code, place)?;
    let value = editor.visit(code, value)?;
    let (method, value) = if is_words(place.ty) {
        (["Store", "Store2", "Store3", "Store4"][usize::from(place.ty.rows()) - 1], editor.bitcast(value, Scalar::U32))
    } else {
        code.model.require(ShaderModel::V6_2, editor.span, "storing this type in a byte-address buffer")?;
        ("Store", code.list_to_value(editor, value))
    };
    act(editor, NativeForm::Method, method, &[buffer, offset, value]);
    Ok(true)
}

/// The length of a buffer object's array.
pub(super) fn length(editor: &mut Editor<'_>, model: Model, array: ExprId) -> Result<ExprId> {
    let count = editor.part_count(editor.ty(array));
    let count = match buffer_of(editor, array) {
        _ if count > 0 => return Ok(editor.int(count as i32)),
        Some((buffer, BufferForm::Bytes(_))) => {
            let (size, four) = (editor.local("size", TypeId::UINT), editor.uint(4));
            act(editor, NativeForm::Method, "GetDimensions", &[buffer, size]);
            editor.binary(BinaryOp::Divide, size, four)
        }
        Some((buffer, _)) => {
            let (count, stride) = (editor.local("count", TypeId::UINT), editor.local("stride", TypeId::UINT));
            act(editor, NativeForm::Method, "GetDimensions", &[buffer, count, stride]);
            count
        }
        None => return Err(model.lacks(editor.span, "the length of an unbounded array", Target::Vulkan)),
    };
    Ok(editor.convert(count, Scalar::I32))
}

/// Emits an atomic on memory or on a texel. HLSL's hand back the old value through an argument: `declared`, if any.
pub(super) fn atomic(
    editor: &mut Editor<'_>,
    code: &mut Code<'_>,
    call: ExprId,
    declared: Option<VariableId>,
) -> Result<()> {
    use AtomicOp::*;
    let (span, ty) = (editor[call].span, editor.ty(call));
    code.model.require(ShaderModel::V5_0, span, "atomic operations")?;
    let (mut form, mut arguments) = (NativeForm::Function, Exprs::new());
    let (op, operands) = match (editor[call].kind, editor.texture_call(call)) {
        (_, Some(texel @ TextureCall { op: TextureOp::Atomic(op), coordinate: Some(coordinate), .. })) => {
            let (image, coordinate) = (editor.visit(code, texel.texture)?, editor.visit(code, coordinate)?);
            let place = textures::texel_of_image(editor, code.model, image, coordinate)?;
            if editor.ty(place) != ty {
                let what = "an atomic on an image whose format has several channels, or isn't known here";
                return Err(code.model.lacks(span, what, Target::Vulkan));
            }
            arguments.push(place);
            (op, texel.compare.into_iter().chain(texel.value).collect())
        }
        (ExprKind::Intrinsic(op, list), _) => {
            let place = editor[list][0];
            if let Some(bytes) = bytes_at(editor, place) {
                form = NativeForm::Method;
                arguments.extend(visit_bytes(editor, code, bytes)?);
            } else {
                arguments.push(editor.visit(code, place)?);
            }
            (AtomicOp::of(op), Exprs::from_slice(&editor[list][1..]))
        }
        _ => return Ok(()),
    };
    for operand in operands {
        let operand = editor.visit(code, operand)?;
        // A buffer has no type of its own, so the operand's says whether a comparison is signed.
        let compares = form == NativeForm::Method && matches!(op, Min | Max);
        arguments.push(if compares { literals::typed(editor, operand) } else { operand });
    }

    let mut name = String::from("Interlocked");
    name.push_str(if op == CompareExchange { "CompareExchange" } else { op.word() });
    match ty.scalar() {
        Some(Scalar::I32 | Scalar::U32) => {}
        Some(Scalar::I64 | Scalar::U64) => {
            code.model.require(ShaderModel::V6_6, span, "64-bit atomic operations")?;
            name.push_str(if form == NativeForm::Method { "64" } else { "" });
        }
        Some(Scalar::F32) if op == Exchange => {
            code.model.require(ShaderModel::V6_6, span, "atomic exchange of floats")?;
            name.push_str(if form == NativeForm::Method { "Float" } else { "" });
        }
        _ => return Err(code.model.lacks(span, "this atomic operation on floats", Target::Vulkan)),
    }
    if let Some(id) = declared {
        editor[id].initializer = None;
        editor[id].qualifiers.flags -= Flags::IMMUTABLE;
        editor.emit(StmtKind::Declare(id));
        arguments.push(editor.variable(id));
    } else if matches!(op, Exchange | CompareExchange) {
        arguments.push(editor.local("original", ty));
    }
    act(editor, form, &name, &arguments);
    Ok(())
}
