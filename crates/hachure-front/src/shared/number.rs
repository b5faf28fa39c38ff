//! Numeric literals, as both languages take them from C. What a suffix means is each language's business.

use hachure_source::{Result, Span, bail};

/// The value of a literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Magnitude {
    /// Written with neither a point nor an exponent.
    Integer {
        /// Its value.
        value: u64,
        /// 8, 10 or 16.
        radix: u32,
    },
    /// Written with either.
    Float(f64),
}

/// A literal, split into value and suffix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number<'a> {
    /// Its value.
    pub magnitude: Magnitude,
    /// Whatever follows the digits.
    pub suffix: &'a str,
}

impl<'a> Number<'a> {
    /// Reads the spelling of a number token.
    #[inline]
    pub fn parse(text: &'a str, span: Span) -> Result<Self> {
        let bytes = text.as_bytes();
        let run = |from: usize, radix| {
            from + bytes[from..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
        };
        let (start, radix) = if matches!(bytes, [b'0', b'x' | b'X', ..]) { (2, 16) } else { (0, 10) };
        let whole = run(start, radix);
        let mut end = whole;
        if radix == 10 {
            if bytes.get(end) == Some(&b'.') {
                end = run(end + 1, 10);
            }
            if let Some(b'e' | b'E') = bytes.get(end) {
                end = run(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))), 10);
            }
        }
        let magnitude = if end > whole {
            text[..end].parse().ok().map(Magnitude::Float)
        } else {
            let radix = if radix == 10 && whole > 1 && bytes[0] == b'0' { 8 } else { radix };
            u64::from_str_radix(&text[start..end], radix).ok().map(|value| Magnitude::Integer { value, radix })
        };
        let Some(magnitude) = magnitude else { bail!(span, "`{text}` is not a valid number of at most 64 bits") };
        Ok(Self { magnitude, suffix: &text[end..] })
    }
}
