//! Drops queries of a texture's levels or samples whose answer nothing reads, for the versions that can't ask.
//!
//! HLSL's `GetDimensions` makes them whenever a shader wants only the size of a level.

use hachure_ir::{ExprId, ExprKind, Module, Stmt, StmtKind, Storage, TextureOp, VariableId, for_each_statement};
use hachure_source::Result;

use crate::Lowering;

/// The local that `statement` stores the answer to such a query in, and that value.
fn stored_query(module: &Module, statement: &Stmt) -> Option<(VariableId, ExprId)> {
    let StmtKind::Assign { target, value, .. } = statement.kind else { return None };
    let ExprKind::Variable(id) = module[target].kind else { return None };
    let mut is_query =
        |part: ExprId| matches!(module[part].kind, ExprKind::Texture(TextureOp::Levels | TextureOp::Samples, ..));
    (module[id].storage == Storage::Local && module.any(value, &mut is_query)).then_some((id, value))
}

fn drop_unread(module: &Module, block: &mut Vec<Stmt>, is_read: &[bool]) {
    block.retain(|statement| stored_query(module, statement).is_none_or(|(id, _)| is_read[id.index()]));
    for statement in block {
        statement.kind.for_each_block_mut(|inner| drop_unread(module, inner, is_read));
    }
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let has_queries = module.usage.has_texture_op(TextureOp::Levels) || module.usage.has_texture_op(TextureOp::Samples);
    if !has_queries || !lowering.target.is_glsl_before(450, u16::MAX) {
        return Ok(());
    }
    let mut is_read = vec![false; module.variables.len()];
    for function in module.functions.ids() {
        let mut body = std::mem::take(&mut module[function].body);
        let mut note = |part: ExprId| {
            if let ExprKind::Variable(id) = module[part].kind {
                is_read[id.index()] = true;
            }
        };
        for_each_statement(&body, &mut |statement| match stored_query(module, statement) {
            Some((_, value)) => module.walk(value, &mut note),
            None => module.for_each_root(&statement.kind, |root| module.walk(root, &mut note)),
        });
        drop_unread(module, &mut body, &is_read);
        module[function].body = body;
    }
    Ok(())
}
