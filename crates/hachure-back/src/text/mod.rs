//! The core that the GLSL and HLSL printers share: layout, comments, statements, operators and literals.
//!
//! A language implements [`Printer`], and gets [`Expressions`] and [`Statements`] with it.

mod expression;
mod literal;
mod statement;
mod writer;

use std::ops::DerefMut;

pub(crate) use expression::{Expressions, Precedence};
use hachure_ir::{BinaryOp, ExprId, Hint, Scalar, TypeId, VariableId};
pub(crate) use statement::Statements;
pub(crate) use writer::{FileNames, Writer};

/// Where a value stands, which decides whether a language converts it unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    /// On the right of `=`, in an assignment or a declaration.
    Assigned,
    /// After `return`.
    Returned,
    /// Beside this operator, or in `?:` if there is none, with another operand that is written in its own type.
    Operand(Option<BinaryOp>),
}

/// What a language says in its own way.
pub(crate) trait Printer<'m>: DerefMut<Target = Writer<'m>> + Sized {
    /// Writes an expression, in parentheses if it binds less tightly than `context`.
    ///
    /// What the language has nothing special to say about goes to [`Expressions::common_expression`].
    fn expression(&mut self, expr: ExprId, context: Precedence);

    /// Writes the name of a type, without its array dimensions.
    fn type_name(&mut self, ty: TypeId);

    /// Writes what stands before a local's name: its qualifiers and its type.
    fn specifiers(&mut self, id: VariableId);

    /// What follows the digits of a literal. Without a suffix, the literal is converted by its type's name.
    fn literal_suffix(&mut self, scalar: Scalar) -> Option<&'static str>;

    /// Writes an infinity or a NaN, as something that needs no parentheses.
    fn non_finite(&mut self, value: f64, scalar: Scalar);

    /// Writes the attribute for a hint, and a space, where the language has one.
    fn hint(&mut self, hint: Hint);

    /// The operand of `expr`, if that is a conversion which the language makes by itself at `position`; else `expr`.
    fn unconverted(&self, expr: ExprId, position: Position) -> ExprId;

    /// Whether the binary expression `value` is written with its operator's symbol, and so can be a `+=` or its kin.
    fn is_infix(&self, value: ExprId) -> bool;

    /// Writes what follows the `=` of a declaration.
    fn initializer(&mut self, value: ExprId) {
        self.value(value, Position::Assigned);
    }
}
