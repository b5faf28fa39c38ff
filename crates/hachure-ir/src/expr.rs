//! Expressions. They are pure and never change once built, so any number of parents may share one.

use hachure_source::{Span, Symbol};

use crate::{ExprId, FunctionId, Op, Operands, Precision, Scalar, TextureOp, TypeId, VariableId};

/// The value of a scalar. Its type says which accessor applies.
///
/// A float is held as the `f64` that the source wrote, and rounded to its type only when it is computed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal(u64);

impl Literal {
    /// Zero or `false`, in every type.
    pub const ZERO: Self = Self(0);

    /// A float.
    pub const fn float(value: f64) -> Self {
        Self(value.to_bits())
    }

    /// A bool.
    pub const fn bool(value: bool) -> Self {
        Self(value as u64)
    }

    /// An integer, wrapped into the range of `scalar`.
    pub const fn integer(value: i64, scalar: Scalar) -> Self {
        let spare = 64 - scalar.bits();
        Self(if scalar.is_signed() { (value << spare >> spare) as u64 } else { (value as u64) << spare >> spare })
    }

    /// The value of a float.
    pub const fn as_f64(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// The value of any integer but the largest `uint64_t`s.
    pub const fn as_i64(self) -> i64 {
        self.0 as i64
    }

    /// The value of an unsigned integer.
    pub const fn as_u64(self) -> u64 {
        self.0
    }

    /// The value of a bool.
    pub const fn as_bool(self) -> bool {
        self.0 != 0
    }

    /// A float as its type holds it. Other scalars are exact already.
    #[must_use]
    pub fn rounded(self, scalar: Scalar) -> Self {
        match scalar {
            Scalar::F16 => Self::float(half::f16::from_f64(self.as_f64()).to_f64()),
            Scalar::F32 => Self::float(f64::from(self.as_f64() as f32)),
            _ => self,
        }
    }

    /// What a conversion makes of this value.
    #[must_use]
    pub fn convert(self, from: Scalar, to: Scalar) -> Self {
        let exact = self.rounded(from);
        match (from.is_float(), to.is_float()) {
            (true, true) if to < from => self,
            (true, true) => exact,
            (true, false) if to == Scalar::Bool => Self::bool(exact.as_f64() != 0.0),
            (true, false) => Self::integer(exact.as_f64() as i128 as i64, to),
            (false, true) if from.is_signed() => Self::float(self.as_i64() as f64),
            (false, true) => Self::float(self.0 as f64),
            (false, false) if to == Scalar::Bool => Self::bool(self.as_bool()),
            (false, false) => Self::integer(self.as_i64(), to),
        }
    }
}

/// A choice of one to four components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
    /// How the source spelled it.
    pub letters: Letters,
}

/// The letters that name a vector's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Letters {
    /// `xyzw`.
    Position,
    /// `rgba`.
    Colour,
    /// `stpq`, which only GLSL has.
    Texture,
}

impl Letters {
    /// The four letters.
    pub const fn alphabet(self) -> &'static [u8; 4] {
        [b"xyzw", b"rgba", b"stpq"][self as usize]
    }
}

impl Swizzle {
    /// Picks one to four `components`, each below 4.
    pub fn new(components: &[u8]) -> Self {
        let mut swizzle = Self { components: [0; 4], len: components.len() as u8, letters: Letters::Position };
        swizzle.components[..components.len()].copy_from_slice(components);
        swizzle
    }

    /// Picks `count` components in order, from `first` on.
    pub fn range(first: u8, count: u8) -> Self {
        Self::new(&[0, 1, 2, 3][first.into()..][..count.into()])
    }

    /// Reads one to four letters of a single alphabet.
    pub fn parse(text: &str) -> Option<Self> {
        let first = text.as_bytes().first().filter(|_| text.len() <= 4)?;
        let letters = [Letters::Position, Letters::Colour, Letters::Texture]
            .into_iter()
            .find(|letters| letters.alphabet().contains(first))?;
        let mut components = [0; 4];
        for (component, letter) in components.iter_mut().zip(text.bytes()) {
            *component = letters.alphabet().iter().position(|&candidate| candidate == letter)? as u8;
        }
        Some(Self { components, len: text.len() as u8, letters })
    }

    /// The chosen components.
    #[inline]
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    /// Whether a component is chosen twice, which rules out assigning to it.
    pub fn repeats(&self) -> bool {
        let components = self.components();
        (1..components.len()).any(|at| components[..at].contains(&components[at]))
    }
}

/// An operator with one operand. Each works on every component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-`.
    Negate,
    /// `!`, on a bool or a vector of them.
    Not,
    /// `~`.
    Complement,
}

/// An operator with two operands.
///
/// The operands have the same scalar type, except in shifts. From `Add` to `BitXor` they have the same shape too, or
/// one of them is a scalar. For comparisons of each component, see [`Op::LessThan`] and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BinaryOp {
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// The product of each pair of components, for matrices too.
    Multiply,
    /// `/`.
    Divide,
    /// GLSL's `%`: of integers, and undefined if either is negative. The floored remainder of floats is [`Op::Mod`].
    Modulo,
    /// HLSL's `%`: of integers or floats, with the sign of the left operand.
    Remainder,
    /// `<<`. The count is below the width, and is a scalar if the left operand is.
    ShiftLeft,
    /// `>>`, likewise.
    ShiftRight,
    /// `&`.
    BitAnd,
    /// `|`.
    BitOr,
    /// `^`.
    BitXor,
    /// The product of linear algebra, between a matrix and a matrix or vector, in GLSL's order.
    MatrixProduct,
    /// Whether two values of any one type are wholly equal.
    Equal,
    /// The opposite of `Equal`.
    NotEqual,
    /// `<` on scalars.
    Less,
    /// `<=` on scalars.
    LessEqual,
    /// `>` on scalars.
    Greater,
    /// `>=` on scalars.
    GreaterEqual,
    /// `&&` on scalars.
    And,
    /// `||` on scalars.
    Or,
    /// `^^` on scalars.
    Xor,
}

