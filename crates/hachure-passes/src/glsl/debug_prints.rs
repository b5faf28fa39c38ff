//! Drops debug prints, with a warning, for OpenGL. Only Vulkan has anywhere to send them, and they change no result.

use hachure_ir::{Editor, ExprKind, Op, Rewrite, Stmt, StmtKind, Target};
use hachure_source::{Diagnostic, Result};

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.module.usage.has_intrinsic(Op::DebugPrint) || lowering.target == Target::Vulkan {
        return Ok(());
    }
    lowering.module.rewrite(&mut DropPrints { warnings: lowering.warnings })
}

struct DropPrints<'a> {
    warnings: &'a mut Vec<Diagnostic>,
}

impl Rewrite for DropPrints<'_> {
    fn enter_statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        if let StmtKind::Evaluate(call) = statement.kind
            && let ExprKind::Intrinsic(Op::DebugPrint, _) = editor[call].kind
        {
            self.warnings
                .push(*Diagnostic::warning(statement.span, "OpenGL has no debug prints, so this one is left out"));
            return Ok(None);
        }
        Ok(Some(statement))
    }
}
