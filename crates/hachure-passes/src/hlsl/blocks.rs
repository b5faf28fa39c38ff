//! Blocks of inputs and outputs, which HLSL lacks. Each member becomes a variable, and so a field of the signature.

use hachure_ir::{ExprKind, Flags, Item, Module, Storage, StructId, StructKind, Type, Variable, VariableId};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let module = &mut *lowering.module;
    if !module.structs.iter().any(|(_, block)| block.kind == StructKind::Interface) {
        return Ok(());
    }
    let mut first_member = vec![None; module.variables.len()];
    for item in std::mem::take(&mut module.items) {
        let Item::Variable(id) = item else {
            module.items.push(item);
            continue;
        };
        match module.types.innermost_struct(module[id].ty) {
            Some(block) if module[block].kind == StructKind::Interface => {
                let is_array = module.types.as_array(module.per_vertex_type(id)).is_some();
                if is_array || !matches!(module[id].storage, Storage::Input | Storage::Output) {
                    make_struct(module, id, block);
                } else {
                    first_member[id.index()] = Some(module.variables.len());
                    split(module, id, block);
                }
            }
            _ => module.items.push(item),
        }
    }
    module.map_expressions(|editor, expr| {
        let ExprKind::Member(base, member) = editor[expr].kind else { return Ok(expr) };
        let (block, vertex) = match editor[base].kind {
            ExprKind::Index(array, vertex) => (array, Some(vertex)),
            _ => (base, None),
        };
        let ExprKind::Variable(id) = editor[block].kind else { return Ok(expr) };
        let Some(&Some(first)) = first_member.get(id.index()) else { return Ok(expr) };
        let variable = editor.variable(VariableId::new(first + member as usize));
        Ok(vertex.map_or(variable, |vertex| editor.index(variable, vertex)))
    })
}

/// Makes a plain struct of a block. The semantic of its variable runs on through the members.
fn make_struct(module: &mut Module, id: VariableId, block: StructId) {
    module[block].kind = StructKind::Inner;
    let first_location = module[block].members.first().and_then(|member| member.qualifiers.location);
    if module[id].is(Flags::ANONYMOUS) {
        module[id].qualifiers.flags = (module[id].qualifiers.flags - Flags::ANONYMOUS) | Flags::GENERATED;
    }
    module[id].qualifiers.location = module[id].qualifiers.location.or(first_location);
    module.items.extend([Item::Struct(block), Item::Variable(id)]);
}

fn split(module: &mut Module, id: VariableId, block: StructId) {
    let (storage, flags) = (module[id].storage, module[id].qualifiers.flags - Flags::ANONYMOUS);
    let vertices = module.types.as_array(module[id].ty).map(|(_, size)| size);
    let mut next_location = module[id].qualifiers.location;
    for member in module[block].members.clone() {
        let ty = vertices.map_or(member.ty, |size| module.types.intern(Type::Array(member.ty, size)));
        let mut variable = Variable::new(member.name, ty, storage, member.span);
        variable.source_name = member.source_name;
        variable.qualifiers = member.qualifiers;
        variable.qualifiers.flags |= flags;
        variable.qualifiers.location = member.qualifiers.location.or(next_location);
        next_location = variable.qualifiers.location.map(|location| location.saturating_add(module.slots(member.ty)));
        let variable = module.variables.push(variable);
        module.items.push(Item::Variable(variable));
    }
}
