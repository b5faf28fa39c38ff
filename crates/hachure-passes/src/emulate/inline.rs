//! The replacements that are short expressions.

use hachure_ir::{
    BinaryOp::{self, *},
    ExprFlags, ExprId, ExprKind, Exprs, Literal, Module, NativeForm, Op, Scalar, TypeId, UnaryOp,
};
use hachure_source::Result;

use super::{
    Builder, Key, Site,
    source::{Body, Source},
};

/// A call of a function that only HLSL has.
pub(super) fn native(module: &mut Module, name: &str, arguments: &[ExprId], ty: TypeId) -> ExprId {
    module.native(NativeForm::Function, name, arguments, ty, ExprFlags::empty())
}

/// The scalar of a numeric type.
pub(super) fn scalar_of(ty: TypeId) -> Scalar {
    ty.scalar().unwrap_or(Scalar::F32)
}

/// `left op number`.
fn with_number(module: &mut Module, op: BinaryOp, left: ExprId, number: f64) -> ExprId {
    let number = module.number(number, scalar_of(module.ty(left)));
    module.binary(op, left, number)
}

/// The same arguments, to another operator.
pub(super) fn operator(builder: &mut Builder, site: &Site, op: BinaryOp) -> Result<ExprId> {
    Ok(builder.editor.binary(op, site.arguments[0], site.arguments[1]))
}

/// The same arguments, to another function.
pub(super) fn function(builder: &mut Builder, site: &Site, op: Op) -> Result<ExprId> {
    Ok(builder.editor.intrinsic(op, &site.arguments))
}

/// An operator on matrices, or on a matrix and a scalar, column by column.
pub(super) fn each_column(builder: &mut Builder, site: &Site, op: BinaryOp) -> Result<ExprId> {
    let editor = &mut *builder.editor;
    let operands = [0, 1].map(|at| editor.bind(site.arguments[at]));
    let column = |at: u8| {
        let [left, right] = operands.map(|it| if editor.ty(it).is_matrix() { editor.part(it, at.into()) } else { it });
        editor.binary(op, left, right)
    };
    let columns: Exprs = (0..site.result.columns()).map(column).collect();
    Ok(editor.construct(site.result, &columns))
}

pub(super) fn saturate(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let [low, high] = [0.0, 1.0].map(|bound| builder.editor.number(bound, scalar_of(site.first)));
    Ok(builder.editor.intrinsic(Op::Clamp, &[site.arguments[0], low, high]))
}

pub(super) fn reciprocal(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let one = builder.editor.number(1.0, scalar_of(site.first));
    Ok(builder.editor.binary(Divide, one, site.arguments[0]))
}

pub(super) fn multiply_add(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let product = operator(builder, site, Multiply)?;
    Ok(builder.editor.binary(Add, product, site.arguments[2]))
}

pub(super) fn round(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let shifted = with_number(builder.editor, Add, site.arguments[0], 0.5);
    Ok(builder.editor.intrinsic(Op::Floor, &[shifted]))
}

pub(super) fn distance(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let difference = operator(builder, site, Subtract)?;
    Ok(builder.editor.intrinsic(Op::Length, &[difference]))
}

pub(super) fn scalar_pick(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    Ok(builder.editor.select(site.arguments[2], site.arguments[1], site.arguments[0]))
}

pub(super) fn hlsl_sign(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let sign = native(builder.editor, "sign", &site.arguments, site.first.with_scalar(Scalar::I32));
    Ok(builder.editor.convert(sign, scalar_of(site.result)))
}

/// A function that HLSL has only for unsigned integers.
pub(super) fn hlsl_unsigned(builder: &mut Builder, site: &Site, name: &str) -> Result<ExprId> {
    let editor = &mut *builder.editor;
    let bits = editor.convert(site.arguments[0], scalar_of(site.first).unsigned());
    let ty = editor.ty(bits);
    let result = native(editor, name, &[bits], ty);
    Ok(editor.convert(result, scalar_of(site.result)))
}

pub(super) fn hlsl_pack_half(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let editor = &mut *builder.editor;
    let pair = match editor[site.arguments[0]].kind {
        ExprKind::Construct(parts) if parts.len() == 2 => site.arguments[0],
        _ => editor.bind(site.arguments[0]),
    };
    let [x, y] = [0, 1].map(|at| editor.part(pair, at));
    let low = native(editor, "f32tof16", &[x], TypeId::UINT);
    if editor.as_literal(y) == Some(Literal::ZERO) {
        return Ok(low);
    }
    let high = native(editor, "f32tof16", &[y], TypeId::UINT);
    let high = with_number(editor, ShiftLeft, high, 16.0);
    Ok(editor.binary(BitOr, low, high))
}

