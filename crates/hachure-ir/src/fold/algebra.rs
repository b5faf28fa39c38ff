//! Products, determinants and inverses.

use super::{Numeric, operators::arithmetic};
use crate::{BinaryOp, Literal, Scalar, TypeId};

/// The sum of the products of `pairs`. Floats are added up in full precision.
fn sum_of_products(pairs: impl Iterator<Item = (Literal, Literal)>, scalar: Scalar) -> Literal {
    let scalar = if scalar.is_float() { Scalar::F64 } else { scalar };
    let products = pairs.map(|(a, b)| arithmetic(BinaryOp::Multiply, a, b, scalar));
    products.reduce(|sum, term| arithmetic(BinaryOp::Add, sum, term, scalar)).unwrap_or(Literal::ZERO)
}

pub fn dot(left: &Numeric, right: &Numeric) -> Literal {
    sum_of_products(left.components.iter().copied().zip(right.components.iter().copied()), left.scalar())
}

/// The product of linear algebra. A vector on the left is one row, and on the right one column.
pub fn product(left: &Numeric, right: &Numeric, ty: TypeId) -> Numeric {
    let rows = if left.ty.is_matrix() { usize::from(left.ty.rows()) } else { 1 };
    Numeric::from_fn(ty, |at| {
        let pairs = (0..right.ty.rows().into()).map(|k| (left.at(k * rows + at % rows), right.cell(at / rows, k)));
        sum_of_products(pairs, left.scalar())
    })
}

/// The determinant of what is left of a square matrix without the columns and rows in two masks.
fn minor(matrix: &Numeric, columns_out: u8, rows_out: u8) -> f64 {
    let remaining = |out: u8| (0..usize::from(matrix.ty.rows())).filter(move |at| out & 1 << at == 0);
    let Some(column) = remaining(columns_out).next() else { return 1.0 };
    let terms = remaining(rows_out).zip([1.0, -1.0].into_iter().cycle()).map(|(row, sign)| {
        sign * matrix.cell(column, row).as_f64() * minor(matrix, columns_out | 1 << column, rows_out | 1 << row)
    });
    terms.sum()
}

pub fn determinant(matrix: &Numeric) -> f64 {
    minor(matrix, 0, 0)
}

pub fn inverse(matrix: &Numeric) -> Numeric {
    let determinant = determinant(matrix);
    Numeric::from_cells(matrix.ty, |column, row| {
        let sign = if (column + row) % 2 == 0 { 1.0 } else { -1.0 };
        // Adding zero turns a negative zero into the plain one.
        Literal::float(sign * minor(matrix, 1 << row, 1 << column) / determinant + 0.0)
    })
}
