//! Gathers the loose uniforms into one block, `Globals`, for the targets that have no others.

use hachure_ir::{
    BufferForm, ExprId, ExprKind, Flags, Item, Member, Module, Origin, Packing, Qualifiers, Storage, StructId,
    StructKind, Target, Type, Variable, VariableId,
    layout::{ROW, align_up},
};
use hachure_source::Result;
use smallvec::SmallVec;

use super::fit;
use crate::{Lowering, resources::items};

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let packing = match lowering.target {
        Target::Glsl(_) => return Ok(()),
        Target::Hlsl(_) => Packing::Cbuffer,
        _ => Packing::Std140,
    };
    let module = &mut *lowering.module;
    let uniforms: SmallVec<[VariableId; 16]> = module.globals().filter(|&id| is_loose(module, id)).collect();
    if uniforms.is_empty() {
        return Ok(());
    }
    let block = gather(module, &uniforms, "Globals", packing, Storage::Uniform);
    module[block].origin = Some(Origin::LooseUniforms);
    if let Some(id) = module.types.as_struct(module[block].ty).filter(|_| packing == Packing::Cbuffer) {
        keep_clear_of_matrices(module, id);
    }
    module.map_expressions(|editor, expr| Ok(as_member(editor, expr)))
}

/// States the offsets of a `cbuffer`'s members, if one would otherwise lie in the last row of a matrix.
fn keep_clear_of_matrices(module: &mut Module, block: StructId) {
    let (members, rules) = (&module[block].members, module.block_rules(block));
    if !members[..members.len() - 1].iter().any(|member| fit::ends_in_row_major(module, member)) {
        return;
    }
    let (mut cursor, mut offsets) = (0, SmallVec::<[u32; 16]>::new());
    for member in members {
        let layout = module.layout(member.ty, rules.within(member));
        let offset = rules.place(cursor, layout);
        offsets.push(offset);
        cursor =
            align_up(offset.saturating_add(layout.size), if fit::ends_in_row_major(module, member) { ROW } else { 1 });
    }
    if !module.place_block(block).map(|placed| placed.offset).eq(offsets.iter().copied()) {
        module[block]
            .members
            .iter_mut()
            .zip(offsets)
            .for_each(|(member, offset)| member.qualifiers.offset = Some(offset));
    }
}

/// The member that `expr` has become, if it names a variable that was [gathered](gather), and otherwise `expr`.
pub(super) fn as_member(module: &mut Module, expr: ExprId) -> ExprId {
    let ExprKind::Variable(id) = module[expr].kind else { return expr };
    let Some(Origin::MemberOf(block, index)) = module[id].origin else { return expr };
    let block = module.variable(block);
    module.member(block, index)
}

fn is_loose(module: &Module, id: VariableId) -> bool {
    let variable = &module[id];
    variable.storage == Storage::Uniform
        && variable.qualifiers.built_in.is_none()
        && match module.types.innermost_type(variable.ty) {
            Type::Numeric(..) => true,
            Type::Struct(id) => !module[id].is_block(),
            _ => false,
        }
}

/// Declares an anonymous block in place of `variables`, each of which is left with its [`Origin::MemberOf`].
pub(super) fn gather(
    module: &mut Module,
    variables: &[VariableId],
    name: &str,
    packing: Packing,
    storage: Storage,
) -> VariableId {
    let name = module.symbols.intern(name);
    let span = module[variables[0]].span;
    let members = variables.iter().map(|&id| member(&module[id])).collect();
    let (id, ty) = module.at(span).add_struct(name, StructKind::Buffer(packing, BufferForm::Members), members);
    let block = module.generate(name, ty, storage);
    module[block].qualifiers.flags |= Flags::ANONYMOUS;
    for (index, &variable) in variables.iter().enumerate() {
        module[variable].origin = Some(Origin::MemberOf(block, index as u32));
    }
    let number = |module: &Module, item: Item| match item {
        Item::Variable(id) => match module[id].origin {
            Some(Origin::MemberOf(owner, index)) if owner == block => Some(index as usize),
            _ => None,
        },
        _ => None,
    };
    let extent = |module: &Module| {
        let is_member = |&item: &Item| number(module, item).is_some();
        let (first, last) = (module.items.iter().position(is_member), module.items.iter().rposition(is_member));
        let end = last.map_or(0, |last| last + 1);
        first.unwrap_or(0)
            ..end
                + usize::from(
                    matches!(module.items.get(end), Some(&Item::Comments(run)) if module.comments.trails(run)),
                )
    };
    // The block stands where the last member did, below what the members need and above what needs them.
    let mut range = extent(module);
    if module.items[range.clone()].iter().any(|&item| items::is_code(module, item)) {
        items::hoist_declarations(module, range);
        range = extent(module);
    }
    let (mut kept, mut above) = (range.start, None);
    for at in range.clone() {
        let item = module.items[at];
        let owner = match item {
            Item::Comments(run) if module.comments.trails(run) => above.map(|above| (above, run)),
            Item::Comments(run) => {
                let next = module.items[at..].iter().find(|item| !matches!(item, Item::Comments(_)));
                next.and_then(|&next| number(module, next)).map(|below| (below, run))
            }
            _ => None,
        };
        above = number(module, item);
        if let Some((owner, run)) = owner {
            module[id].members[owner].comments = module.comments.join(module[id].members[owner].comments, run);
        } else if above.is_none() {
            module.items[kept] = item;
            kept += 1;
        }
    }
    module.items.splice(kept..range.end, [Item::Variable(block)]);
    block
}

fn member(variable: &Variable) -> Member {
    let Qualifiers { flags, precision, matrix_order, offset, .. } = variable.qualifiers;
    Member {
        source_name: variable.source_name,
        qualifiers: Qualifiers {
            flags: flags & Flags::ADDED,
            precision,
            matrix_order,
            offset,
            ..Qualifiers::default()
        },
        written_length: variable.written_length,
        default: variable.initializer,
        ..Member::new(variable.name, variable.ty, variable.span)
    }
}
