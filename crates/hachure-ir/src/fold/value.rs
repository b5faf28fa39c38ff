//! The values that constant expressions have.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::{Literal, Module, Scalar, TypeId};

/// The value of a scalar, vector or matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeric {
    /// Its type.
    pub ty: TypeId,
    /// Its components, column by column. Floats have been rounded to their type.
    pub components: SmallVec<[Literal; 4]>,
}

impl Numeric {
    pub(super) fn single(value: Literal, scalar: Scalar) -> Self {
        Self { ty: TypeId::of(scalar), components: smallvec![value] }
    }

    /// A `ty` with `component(at)` in each place.
    pub(super) fn from_fn(ty: TypeId, mut component: impl FnMut(usize) -> Literal) -> Self {
        let scalar = ty.scalar().unwrap_or(Scalar::F64);
        Self { ty, components: (0..ty.components().into()).map(|at| component(at).rounded(scalar)).collect() }
    }

    pub(super) fn from_floats(ty: TypeId, mut component: impl FnMut(usize) -> f64) -> Self {
        Self::from_fn(ty, |at| Literal::float(component(at)))
    }

    /// A `ty` of integers, each wrapped into its range.
    pub(super) fn from_integers(ty: TypeId, mut component: impl FnMut(usize) -> i128) -> Self {
        let scalar = ty.scalar().unwrap_or(Scalar::I64);
        Self::from_fn(ty, |at| Literal::integer(component(at) as i64, scalar))
    }

    pub(super) fn from_bools(ty: TypeId, mut component: impl FnMut(usize) -> bool) -> Self {
        Self::from_fn(ty, |at| Literal::bool(component(at)))
    }

    /// A matrix with `cell(column, row)` in each place.
    pub(super) fn from_cells(ty: TypeId, mut cell: impl FnMut(usize, usize) -> Literal) -> Self {
        let rows = usize::from(ty.rows());
        Self::from_fn(ty, |at| cell(at / rows, at % rows))
    }

    pub(super) fn diagonal(ty: TypeId, value: Literal) -> Self {
        Self::from_cells(ty, |column, row| if column == row { value } else { Literal::ZERO })
    }

    pub(super) fn converted(&self, ty: TypeId) -> Self {
        let to = ty.scalar().unwrap_or(self.scalar());
        Self::from_fn(ty, |at| self.at(at).convert(self.scalar(), to))
    }

    /// The type of its components.
    pub fn scalar(&self) -> Scalar {
        self.ty.scalar().unwrap_or(Scalar::F64)
    }

    /// Component number `index`. A scalar has its value in every place.
    pub(super) fn at(&self, index: usize) -> Literal {
        self.components[index.min(self.components.len() - 1)]
    }

    pub(super) fn float(&self, index: usize) -> f64 {
        self.at(index).as_f64()
    }

    /// An integer or bool component, in a type that holds any of them.
    pub(super) fn integer(&self, index: usize) -> i128 {
        let value = self.at(index);
        if self.scalar().is_signed() { value.as_i64().into() } else { value.as_u64().into() }
    }

    pub(super) fn cell(&self, column: usize, row: usize) -> Literal {
        self.at(column * usize::from(self.ty.rows()) + row)
    }

    /// How a component compares with the same one of `other`.
    pub(super) fn compare(&self, other: &Self, index: usize) -> Option<std::cmp::Ordering> {
        if self.scalar().is_float() {
            self.float(index).partial_cmp(&other.float(index))
        } else {
            Some(self.integer(index).cmp(&other.integer(index)))
        }
    }
}

/// The value of a constant expression. Copies are cheap.
#[derive(Clone, Debug)]
pub enum Value {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A struct or array.
    Aggregate {
        /// Its type.
        ty: TypeId,
        /// Its members or elements.
        parts: Arc<[Value]>,
        /// See [`Value::parts`].
        total: u32,
    },
    /// A struct or array with zero in every component.
    Zero(TypeId),
}

impl Value {
    pub(super) fn zero(ty: TypeId) -> Self {
        if ty.is_numeric() { Self::Numeric(Numeric::from_fn(ty, |_| Literal::ZERO)) } else { Self::Zero(ty) }
    }

    pub(super) fn aggregate(ty: TypeId, parts: Arc<[Self]>) -> Self {
        let total = parts.iter().map(Self::parts).fold(1, u32::saturating_add);
        Self::Aggregate { ty, parts, total }
    }

    /// Its type.
    pub fn ty(&self) -> TypeId {
        match *self {
            Self::Numeric(Numeric { ty, .. }) | Self::Aggregate { ty, .. } | Self::Zero(ty) => ty,
        }
    }

    /// How many values it is made of, itself included. A numeric or zero value counts as one.
    pub fn parts(&self) -> u32 {
        if let Self::Aggregate { total, .. } = self { *total } else { 1 }
    }

    /// The components of a scalar, vector or matrix, column by column. Other values have none.
    pub fn components(&self) -> &[Literal] {
        if let Self::Numeric(numeric) = self { &numeric.components } else { &[] }
    }

    /// The value, if it is a scalar.
    pub fn as_scalar(&self) -> Option<Literal> {
        self.components().first().copied().filter(|_| self.ty().is_scalar())
    }

    /// The member, element, column or component with this number, if there is one.
    pub fn part(&self, module: &Module, index: u32) -> Option<Self> {
        let (ty, at) = (self.ty(), index as usize);
        match self {
            _ if index >= module.part_count(ty) => None,
            Self::Aggregate { parts, .. } => parts.get(at).cloned(),
            Self::Zero(_) => Some(Self::zero(module.types.element(ty).unwrap_or_else(|| module.members(ty)[at].ty))),
            Self::Numeric(whole) => {
                let ty = module.types.element(ty)?;
                Some(Self::Numeric(Numeric::from_fn(ty, |row| whole.at(at * usize::from(ty.rows()) + row))))
            }
        }
    }

    /// What `==` says of two values of one type.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numeric(a), Self::Numeric(b)) => {
                (0..a.components.len()).all(|at| a.compare(b, at).is_some_and(std::cmp::Ordering::is_eq))
            }
            (Self::Aggregate { parts: a, .. }, Self::Aggregate { parts: b, .. }) => {
                a.iter().zip(b.iter()).all(|(a, b)| a.equals(b))
            }
            (Self::Aggregate { parts, .. }, _) | (_, Self::Aggregate { parts, .. }) => {
                parts.iter().all(|part| part.equals(&Self::zero(part.ty())))
            }
            _ => true,
        }
    }
}
