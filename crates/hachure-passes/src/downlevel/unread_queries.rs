//! Drops queries of a texture's levels, samples or residency whose answer nothing reads, for the versions that can't ask.
//!
//! HLSL's `GetDimensions` makes them whenever a shader wants only the size of a level.

use hachure_ir::{
    Block, ExprId, ExprKind, Module, Operands, Stmt, StmtKind, Storage, TextureCall, TextureOp, VariableId,
    for_each_statement,
};
use hachure_source::Result;

use crate::Lowering;

/// The look-up that `id` holds the residency of.
fn sparse_lookup(module: &Module, id: VariableId) -> Option<TextureCall> {
    module.texture_call(module[id].initializer?).filter(|call| call.sparse_texel.is_some())
}

/// The local that `statement` stores the answer to such a query in, and that value.
fn stored_query(module: &Module, statement: &Stmt) -> Option<(VariableId, ExprId)> {
    let StmtKind::Assign { target, value, .. } = statement.kind else { return None };
    let ExprKind::Variable(id) = module[target].kind else { return None };
    let mut is_query = |part: ExprId| match module[part].kind {
        ExprKind::Variable(code) => sparse_lookup(module, code).is_some(),
        kind => matches!(kind, ExprKind::Texture(TextureOp::Levels | TextureOp::Samples, ..)),
    };
    (module[id].storage == Storage::Local && module.any(value, &mut is_query)).then_some((id, value))
}

fn note_reads(module: &Module, body: &[Stmt], is_read: &mut [bool]) {
    let mut note = |part: ExprId| {
        if let ExprKind::Variable(id) = module[part].kind {
            is_read[id.index()] = true;
        }
    };
    for_each_statement(body, &mut |statement| match stored_query(module, statement) {
        Some((_, value)) => module.walk(value, &mut note),
        None => module.for_each_root(&statement.kind, |root| module.walk(root, &mut note)),
    });
}

fn drop_unread(module: &mut Module, block: &mut Block, is_read: &[bool]) {
    block.retain(|statement| stored_query(module, statement).is_none_or(|(id, _)| is_read[id.index()]));
    for statement in block {
        if let StmtKind::Declare(code) = statement.kind
            && let Some(mut call) = sparse_lookup(module, code).filter(|_| !is_read[code.index()])
            && let Some(texel) = call.sparse_texel.take()
        {
            statement.kind = StmtKind::assign(texel, module.at(statement.span).texture(call));
        }
        statement.kind.for_each_block_mut(|inner| drop_unread(module, inner, is_read));
    }
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let has_queries = module.usage.has_texture_op(TextureOp::Levels)
        || module.usage.has_texture_op(TextureOp::Samples)
        || module.usage.texture_operands.contains(Operands::SPARSE_TEXEL);
    if !has_queries || !lowering.target.is_glsl_before(450, u16::MAX) && !lowering.target.is_naga() {
        return Ok(());
    }
    // The second round finds the residency codes that only the stores of the first had read.
    for _ in 0..2 {
        let mut is_read = vec![false; module.variables.len()];
        for function in module.functions.ids() {
            let mut body = std::mem::take(&mut module[function].body);
            note_reads(module, &body, &mut is_read);
            drop_unread(module, &mut body, &is_read);
            module[function].body = body;
        }
    }
    Ok(())
}
