//! Constants, specialization constants, and what is computed from those when a pipeline is made.

use hachure_ir::{
    ArraySize, BinaryOp, ExprId, ExprKind, Literal, Scalar, Scalars, Storage, Target, Type, TypeId, VariableId,
    fold::Value,
};
use spirv::{Decoration, Op};

use super::{
    Writer,
    binary::{Id, Words},
    places::Binding,
};

/// The words of a number in an instruction. One narrower than a word is extended as its sign demands.
pub fn literal_words(value: Literal, scalar: Scalar) -> Words {
    let bits = if scalar.is_float() { value.to_bits(scalar) } else { value.as_u64() };
    Words::from_slice(&[bits as u32, (bits >> 32) as u32][..scalar.bits().div_ceil(32) as usize])
}

impl Writer<'_> {
    pub(super) fn literal(&mut self, value: Literal, scalar: Scalar) -> Id {
        let ty = Some(self.plain_type(TypeId::of(scalar)));
        self.require_arithmetic(TypeId::of(scalar));
        match scalar {
            Scalar::Bool => {
                self.out.intern(if value.as_bool() { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[])
            }
            _ => self.out.intern(Op::Constant, ty, &literal_words(value, scalar)),
        }
    }

    pub(super) fn uint(&mut self, value: u32) -> Id {
        self.literal(Literal::integer(value.into(), Scalar::U32), Scalar::U32)
    }

    /// A scalar or vector with a small number in every component.
    pub(super) fn number(&mut self, value: u8, ty: TypeId) -> Id {
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let component = self.literal(Literal::integer(value.into(), Scalar::U32).convert(Scalar::U32, scalar), scalar);
        self.composite_constant(ty, &[component; 4][..ty.rows().into()])
    }

    /// A constant from its parts. A scalar is its own only part.
    pub(super) fn composite_constant(&mut self, ty: TypeId, parts: &[Id]) -> Id {
        if ty.is_scalar() {
            return parts[0];
        }
        let ty = self.plain_type(ty);
        self.out.intern(Op::ConstantComposite, Some(ty), parts)
    }

    pub(super) fn null(&mut self, ty: TypeId) -> Id {
        let id = self.plain_type(ty);
        self.require_arithmetic(ty);
        self.out.intern(Op::ConstantNull, Some(id), &[])
    }

    fn constant_of(&mut self, value: &Value) -> Id {
        let (ty, mut parts) = (value.ty(), Words::new());
        match value {
            Value::Zero(_) => return self.null(ty),
            Value::Aggregate { parts: values, .. } => parts.extend(values.iter().map(|part| self.constant_of(part))),
            Value::Numeric(numeric) => {
                for column in numeric.components.chunks(ty.rows().into()) {
                    let components: Words = column.iter().map(|&it| self.literal(it, numeric.scalar())).collect();
                    parts.push(self.composite_constant(ty.column(), &components));
                }
                if !ty.is_matrix() {
                    return parts[0];
                }
            }
        }
        self.composite_constant(ty, &parts)
    }

    /// Whether the value of `expr` is known now.
    pub(super) fn is_known(&mut self, expr: ExprId) -> bool {
        self.module[expr].is_constant() && self.evaluator.evaluate(expr).is_some()
    }

    /// The constant for `expr`, if its value is known now.
    #[inline]
    pub(super) fn known_constant(&mut self, expr: ExprId) -> Option<Id> {
        let node = &self.module[expr];
        match (node.kind, node.ty.scalar()) {
            _ if !node.is_constant() => None,
            (ExprKind::Literal(value), Some(scalar)) => Some(self.literal(value, scalar)),
            (kind, _) => {
                if let ExprKind::Variable(id) = kind
                    && let Binding::Constant(known) = self.bindings[id.index()]
                {
                    return Some(known);
                }
                let value = self.evaluator.evaluate(expr).filter(|it| it.parts() <= hachure_ir::fold::MOST_PARTS)?;
                let constant = self.constant_of(&value);
                if let ExprKind::Variable(id) = kind {
                    self.bindings[id.index()] = Binding::Constant(constant);
                }
                Some(constant)
            }
        }
    }

    /// The value of an integer `expr`, if it is known now.
    pub(super) fn known_integer(&mut self, expr: ExprId) -> Option<Literal> {
        self.module[expr].is_constant().then(|| self.evaluator.evaluate(expr)?.as_scalar())?
    }

    /// The constant for `expr`, if its value is known by the time that a pipeline is made.
    pub(super) fn constant(&mut self, expr: ExprId) -> Option<Id> {
        self.known_constant(expr).or_else(|| {
            self.specializes(expr).then(|| {
                let outer = std::mem::replace(&mut self.function.specializing, true);
                let id = self.value(expr);
                self.function.specializing = outer;
                id
            })
        })
    }

    /// Whether `expr` takes only operations that `OpSpecConstantOp` has in a shader, which are few for floats.
    fn specializes(&mut self, expr: ExprId) -> bool {
        let (module, node) = (self.module, &self.module[expr]);
        let is_exact = |it: ExprId| module.ty(it).is_of(Scalars::INTEGERS | Scalars::BOOL);
        let mut fits = match node.kind {
            _ if node.is_constant() => return self.is_known(expr),
            _ if !node.is_constant_or_specialized() => false,
            ExprKind::Variable(id) => matches!(self.bindings[id.index()], Binding::Constant(_)),
            ExprKind::Length(_) => return true,
            ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
            ExprKind::Index(_, index) => module[index].is_constant(),
            ExprKind::Splat(_) | ExprKind::Select(..) => node.ty.is_scalar() || node.ty.is_vector(),
            ExprKind::Construct(_) => !node.ty.is_matrix(),
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                is_exact(left) && module.ty(left).is_scalar()
            }
            ExprKind::Unary(_, operand) | ExprKind::Binary(_, operand, _) => is_exact(operand),
            ExprKind::Convert(operand) => match (module.ty(operand).scalar(), node.ty.scalar()) {
                (Some(from), Some(to)) if !from.is_float() && !to.is_float() => {
                    !from.is_unsigned() || from.bits() == to.bits()
                }
                _ => false,
            },
            _ => false,
        };
        module.for_each_operand(node.kind, |operand| fits = fits && self.specializes(operand));
        fits
    }

    /// Declares what would be the instruction `op` in a function.
    pub(super) fn specialized_operation(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if op == Op::CompositeConstruct {
            return self.out.intern(Op::SpecConstantComposite, Some(ty), operands);
        }
        let operands: Words = [op as u32].iter().chain(operands).copied().collect();
        self.out.intern(Op::SpecConstantOp, Some(ty), &operands)
    }

    /// Declares a specialization constant or a named constant. Returns whether it has to be a variable instead.
    pub(super) fn bind_constant(&mut self, id: VariableId) -> bool {
        let variable = &self.module[id];
        let Some(value) = variable.initializer else { return false };
        let constant = match (variable.storage, variable.ty.scalar()) {
            (Storage::Specialization(number), Some(scalar)) => {
                let default = self.evaluator.evaluate(value).and_then(|it| it.as_scalar()).unwrap_or(Literal::ZERO);
                let ty = Some(self.plain_type(variable.ty));
                self.require_arithmetic(variable.ty);
                let constant = match scalar {
                    Scalar::Bool if default.as_bool() => self.out.declare(Op::SpecConstantTrue, ty, &[]),
                    Scalar::Bool => self.out.declare(Op::SpecConstantFalse, ty, &[]),
                    _ => self.out.declare(Op::SpecConstant, ty, &literal_words(default, scalar)),
                };
                self.out.decorate(constant, Decoration::SpecId, &[number]);
                self.out.name(constant, &self.module[variable.name]);
                Some(constant)
            }
            _ if self.is_known(value) => return false,
            _ => self.constant(value),
        };
        self.bindings[id.index()] = constant.map_or(Binding::Undeclared, Binding::Constant);
        constant.is_none()
    }

    /// The constant that is the length of an array, unless that is up to the host.
    pub(super) fn array_length(&mut self, size: ArraySize) -> Option<Id> {
        Some(match size {
            ArraySize::Fixed(count) => self.uint(count),
            ArraySize::Specialized { length, .. } => self.constant(length).unwrap_or_else(|| {
                self.span = self.module[length].span;
                self.lacks("an array length that is computed from specialization constants in this way", Target::Vulkan)
            }),
            ArraySize::Runtime => return None,
        })
    }

    /// The length of an array of type `ty` as an `int`, unless that is up to the host.
    pub(super) fn signed_length(&mut self, ty: TypeId) -> Option<Id> {
        match self.module.types.get(ty) {
            Type::Array(_, ArraySize::Fixed(count)) => {
                Some(self.literal(Literal::integer(count.into(), Scalar::I32), Scalar::I32))
            }
            Type::Array(_, size @ ArraySize::Specialized { length, .. }) => {
                let value = self.array_length(size)?;
                Some(self.convert(value, self.module.ty(length), TypeId::INT))
            }
            _ => None,
        }
    }
}
