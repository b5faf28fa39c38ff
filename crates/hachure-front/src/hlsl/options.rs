//! What a caller says about an HLSL source.

/// A version of the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// `?:`, `&&` and `||` work on vectors and evaluate every operand, and a `for` loop's variable outlives it.
    V2018,
    /// Those operators short-circuit, and there are templates, operator overloads and bit-fields.
    #[default]
    V2021,
}

/// What a caller says about an HLSL source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options<'a> {
    /// The name of the entry point.
    pub entry: &'a str,
    /// The version of the language.
    pub version: Version,
    /// DXC's `-enable-16bit-types`: `half` and the `min16` types really have 16 bits.
    pub native_16_bit_types: bool,
}