pub(super) fn hlsl_unpack_half(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let editor = &mut *builder.editor;
    let low = editor.bind(site.arguments[0]);
    let high = with_number(editor, ShiftRight, low, 16.0);
    let pair = editor.concatenate(&[low, high]);
    Ok(native(editor, "f16tof32", &[pair], TypeId::VEC2))
}

pub(super) fn diagonal(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let editor = &mut *builder.editor;
    if editor.as_literal(site.arguments[0]) == Some(Literal::ZERO) {
        return Ok(editor.splat(site.arguments[0], site.result));
    }
    let (value, zero, rows) = (editor.bind(site.arguments[0]), editor.zero(site.first), site.result.rows());
    let parts: Exprs =
        (0..site.result.components()).map(|at| if at / rows == at % rows { value } else { zero }).collect();
    Ok(editor.construct(site.result, &parts))
}

/// The truncated remainder of integers. It stays an expression where it may have to be a specialization constant.
pub(super) fn integer_remainder(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    const SOURCE: Source = Source { name: "remainder", parameters: "x y", body: Body::Text("return x - y * (x / y);") };
    let editor = &mut *builder.editor;
    if !site.arguments.iter().all(|&it| editor[it].is_constant_or_specialized() && editor[it].depth < 8) {
        return builder.call_source(&SOURCE, site, &site.arguments);
    }
    let quotient = editor.binary(Divide, site.arguments[0], site.arguments[1]);
    let whole = editor.binary(Multiply, site.arguments[1], quotient);
    Ok(editor.binary(Subtract, site.arguments[0], whole))
}

pub(super) fn complement(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let negated = builder.editor.unary(UnaryOp::Negate, site.arguments[0]);
    Ok(with_number(builder.editor, Subtract, negated, 1.0))
}

/// A shift or a bitwise operator by arithmetic, where integers have no bits.
pub(super) fn bit_operator(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    const fn text(name: &'static str, body: &'static str) -> Source {
        Source { name, parameters: "x y", body: Body::Text(body) }
    }
    const fn each(name: &'static str, body: &'static str) -> Source {
        Source { name, parameters: "x y", body: Body::Each(body) }
    }
    const SHIFT_LEFT: Source = text("shiftLeft", "for (int i = 0; i < 31; i++) { if (i < y) x *= 2; } return x;");
    const SHIFT_RIGHT: Source = text(
        "shiftRight",
        "for (int i = 0; i < 31; i++) { if (i < y) x = x < 0 ? (x + 1) / 2 - 1 : x / 2; } return x;",
    );
    const FLOOR_DIVIDE: Source = each("floorDivide", "@x < 0 ? (@x + 1) / @y - 1 : @x / @y");
    const LOW_BITS: Source = each("lowBits", "@x - @y * (@x < 0 ? (@x + 1) / @y - 1 : @x / @y)");
    const AND: Source = text(
        "bitAnd",
        "int result = 0, bit = 1;
        for (int i = 0; i < 31; i++) {
            if (x == 0 || y == 0) break;
            if (x == -1 || y == -1) return result + bit * (x + y + 1);
            result += bit * (x & 1) * (y & 1);
            x >>= 1; y >>= 1; bit *= 2;
        }
        return x == 0 || y == 0 ? result : result - bit;",
    );
    const OR: Source = text("bitOr", "return x + (y - (x & y));");
    const XOR: Source = text("bitXor", "$R both = x & y; return (x - both) + (y - both);");

    let (left, editor) = (site.arguments[0], &mut *builder.editor);
    let known = editor.evaluate_integer(site.arguments[1]).filter(|_| editor.ty(site.arguments[1]).is_scalar());
    let (source, divisor) = match (site.key, known) {
        (Key::Operator(ShiftLeft), Some(count @ 0..31)) => {
            return Ok(with_number(editor, Multiply, left, f64::from(1 << count)));
        }
        (Key::Operator(ShiftRight), Some(count @ 0..31)) => (FLOOR_DIVIDE, Some(1 << count)),
        (Key::Operator(BitAnd), Some(mask @ 0..0x4000_0000)) if mask & (mask + 1) == 0 => (LOW_BITS, Some(mask + 1)),
        (Key::Operator(BitOr), _) => (OR, None),
        (Key::Operator(BitXor), _) => (XOR, None),
        (Key::Operator(ShiftLeft), _) if site.result.is_vector() => (each("shiftLeft", "@x << @y"), None),
        (Key::Operator(ShiftRight), _) if site.result.is_vector() => (each("shiftRight", "@x >> @y"), None),
        _ if site.result.is_vector() => (each("bitAnd", "@x & @y"), None),
        (Key::Operator(ShiftLeft), _) => (SHIFT_LEFT, None),
        (Key::Operator(ShiftRight), _) => (SHIFT_RIGHT, None),
        _ => (AND, None),
    };
    let right = divisor.map_or(site.arguments[1], |divisor| editor.int(divisor as i32));
    builder.call_source(&source, site, &[left, right])
}
