//! The operators that both languages take from C.

use hachure_ir::BinaryOp;
use hachure_source::TokenKind;

/// The operator that a token is, with its precedence from 1 for `||` up. `*` is `Multiply`, and `%` is `Modulo`.
#[inline]
pub const fn binary_operator(token: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match token {
        TokenKind::OrOr => (BinaryOp::Or, 1),
        TokenKind::XorXor => (BinaryOp::Xor, 2),
        TokenKind::AndAnd => (BinaryOp::And, 3),
        TokenKind::Pipe => (BinaryOp::BitOr, 4),
        TokenKind::Caret => (BinaryOp::BitXor, 5),
        TokenKind::Ampersand => (BinaryOp::BitAnd, 6),
        TokenKind::EqualEqual => (BinaryOp::Equal, 7),
        TokenKind::BangEqual => (BinaryOp::NotEqual, 7),
        TokenKind::Less => (BinaryOp::Less, 8),
        TokenKind::LessEqual => (BinaryOp::LessEqual, 8),
        TokenKind::Greater => (BinaryOp::Greater, 8),
        TokenKind::GreaterEqual => (BinaryOp::GreaterEqual, 8),
        TokenKind::ShiftLeft => (BinaryOp::ShiftLeft, 9),
        TokenKind::ShiftRight => (BinaryOp::ShiftRight, 9),
        TokenKind::Plus => (BinaryOp::Add, 10),
        TokenKind::Minus => (BinaryOp::Subtract, 10),
        TokenKind::Star => (BinaryOp::Multiply, 11),
        TokenKind::Slash => (BinaryOp::Divide, 11),
        TokenKind::Percent => (BinaryOp::Modulo, 11),
        _ => return None,
    })
}

/// The operator in a token such as `+=`.
#[inline]
pub const fn compound_operator(token: TokenKind) -> Option<BinaryOp> {
    Some(match token {
        TokenKind::PlusAssign => BinaryOp::Add,
        TokenKind::MinusAssign => BinaryOp::Subtract,
        TokenKind::StarAssign => BinaryOp::Multiply,
        TokenKind::SlashAssign => BinaryOp::Divide,
        TokenKind::PercentAssign => BinaryOp::Modulo,
        TokenKind::ShiftLeftAssign => BinaryOp::ShiftLeft,
        TokenKind::ShiftRightAssign => BinaryOp::ShiftRight,
        TokenKind::AmpersandAssign => BinaryOp::BitAnd,
        TokenKind::PipeAssign => BinaryOp::BitOr,
        TokenKind::CaretAssign => BinaryOp::BitXor,
        _ => return None,
    })
}
