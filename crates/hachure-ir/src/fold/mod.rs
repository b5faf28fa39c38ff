//! Evaluation of constant expressions.
//!
//! Integers wrap, and each float result is rounded to its type. What the languages leave undefined, such as an integer
//! divided by zero, gets some fixed value. Only an index out of range has none.

mod algebra;
mod bits;
mod intrinsics;
mod operators;
#[cfg(test)]
mod tests;
mod value;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use value::{Numeric, Value};

use crate::{ArraySize, BinaryOp, ExprId, ExprKind, Literal, Module, Scalar, Scalars, Storage, TypeId, VariableId};

/// The most parts that a value may have, all levels counted, to be compared or spelled out.
pub const MOST_PARTS: u32 = 1 << 18;

/// The values of named constants, by their initializers, in a module that has very many variables.
///
/// Without them each use of the last in a long chain of constants would evaluate the whole chain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks(FxHashMap<ExprId, Option<Value>>);

impl Module {
    /// Notes that an expression names the variable `id`.
    #[inline]
    pub(crate) fn note_constant(&mut self, id: VariableId) {
        /// A chain of no more constants than this is quick to evaluate.
        const FEW: usize = 256;
        if id.index() > FEW
            && self[id].storage == Storage::Constant
            && let Some(initializer) = self[id].initializer
            && self[initializer].is_constant()
            && !self.landmarks.0.contains_key(&initializer)
        {
            let value = self.evaluate(initializer);
            self.landmarks.0.insert(initializer, value);
        }
    }

    /// The value of `expr`, if it depends only on constants. Specialization constants have their defaults.
    ///
    /// To evaluate many expressions that may name the same constants, keep one [`Evaluator`].
    pub fn evaluate(&self, expr: ExprId) -> Option<Value> {
        Evaluator::new(self).evaluate(expr)
    }

    /// Like [`Self::evaluate`], for a scalar integer. A `uint64_t` beyond the range of `i64` has no value.
    #[inline]
    pub fn evaluate_integer(&self, expr: ExprId) -> Option<i64> {
        let ty = self.ty(expr);
        if !ty.is_scalar() || !ty.is_of(Scalars::INTEGERS) {
            return None;
        }
        let value = self.as_literal(expr).or_else(|| self.evaluate(expr)?.as_scalar())?.as_i64();
        (value >= 0 || ty != TypeId::of(Scalar::U64)).then_some(value)
    }

    /// Like [`Self::evaluate_integer`], but only for what no specialization constant can change.
    #[inline]
    pub fn constant_integer(&self, expr: ExprId) -> Option<i64> {
        self[expr].is_constant().then(|| self.evaluate_integer(expr))?
    }

    /// The value of `expr` as a tree of literals, unless it has none or has more than [`MOST_PARTS`] parts.
    pub fn fold(&mut self, expr: ExprId) -> Option<ExprId> {
        if self.as_literal(expr).is_some() {
            return Some(expr);
        }
        let value = self.evaluate(expr).filter(|value| value.parts() <= MOST_PARTS)?;
        Some(self.at(self[expr].span).spell(&value))
    }

    /// A tree of literals for `value`.
    pub fn spell(&mut self, value: &Value) -> ExprId {
        match value {
            Value::Numeric(numeric) => self.spell_numeric(numeric),
            Value::Zero(ty) => self.zero(*ty),
            Value::Aggregate { ty, parts, .. } => {
                let parts: Vec<_> = parts.iter().map(|part| self.spell(part)).collect();
                self.construct(*ty, &parts)
            }
        }
    }

    fn spell_numeric(&mut self, value: &Numeric) -> ExprId {
        let (ty, scalar, first) = (value.ty, value.scalar(), value.components[0]);
        if !ty.is_matrix() && value.components.iter().all(|&component| component == first) {
            let first = self.literal(first, scalar);
            return self.splat(first, ty);
        }
        if ty.is_matrix() && *value == Numeric::diagonal(ty, first) {
            let first = self.literal(first, scalar);
            return self.add(ExprKind::Diagonal(first), ty);
        }
        let parts: SmallVec<[_; 16]> = value.components.iter().map(|&it| self.literal(it, scalar)).collect();
        self.construct(ty, &parts)
    }
}

/// Why an attempt at evaluation stopped.
enum Stop {
    /// There is no value.
    Unknown,
    /// This operand lies too deep, and has to be evaluated first.
    Needs(ExprId),
}

