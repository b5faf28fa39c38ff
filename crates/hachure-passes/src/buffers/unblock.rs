//! Makes a loose uniform of each member of a uniform block, for the versions of GLSL that have no blocks.
//!
//! A member of an anonymous block keeps its name. One of a named block becomes `instance_member`, with the dimensions
//! of an array of blocks outside its own.

use hachure_ir::{
    BufferForm, Editor, ExprId, ExprKind, Flags, Item, Module, Origin, Qualifiers, Rewrite, Storage, StructId,
    StructKind, Variable, VariableId,
};
use hachure_source::Result;
use rustc_hash::FxHashMap;

use crate::{
    Lowering,
    resources::{items, suffixed},
};

pub fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.target.is_glsl_before(140, 300) {
        return Ok(());
    }
    let module = &mut *lowering.module;
    let blocks: Vec<_> = module.globals().filter_map(|id| Some((id, uniform_block(module, id)?))).collect();
    if blocks.is_empty() {
        return Ok(());
    }
    super::memory_order::run(module, &blocks)?;
    let uniforms = |(id, block): (VariableId, StructId)| {
        (id, (0..module[block].members.len()).map(|index| uniform(module, id, block, index)).collect())
    };
    let mut pass = Uniforms(blocks.into_iter().map(uniforms).collect());
    module.rewrite(&mut pass)?;
    items::expand(module, |module, item, items| {
        let id = if let Item::Variable(id) = item { Some(id) } else { None };
        let Some((block, uniforms)) = id.and_then(|id| uniform_block(module, id).zip(pass.0.get(&id))) else {
            return items.push(item);
        };
        for (member, &uniform) in module[block].members.iter().zip(uniforms) {
            let comments = (!member.comments.is_empty()).then_some(Item::Comments(member.comments));
            let leads = comments.is_some_and(|item| module.comments.start_of_last_run(&[item]) == 0);
            items.extend(comments.filter(|_| leads));
            items.push(Item::Variable(uniform));
            items.extend(comments.filter(|_| !leads));
        }
    });
    Ok(())
}

fn uniform_block(module: &Module, id: VariableId) -> Option<StructId> {
    module.block_of(id).filter(|_| matches!(module[id].storage, Storage::Uniform | Storage::PushConstant))
}

fn uniform(module: &mut Module, owner: VariableId, block: StructId, index: usize) -> VariableId {
    let member = module[block].members[index].clone();
    let name = match module[block].kind {
        StructKind::Buffer(_, BufferForm::Constant) => module[owner].name,
        _ if module[owner].is(Flags::ANONYMOUS) => member.name,
        _ => {
            let suffix = module[member.name].to_owned();
            suffixed(module, module[owner].name, &suffix)
        }
    };
    let ty = module.types.with_innermost(module.variables[owner].ty, member.ty);
    let flags = if name == member.name { member.qualifiers.flags & Flags::ADDED } else { Flags::GENERATED };
    module.variables.push(Variable {
        source_name: if name == member.name { member.source_name } else { name },
        qualifiers: Qualifiers { flags, precision: member.qualifiers.precision, ..Qualifiers::default() },
        written_length: member.written_length.filter(|_| ty == member.ty),
        origin: Some(Origin::MemberOf(owner, index as u32)),
        ..Variable::new(name, ty, Storage::Uniform, member.span)
    })
}

/// The uniforms that stand for each block.
struct Uniforms(FxHashMap<VariableId, Vec<VariableId>>);

impl Rewrite for Uniforms {
    fn sees_plain_arithmetic(&self) -> bool {
        false
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        if let ExprKind::Member(base, index) = editor[expr].kind
            && let Some((block, indices)) = items::subscripts(editor, base)
            && let Some(uniforms) = self.0.get(&block)
        {
            return Ok(items::subscripted(editor, uniforms[index as usize], &indices));
        }
        Ok(expr)
    }
}
