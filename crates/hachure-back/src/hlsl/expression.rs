//! The expressions that HLSL spells in its own way.

use hachure_ir::{
    BinaryOp, ExprFlags, ExprId, ExprKind, Flags, Letters, Literal, Op, Scalar, Scalars, StructKind, Target, TypeId,
};
use hachure_source::Span;

use super::Hlsl;
use crate::text::{Expressions, Precedence, Printer};

impl Hlsl<'_> {
    pub(super) fn own_expression(&mut self, expr: ExprId, context: Precedence) {
        let module = self.module;
        let node = &module[expr];
        match node.kind {
            ExprKind::Variable(id) => self.name(module[id].name),
            ExprKind::Member(base, _) if self.is_buffer_object(base) => self.expression(base, context),
            // Such a row is a `float1`, which is no scalar to `&&` or to overloads.
            ExprKind::Index(base, _) if module.ty(base).is_matrix() && node.ty.is_scalar() => {
                self.common_expression(expr, context);
                self.push("[0]");
            }
            ExprKind::Swizzle(base, swizzle) if swizzle.letters == Letters::Texture => {
                self.expression(base, Precedence::Postfix);
                self.push(".");
                self.out.extend(swizzle.components().iter().map(|&it| ['x', 'y', 'z', 'w'][usize::from(it)]));
            }
            // The IR's columns are HLSL's rows, so the factors change places.
            ExprKind::Binary(BinaryOp::MatrixProduct, left, right) => self.call("mul", &[right, left]),
            ExprKind::Binary(BinaryOp::Xor, left, right) => self.infix(BinaryOp::NotEqual, left, right, context),
            ExprKind::Splat(value) | ExprKind::Resize(value) => self.cast(node.ty, Some(value), context),
            ExprKind::Convert(value) if node.ty.is_matrix() || self.converts_in_constructor(value) => {
                self.cast(node.ty, Some(value), context)
            }
            ExprKind::Convert(_) if !node.ty.is_numeric() => self.refuse(node.span, "a handle made from an address"),
            ExprKind::Zero => self.cast(node.ty, None, context),
            ExprKind::Construct(parts) if node.ty.is_numeric() => {
                self.type_name(node.ty);
                self.push("(");
                self.list(&module[parts], |printer, &part| match module[part].kind {
                    ExprKind::Convert(value)
                        if module[part].flags.contains(ExprFlags::IMPLICIT)
                            && !printer.converts_in_constructor(value) =>
                    {
                        printer.expression(value, Precedence::Any);
                    }
                    _ => printer.expression(part, Precedence::Any),
                });
                self.push(")");
            }

            ExprKind::Intrinsic(op, arguments) => self.intrinsic(expr, op, &module[arguments], context),
            ExprKind::Diagonal(value) => self.diagonal(node.ty, value, context),
            ExprKind::Construct(_) | ExprKind::Length(_) | ExprKind::Texture(..) => {
                self.refuse(node.span, "this expression here");
            }
            _ => self.common_expression(expr, context),
        }
    }

    /// Reports something that lowering has left, and that HLSL has no words for.
    #[cold]
    pub(super) fn refuse(&mut self, span: Span, what: &str) {
        let error = Target::Hlsl(self.model).lacks(span, what, Target::Vulkan);
        self.fail(error);
    }

    /// Whether `expr` is a constructor that converts a vector. Right inside another constructor, DXC's SPIR-V leaves
    /// that conversion out, so only a cast may convert it further.
    fn converts_in_constructor(&self, expr: ExprId) -> bool {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Convert(_) => module.ty(expr).is_vector(),
            ExprKind::Construct(parts) => module[parts].iter().any(|&part| self.converts_in_constructor(part)),
            _ => false,
        }
    }

    /// Whether `expr` is a buffer that stands for its one member.
    #[inline]
    fn is_buffer_object(&self, expr: ExprId) -> bool {
        let module = self.module;
        !matches!(module[expr].kind, ExprKind::Variable(id) if module[id].is(Flags::ANONYMOUS))
            && module
                .types
                .as_struct(module.ty(expr))
                .is_some_and(|id| matches!(module[id].kind, StructKind::Buffer(..)))
    }

    /// Writes `(type)value`, or `(type)0`.
    pub(super) fn cast(&mut self, ty: TypeId, value: Option<ExprId>, context: Precedence) {
        self.parenthesize(context > Precedence::Unary, |printer| {
            printer.push("(");
            printer.type_name(ty);
            printer.dimensions(ty, None);
            printer.push(")");
            match value {
                Some(value) => printer.expression(value, Precedence::Unary),
                None => printer.push("0"),
            }
        });
    }

    /// Writes a matrix with a constant on its diagonal.
    fn diagonal(&mut self, ty: TypeId, value: ExprId, context: Precedence) {
        if self.module.as_literal(value) == Some(Literal::ZERO) {
            return self.cast(ty, None, context);
        }
        self.type_name(ty);
        self.push("(");
        self.list(0..ty.components(), |printer, at| {
            if at / ty.rows() == at % ty.rows() {
                printer.expression(value, Precedence::Any);
            } else {
                printer.push(if ty.is_of(Scalars::FLOATS) { "0.0" } else { "0" });
            }
        });
        self.push(")");
    }

    fn intrinsic(&mut self, expr: ExprId, op: Op, arguments: &[ExprId], context: Precedence) {
        use BinaryOp::*;
        let node = &self.module[expr];
        let name = match (op, node.ty.scalar()) {
            _ if (Op::LessThan..=Op::NotEqual).contains(&op) => {
                let op = [Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual][op as usize - Op::LessThan as usize];
                return self.infix(op, arguments[0], arguments[1], context);
            }
            (Op::Bitcast, Some(Scalar::F32)) => "asfloat",
            (Op::Bitcast, Some(Scalar::I32)) => "asint",
            (Op::Bitcast, Some(Scalar::U32)) => "asuint",
            (Op::Bitcast, Some(Scalar::F16)) => "asfloat16",
            (Op::Bitcast, Some(Scalar::I16)) => "asint16",
            (Op::Bitcast, Some(Scalar::U16)) => "asuint16",
            (Op::Fma, Some(Scalar::F64)) => "fma",
            _ => op.row().hlsl,
        };
        if name.is_empty() {
            return self.refuse(node.span, "this operation here");
        }
        self.call(name, arguments);
    }
}
