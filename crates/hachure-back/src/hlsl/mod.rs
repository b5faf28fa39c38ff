//! HLSL. The module has been through `hachure_passes::hlsl::lower`.

mod attributes;
mod declarations;
mod expression;

mod types;

use std::ops::{Deref, DerefMut};

use hachure_ir::{
    BinaryOp, ExprFlags, ExprId, ExprKind, Flags, Hint, Module, Scalar, Scalars, ShaderModel, Storage, Target, Type,
    TypeId, VariableId,
};
use hachure_source::Result;

use crate::{
    PrintOptions,
    text::{Expressions, FileNames, Position, Precedence, Printer, Writer},
};

/// Prints a module that has been lowered for `target`.
pub fn print(module: &Module, target: Target, options: &PrintOptions<'_>) -> Result<String> {
    let model = if let Target::Hlsl(model) = target { model } else { ShaderModel::V6_8 };
    let mut printer = Hlsl { writer: Writer::new(module, options, FileNames::Quoted), model, array_results: vec![] };
    module.items.iter().for_each(|&item| printer.item(item));
    printer.writer.finish()
}

/// Whether `ty` is made of empty structs alone, and so has no place in a list of components.
fn is_empty(module: &Module, ty: TypeId) -> bool {
    !module.type_contains(ty, &|part| !matches!(part, Type::Struct(_) | Type::Array(..)))
}

struct Hlsl<'m> {
    writer: Writer<'m>,
    model: ShaderModel,
    /// The array types that functions return, each with the name that a `typedef` has given it.
    array_results: Vec<(TypeId, String)>,
}

impl<'m> Deref for Hlsl<'m> {
    type Target = Writer<'m>;

    #[inline]
    fn deref(&self) -> &Writer<'m> {
        &self.writer
    }
}

impl DerefMut for Hlsl<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

impl<'m> Printer<'m> for Hlsl<'m> {
    #[inline]
    fn expression(&mut self, expr: ExprId, context: Precedence) {
        self.own_expression(expr, context);
    }

    fn type_name(&mut self, ty: TypeId) {
        self.qualified_type(ty, Flags::empty());
    }

    fn specifiers(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let is_constant = matches!(variable.storage, Storage::Constant | Storage::Specialization(_));
        if is_constant || variable.is(Flags::IMMUTABLE) && !self.module.is_opaque(variable.ty) {
            self.push("const ");
        }
        if variable.is(Flags::PRECISE) {
            self.push("precise ");
        }
        self.qualified_type(variable.ty, variable.qualifiers.flags);
    }

    fn literal_suffix(&mut self, scalar: Scalar) -> Option<&'static str> {
        match scalar {
            Scalar::I32 | Scalar::F32 => Some(""),
            Scalar::U32 => Some("u"),
            Scalar::I64 => Some("ll"),
            Scalar::U64 => Some("ull"),
            Scalar::F64 => Some("L"),
            _ => None,
        }
    }

    fn non_finite(&mut self, value: f64, scalar: Scalar) {
        let bits = match value {
            _ if value.is_nan() => "asfloat(0x7FC00000u)",
            ..0.0 => "asfloat(0xFF800000u)",
            _ => "asfloat(0x7F800000u)",
        };
        if scalar != Scalar::F32 {
            self.type_name(TypeId::of(scalar));
        }
        self.parenthesize(scalar != Scalar::F32, |printer| printer.push(bits));
    }

    fn hint(&mut self, hint: Hint) {
        match hint {
            Hint::Flatten => self.push("[flatten] "),
            Hint::Branch => self.push("[branch] "),
            Hint::KeepLoop => self.push("[loop] "),
            Hint::Unroll(None) => self.push("[unroll] "),
            Hint::Unroll(Some(count)) => {
                self.push("[unroll(");
                self.number(count);
                self.push(")] ");
            }
        }
    }

    #[inline]
    fn unconverted(&self, expr: ExprId, position: Position) -> ExprId {
        let node = &self.module[expr];
        if !node.flags.contains(ExprFlags::IMPLICIT) {
            return expr;
        }
        let is_arithmetic = |op| op <= BinaryOp::Remainder || (BinaryOp::Equal..=BinaryOp::GreaterEqual).contains(&op);
        match (node.kind, position) {
            (ExprKind::Splat(value) | ExprKind::Convert(value), Position::Assigned | Position::Returned) => value,
            (ExprKind::Convert(value), Position::Operand(Some(op)))
                if is_arithmetic(op)
                    && node.ty.scalar() == Some(Scalar::F32)
                    && self.module.ty(value).is_of(Scalars::of(&[Scalar::I32, Scalar::U32])) =>
            {
                value
            }
            _ => expr,
        }
    }

    fn is_infix(&self, value: ExprId) -> bool {
        !matches!(self.module[value].kind, ExprKind::Binary(BinaryOp::MatrixProduct, ..))
    }

    fn initializer(&mut self, value: ExprId) {
        let module = self.module;
        match module[value].kind {
            ExprKind::Construct(_) if is_empty(module, module.ty(value)) => {
                self.cast(module.ty(value), None, Precedence::Any)
            }
            ExprKind::Construct(parts) if !module.ty(value).is_numeric() => {
                self.push("{ ");
                self.list(
                    module[parts].iter().filter(|&&part| !is_empty(module, module.ty(part))),
                    |printer, &part| match module[part].kind {
                        // A list takes every component that it is given, so no splat may be left to the language.
                        ExprKind::Construct(_) => printer.initializer(part),
                        _ => printer.expression(part, Precedence::Any),
                    },
                );
                self.push(" }");
            }
            _ => self.value(value, Position::Assigned),
        }
    }
}