impl BinaryOp {
    /// How GLSL writes it. `Multiply` and `MatrixProduct` look alike, as do the two remainders.
    pub const fn symbol(self) -> &'static str {
        [
            "+", "-", "*", "/", "%", "%", "<<", ">>", "&", "|", "^", "*", "==", "!=", "<", "<=", ">", ">=", "&&", "||",
            "^^",
        ][self as usize]
    }

    /// Whether the result is one bool.
    pub const fn yields_bool(self) -> bool {
        self as u8 >= Self::Equal as u8
    }
}

/// How a [`ExprKind::Native`] call is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NativeForm {
    /// `name(arguments)`.
    Function,
    /// `first.name(rest)`.
    Method,
    /// `first[second]`, which is also a place. The name is empty.
    Subscript,
    /// `first.name<T>(rest)`, where `T` is the type of the result.
    TypedMethod,
}

/// A run of operands in the module's pool: `module[list]` is the slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprList {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl ExprList {
    /// How many operands there are.
    pub const fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// What an expression computes.
///
/// A *place* is a `Variable` or [`Op::BytesAt`], or a `Member`, `Index` or `Swizzle` of a place. A `Member` of a
/// buffer reference is a place as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// A scalar.
    Literal(Literal),
    /// A struct or array with zero in every component.
    Zero,
    /// The text of a string, as written between its quotes.
    String(Symbol),
    /// The present value of a variable.
    Variable(VariableId),
    /// The member with this number, of a struct, a block or the block behind a reference.
    Member(ExprId, u32),
    /// An element, column or component, by an `int` or `uint`.
    Index(ExprId, ExprId),
    /// Components of a vector.
    Swizzle(ExprId, Swizzle),
    /// An operator with one operand.
    Unary(UnaryOp, ExprId),
    /// An operator with two operands.
    Binary(BinaryOp, ExprId, ExprId),
    /// `condition ? accept : reject`, with a scalar condition and any type that isn't opaque.
    Select(ExprId, ExprId, ExprId),
    /// The same shape with another scalar type. Also between buffer references, and between one and `uint64_t` or `uvec2`,
    /// and from such an address to an acceleration structure.
    Convert(ExprId),
    /// A vector or matrix with a scalar in every component.
    Splat(ExprId),
    /// A matrix with a scalar on its diagonal and zero elsewhere.
    Diagonal(ExprId),
    /// A matrix of another size: cut off, or filled up from the identity.
    Resize(ExprId),
    /// A struct or array from exactly its members or elements; or a vector or matrix from scalars and vectors of its
    /// scalar type that together have exactly its components, column by column.
    Construct(ExprList),
    /// The length, as an `int`, of an array whose size isn't fixed.
    Length(ExprId),
    /// A call. Each argument has its parameter's type, and is a place if the function writes to it.
    Call(FunctionId, ExprList),
    /// A built-in function.
    Intrinsic(Op, ExprList),
    /// An operation on a texture or image. [`Module::texture_call`](crate::Module::texture_call) names the operands.
    Texture(TextureOp, Operands, ExprList),
    /// A function or method that only one language has. Lowering for that language introduces it, last of all.
    Native(NativeForm, Symbol, ExprList),
}

bitflags::bitflags! {
    /// Facts about an expression, and how the source wrote it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ExprFlags: u8 {
        /// Can be evaluated now. It is kept as written, so that names and formulas survive.
        const CONSTANT = 1 << 0;
        /// Would be constant but for specialization constants. Never set together with `CONSTANT`.
        const SPECIALIZED = 1 << 1;
        /// A call that changes something. It stands only as the whole of an `Evaluate`, or of a local's initializer,
        /// until the last pass before a text printer puts it back where the source had it.
        const EFFECTS = 1 << 2;
        /// A conversion or splat that the source didn't spell out. A printer leaves it out where its language would too.
        const IMPLICIT = 1 << 3;
        /// An integer that the source wrote in hexadecimal.
        const HEXADECIMAL = 1 << 4;
        /// It, or something inside it, may be other than a scalar, vector or matrix: a struct, an array or a resource.
        const NON_NUMERIC = 1 << 5;
    }
}

/// An expression, with all that was learned about it when it was built.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it computes. Its operands have lower handles than it has.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: TypeId,
    /// The precision of its value: that of its most precise operand, as a rule.
    pub precision: Option<Precision>,
    /// Facts about it.
    pub flags: ExprFlags,
    /// The levels of operands below it. Front ends keep this near [`Expr::MAX_DEPTH`], so that recursion is safe.
    pub depth: u16,
    /// The source that it came from.
    pub span: Span,
}

impl Expr {
    /// The depth at which a front end moves an operand into a temporary.
    pub const MAX_DEPTH: u16 = 128;

    /// Whether it can be evaluated now.
    #[inline]
    pub const fn is_constant(&self) -> bool {
        self.flags.contains(ExprFlags::CONSTANT)
    }

    /// Whether it can be evaluated once specialization constants are known.
    #[inline]
    pub const fn is_constant_or_specialized(&self) -> bool {
        self.flags.intersects(ExprFlags::CONSTANT.union(ExprFlags::SPECIALIZED))
    }

    /// Whether evaluating it changes something.
    #[inline]
    pub const fn has_effects(&self) -> bool {
        self.flags.contains(ExprFlags::EFFECTS)
    }
}
