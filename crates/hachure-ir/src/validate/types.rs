//! The rules for the types of an expression's operands and result, and for places.

use smallvec::SmallVec;

use super::{Validator, Verdict, ensure};
use crate::{
    BinaryOp, ExprId, ExprKind, FunctionKind, Op, Scalar, Scalars, TextureCall, TextureClass, TextureOp, Type, TypeId,
    UnaryOp, dump, intrinsic::Traits,
};

impl Validator<'_> {
    fn is_native(&self, ty: TypeId) -> bool {
        matches!(self.module.types.get(self.module.types.innermost(ty)), Type::Native { .. })
    }

    pub(super) fn expect(&self, expr: ExprId, wanted: TypeId) -> Verdict {
        let (module, found) = (self.module, self.module.ty(expr));
        ensure!(
            found == wanted || self.is_native(found) || self.is_native(wanted),
            "`{}` is a `{}`, where a `{}` belongs",
            dump::expression(module, expr),
            module.describe(found),
            module.describe(wanted)
        );
        Ok(())
    }

    /// Checks that `place` is one, and can be written to.
    pub(super) fn writable(&self, place: ExprId) -> Verdict {
        let (module, mut part) = (self.module, place);
        let writable = loop {
            part = match module[part].kind {
                ExprKind::Variable(id) => break !module[id].storage.is_unchanging() || module.is_opaque(module[id].ty),
                ExprKind::Member(base, _) if matches!(module.types.get(module.ty(base)), Type::BufferReference(_)) => {
                    break true;
                }
                ExprKind::Swizzle(_, swizzle) if swizzle.repeats() => break false,
                ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
                ExprKind::Intrinsic(Op::NonUniform, arguments) => module[arguments][0],
                kind => break matches!(kind, ExprKind::Native(..) | ExprKind::Intrinsic(Op::BytesAt, _)),
            };
        };
        ensure!(writable, "`{}` is written to, but is no place that can be", dump::expression(module, place));
        Ok(())
    }

    /// Checks one node, given that its operands are sound.
    pub(super) fn types(&self, expr: ExprId) -> Verdict {
        let (module, kind, ty) = (self.module, self.module[expr].kind, self.module.ty(expr));
        let mut operands = SmallVec::<[TypeId; 8]>::new();
        module.for_each_operand(kind, |operand| operands.push(module.ty(operand)));
        if matches!(kind, ExprKind::Native(..)) || operands.iter().any(|&it| self.is_native(it)) {
            return Ok(());
        }
        ensure!(
            self.fits(expr, &operands),
            "it is a `{}`, which doesn't fit what it names or its operands ({})",
            module.describe(ty),
            operands.iter().map(|&it| module.describe(it)).collect::<Vec<_>>().join(", ")
        );
        let mut verdict = Ok(());
        module.for_each_written_argument(expr, |place| verdict = verdict.clone().and(self.writable(place)));
        verdict
    }

    fn fits(&self, expr: ExprId, operands: &[TypeId]) -> bool {
        let (module, ty) = (self.module, self.module.ty(expr));
        let first = operands.first().copied().unwrap_or(TypeId::VOID);
        let same_scalar = ty.is_numeric() && first.scalar() == ty.scalar();
        let is_reference = |ty: TypeId| matches!(module.types.get(ty), Type::BufferReference(_));
        match module[expr].kind {
            ExprKind::Literal(_) => ty.is_scalar(),
            ExprKind::Zero => !ty.is_numeric(),
            ExprKind::String(_) | ExprKind::Native(..) => true,
            ExprKind::Variable(id) => ty == module[id].ty,
            ExprKind::Member(_, index) => module.members(first).get(index as usize).is_some_and(|it| it.ty == ty),
            ExprKind::Index(..) => {
                module.types.element(first) == Some(ty)
                    && operands[1].is_scalar()
                    && operands[1].is_of(Scalars::INTEGERS)
            }
            ExprKind::Swizzle(_, swizzle) => {
                first.is_vector()
                    && swizzle.components().iter().all(|&component| component < first.rows())
                    && ty == first.with_size(swizzle.components().len() as u8)
            }
            ExprKind::Unary(op, _) => {
                let scalars = match op {
                    UnaryOp::Negate => Scalars::NUMBERS,
                    UnaryOp::Not => Scalars::BOOL,
                    UnaryOp::Complement => Scalars::INTEGERS,
                };
                ty == first && ty.is_of(scalars)
            }
            ExprKind::Binary(op, ..) => binary_result(op, first, operands[1]) == Some(ty),
            ExprKind::Select(..) => operands == [TypeId::BOOL, ty, ty],
            ExprKind::Convert(_) => {
                let is_address = is_reference(ty) || module.types.get(ty) == Type::AccelerationStructure;
                is_address || is_reference(first) || ty.is_numeric() && ty.shape() == first.shape()
            }
            ExprKind::Splat(_) => same_scalar && first.is_scalar() && !ty.is_scalar(),
            ExprKind::Diagonal(_) => same_scalar && first.is_scalar() && ty.is_matrix(),
            ExprKind::Resize(_) => same_scalar && first.is_matrix() && ty.is_matrix(),
            ExprKind::Construct(_) => self.constructs(ty, operands),
            ExprKind::Length(_) => ty == TypeId::INT && module.types.as_array(first).is_some(),
            ExprKind::Call(id, _) => {
                let function = &module[id];
                let chooser = usize::from(function.kind == FunctionKind::SubroutineType);
                let fits = |(&parameter, &argument)| {
                    let parameter: crate::VariableId = parameter;
                    module[parameter].ty == argument || self.is_native(module[parameter].ty)
                };
                ty == function.result
                    && operands.len() == function.parameters.len() + chooser
                    && function.parameters.iter().zip(&operands[chooser..]).all(fits)
            }
            ExprKind::Intrinsic(Op::Bitcast, _) => {
                let bits = |ty: TypeId| ty.scalar().map(|scalar| scalar.bits() * u32::from(ty.components()));
                ty.is_numeric() && bits(ty) == bits(first)
            }
            ExprKind::Intrinsic(Op::NonUniform, _) => ty == first,
            ExprKind::Intrinsic(op, _) => {
                op.is(Traits::IRREGULAR)
                    || op.find(operands).is_some_and(|(signature, instance)| signature.result.ty(instance) == ty)
            }
            ExprKind::Texture(_, present, _) => {
                let stated = (present.bits() & (crate::Operands::PROJECTIVE.bits() - 1)).count_ones();
                operands.len() == stated as usize && module.texture_call(expr).is_some_and(|call| self.suits(call))
            }
        }
    }

    fn constructs(&self, ty: TypeId, parts: &[TypeId]) -> bool {
        match self.module.types.get(ty) {
            Type::Struct(id) => self.module[id].members.iter().map(|member| &member.ty).eq(parts),
            Type::Array(element, size) => {
                size.count() == Some(parts.len() as u32) && parts.iter().all(|&part| part == element)
            }
            Type::Numeric(scalar, _) => {
                parts.iter().all(|part| part.scalar() == Some(scalar) && !part.is_matrix())
                    && parts.iter().map(|part| usize::from(part.rows())).sum::<usize>() == ty.components().into()
            }
            other => matches!(other, Type::Native { .. }),
        }
    }

    /// Whether the texture and coordinate of `call` suit its operation.
    fn suits(&self, call: TextureCall) -> bool {
        let Some(texture) = self.module.types.as_texture(self.module.ty(call.texture)) else { return false };
        let filters = matches!(call.op, TextureOp::Sample | TextureOp::Gather | TextureOp::LevelOfDetail);
        let least = if call.op == TextureOp::LevelOfDetail { texture.axes() } else { texture.coordinates() };
        let coordinate_suits = call
            .coordinate
            .map(|it| self.module.ty(it))
            .is_none_or(|ty| ty.is_of(if filters { Scalars::FLOATS } else { Scalars::INTEGERS }) && ty.rows() >= least);
        coordinate_suits
            && (!filters || texture.class == TextureClass::Combined && call.coordinate.is_some())
            && (!call.op.has_effects() || texture.class == TextureClass::Storage && call.value.is_some())
    }
}

