//! `uint` becomes `int` in the versions that have no other integer.
//!
//! They promise nothing about an integer's overflow, so only code that plainly counts on all 32 bits is refused.

use hachure_ir::{
    BinaryOp, Editor, ExprId, ExprKind, ExprList, Module, Op, Rewrite, Scalar, Scalars, Stage, Target, TypeId, UnaryOp,
    intrinsic::Traits,
};
use hachure_source::{GlslVersion, Result};

use crate::{Lowering, retype, scan};

/// Hardware of that age may keep an integer in a `float`, which counts exactly up to here.
const LARGEST: u64 = 1 << 24;

/// The functions that give the same for a small `uint` as for the `int` of that value.
const SIGN_BLIND: [Op; 9] =
    [Op::Min, Op::Max, Op::Clamp, Op::Dot, Op::Pick, Op::BitCount, Op::FindLsb, Op::FindMsb, Op::BitfieldInsert];

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    // These versions have no other stages, which is for the printer to say.
    if !lowering.target.is_glsl_before(130, 300)
        || !matches!(module.stage, Stage::Vertex | Stage::Fragment)
        || !module.usage.scalars.has(Scalar::U32) && !scan::any_declaration(module, is_uint)
    {
        return Ok(());
    }
    retype::declarations(module, signed);
    module.rewrite(&mut Signed { target: lowering.target })
}

fn is_uint(ty: TypeId) -> bool {
    ty.is_of(Scalars::of(&[Scalar::U32]))
}

fn signed(module: &mut Module, ty: TypeId) -> TypeId {
    let innermost = module.types.innermost(ty);
    if is_uint(innermost) { module.types.with_innermost(ty, innermost.with_scalar(Scalar::I32)) } else { ty }
}

/// `value >> offset & (1 << bits) - 1`, which unlike the signed function leaves the field's top bit alone.
fn unsigned_field(module: &mut Module, arguments: ExprList) -> ExprId {
    let ([value, offset, bits], one) = ([0, 1, 2].map(|at| module[arguments][at]), module.uint(1));
    let (shifted, span) =
        (module.binary(BinaryOp::ShiftRight, value, offset), module.binary(BinaryOp::ShiftLeft, one, bits));
    let mask = module.binary(BinaryOp::Subtract, span, one);
    module.binary(BinaryOp::BitAnd, shifted, mask)
}

/// The highest bit that is set in an `int`. That of a negative one is its sign, which the signed function passes over.
fn highest_bit(editor: &mut Editor<'_>, value: ExprId) -> ExprId {
    let (value, [minus_one, zero, minus_width]) = (editor.bind(value), [-1, 0, -32].map(|it| editor.int(it)));
    let negative = editor.intrinsic(Op::Clamp, &[value, minus_one, zero]);
    let width = editor.binary(BinaryOp::Multiply, negative, minus_width);
    let bits = [editor.intrinsic(Op::FindMsb, &[value]), editor.binary(BinaryOp::Add, width, minus_one)];
    editor.intrinsic(Op::Max, &bits)
}

struct Signed {
    target: Target,
}

impl Rewrite for Signed {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let is_unsigned = is_uint(editor.ty(expr));
        let is_large =
            || editor.evaluate(expr).is_some_and(|it| it.components().iter().any(|it| it.as_u64() > LARGEST));
        let what = match editor[expr].kind {
            ExprKind::Intrinsic(..) if editor[expr].is_constant() && !is_unsigned => {
                return editor.fold(expr).map(|folded| editor.visit(self, folded)).transpose();
            }
            _ if is_unsigned && editor[expr].is_constant() && is_large() => "an unsigned integer as large as this",
            ExprKind::Unary(UnaryOp::Negate | UnaryOp::Complement, _) if is_unsigned => "unsigned wrap-around",
            ExprKind::Texture(_, _, list)
                if editor.types.as_texture(editor.ty(editor[list][0])).is_some_and(|it| it.scalar == Scalar::U32) =>
            {
                "a texture of unsigned integers"
            }
            ExprKind::Intrinsic(Op::FindMsb, list) if is_uint(editor.ty(editor[list][0])) => {
                let value = editor[list][0];
                return editor.visit(self, value).map(|value| Some(highest_bit(editor, value)));
            }
            ExprKind::Intrinsic(op, _) if SIGN_BLIND.contains(&op) => return Ok(None),
            ExprKind::Intrinsic(Op::BitfieldExtract, list) if is_unsigned => {
                let field = unsigned_field(editor, list);
                return editor.visit(self, field).map(Some);
            }
            // What `a & ~b` leaves of `a` is as small as that.
            ExprKind::Binary(BinaryOp::BitAnd, left, right) if is_unsigned => {
                let (kept, mask) = match (editor[left].kind, editor[right].kind) {
                    (_, ExprKind::Unary(UnaryOp::Complement, mask)) => (left, mask),
                    (ExprKind::Unary(UnaryOp::Complement, mask), _) => (right, mask),
                    _ => return Ok(None),
                };
                let (kept, mask) = (editor.visit(self, kept)?, editor.visit(self, mask)?);
                let mask = editor.unary(UnaryOp::Complement, mask);
                return Ok(Some(editor.binary(BinaryOp::BitAnd, kept, mask)));
            }
            ExprKind::Intrinsic(op, arguments)
                if (op.is(Traits::HIGH_PRECISION)
                    || !op.is(Traits::FOLDS)
                    || !editor.ty(expr).is_of(Scalars::BOOL))
                    && (is_unsigned || editor[arguments].iter().any(|&it| is_uint(editor.ty(it)))) =>
            {
                "this function of unsigned integers"
            }
            _ => return Ok(None),
        };
        let is_es = matches!(self.target, Target::Glsl(version) if version.is_es());
        let able = if is_es { GlslVersion::es(300) } else { GlslVersion::desktop(330) };
        Err(self.target.lacks(editor.span, what, Target::Glsl(able)))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let (kind, old) = (editor[expr].kind, editor.ty(expr));
        let ty = signed(editor, old);
        Ok(match kind {
            ExprKind::Convert(operand) if editor.ty(operand) == ty => operand,
            _ if ty == old => expr,
            _ => editor.rebuild(expr, kind, ty),
        })
    }
}