/// Evaluates expressions of one module, and remembers their values.
pub struct Evaluator<'a> {
    module: &'a Module,
    known: FxHashMap<ExprId, Option<Value>>,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    /// The depth of recursion at which an operand is put off, however long a chain of named constants is.
    const DEEPEST: u32 = 48;
    /// Most expressions are done within so many steps, and for those remembering costs more than it saves.
    const UNREMEMBERED_STEPS: usize = 64;

    /// An evaluator that remembers nothing yet.
    pub fn new(module: &'a Module) -> Self {
        Self { module, known: FxHashMap::default(), steps: 0 }
    }

    /// See [`Module::evaluate`].
    pub fn evaluate(&mut self, mut expr: ExprId) -> Option<Value> {
        let mut waiting = Vec::new();
        loop {
            let value = match self.attempt(expr, 0) {
                Ok(value) => Some(value),
                Err(Stop::Unknown) => None,
                Err(Stop::Needs(operand)) => {
                    waiting.push(std::mem::replace(&mut expr, operand));
                    continue;
                }
            };
            let Some(parent) = waiting.pop() else { return value };
            self.known.insert(std::mem::replace(&mut expr, parent), value);
        }
    }

    fn attempt(&mut self, expr: ExprId, depth: u32) -> Result<Value, Stop> {
        let node = &self.module[expr];
        if let (ExprKind::Literal(literal), Some(scalar)) = (node.kind, node.ty.scalar()) {
            return Ok(Value::Numeric(Numeric::single(literal.rounded(scalar), scalar)));
        }
        if let Some(known) = self.known.get(&expr).or_else(|| self.module.landmarks.0.get(&expr)) {
            return known.clone().ok_or(Stop::Unknown);
        }
        if depth == Self::DEEPEST {
            return Err(Stop::Needs(expr));
        }
        self.steps += 1;
        let result = self.compute(node.kind, node.ty, depth + 1);
        if self.steps > Self::UNREMEMBERED_STEPS && !matches!(result, Err(Stop::Needs(_))) {
            self.known.insert(expr, result.as_ref().ok().cloned());
        }
        result
    }

    fn numeric(&mut self, expr: ExprId, depth: u32) -> Result<Numeric, Stop> {
        match self.attempt(expr, depth)? {
            Value::Numeric(numeric) => Ok(numeric),
            _ => Err(Stop::Unknown),
        }
    }

    fn numerics(&mut self, operands: &[ExprId], depth: u32) -> Result<SmallVec<[Numeric; 4]>, Stop> {
        operands.iter().map(|&operand| self.numeric(operand, depth)).collect()
    }

    fn compute(&mut self, kind: ExprKind, ty: TypeId, depth: u32) -> Result<Value, Stop> {
        let module = self.module;
        match kind {
            ExprKind::Zero => Ok(Value::zero(ty)),
            ExprKind::Variable(id) => match (module[id].storage, module[id].initializer) {
                (Storage::Constant | Storage::Specialization(_), Some(value)) => self.attempt(value, depth),
                _ => Err(Stop::Unknown),
            },
            ExprKind::Member(base, index) => self.attempt(base, depth)?.part(module, index).ok_or(Stop::Unknown),
            ExprKind::Index(base, index) => {
                let index = u32::try_from(self.numeric(index, depth)?.at(0).as_i64()).map_err(|_| Stop::Unknown)?;
                self.attempt(base, depth)?.part(module, index).ok_or(Stop::Unknown)
            }
            ExprKind::Select(condition, accept, reject) => {
                let chosen = if self.numeric(condition, depth)?.at(0).as_bool() { accept } else { reject };
                self.attempt(chosen, depth)
            }
            ExprKind::Construct(parts) if !ty.is_numeric() => {
                let parts: Result<_, _> = module[parts].iter().map(|&part| self.attempt(part, depth)).collect();
                Ok(Value::aggregate(ty, parts?))
            }
            _ if !ty.is_numeric() => Err(Stop::Unknown),
            _ => self.compute_numeric(kind, ty, depth).map(Value::Numeric),
        }
    }

    fn compute_numeric(&mut self, kind: ExprKind, ty: TypeId, depth: u32) -> Result<Numeric, Stop> {
        let module = self.module;
        Ok(match kind {
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => {
                let (left, right) = (self.attempt(left, depth)?, self.attempt(right, depth)?);
                if left.parts().max(right.parts()) > MOST_PARTS {
                    return Err(Stop::Unknown);
                }
                Numeric::single(Literal::bool(left.equals(&right) == (op == BinaryOp::Equal)), Scalar::Bool)
            }
            ExprKind::Binary(op, left, right) => {
                operators::binary(op, &self.numeric(left, depth)?, &self.numeric(right, depth)?, ty)
            }
            ExprKind::Construct(parts) => {
                let parts = self.numerics(&module[parts], depth)?;
                Numeric { ty, components: parts.into_iter().flat_map(|part| part.components).collect() }
            }
            ExprKind::Intrinsic(op, arguments) if op.is(crate::intrinsic::Traits::FOLDS) => {
                intrinsics::evaluate(op, &self.numerics(&module[arguments], depth)?, ty).ok_or(Stop::Unknown)?
            }
            ExprKind::Length(array) => match module.types.as_array(module.ty(array)) {
                Some((_, ArraySize::Fixed(count))) => {
                    Numeric::single(Literal::integer(count.into(), Scalar::I32), Scalar::I32)
                }
                Some((_, ArraySize::Specialized { length, .. })) => self.numeric(length, depth)?.converted(ty),
                _ => return Err(Stop::Unknown),
            },
            ExprKind::Swizzle(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand)
            | ExprKind::Splat(operand)
            | ExprKind::Diagonal(operand)
            | ExprKind::Resize(operand) => operators::unary(kind, &self.numeric(operand, depth)?, ty),
            _ => return Err(Stop::Unknown),
        })
    }
}