/// The type that `op` yields, if it takes these operands.
fn binary_result(op: BinaryOp, left: TypeId, right: TypeId) -> Option<TypeId> {
    use BinaryOp::*;
    if matches!(op, Equal | NotEqual) {
        return (left == right).then_some(TypeId::BOOL);
    }
    let (scalar, right_scalar) = (left.scalar()?, right.scalar()?);
    let scalars = match op {
        Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => Scalars::INTEGERS,
        And | Or | Xor => Scalars::of(&[Scalar::Bool]),
        _ => Scalars::NUMBERS,
    };
    let shifts = matches!(op, ShiftLeft | ShiftRight);
    if !scalars.has(scalar) || !scalars.has(right_scalar) || scalar != right_scalar && !shifts {
        return None;
    }
    match op {
        _ if op.yields_bool() => (left.is_scalar() && right.is_scalar()).then_some(TypeId::BOOL),
        MatrixProduct => match (left.is_matrix(), right.is_matrix()) {
            (true, true) => {
                (left.columns() == right.rows()).then(|| TypeId::matrix(scalar, right.columns(), left.rows()))
            }
            (true, false) => (left.columns() == right.rows()).then(|| left.column()),
            (false, true) => (left.rows() == right.rows()).then(|| left.with_size(right.columns())),
            (false, false) => None,
        },
        _ if right.is_scalar() || left.shape() == right.shape() => Some(left),
        _ => (left.is_scalar() && !shifts).then_some(right),
    }
}
