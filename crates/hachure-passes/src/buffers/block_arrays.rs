//! Writes each `ConstantBuffer<T>` as a `cbuffer` that holds a `T`, before shader model 5.1.
//!
//! An array becomes one `cbuffer` for each element, in consecutive registers, and an index that isn't constant picks
//! among their values.

use hachure_ir::{
    BinaryOp, BufferForm, Editor, ExprId, ExprKind, Flags, Item, Member, Module, Origin, Packing, Rewrite, Scalar,
    ShaderModel, StructId, StructKind, Target, Variable, VariableId,
};
use hachure_source::Result;
use smallvec::SmallVec;

use crate::{
    Lowering,
    resources::{items, suffixed},
};

/// The `b` registers of a stage.
const MOST_BUFFERS: u32 = 14;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    if !matches!(lowering.target, Target::Hlsl(model) if model < ShaderModel::V5_1) {
        return Ok(());
    }
    let module = &*lowering.module;
    let buffers: SmallVec<[_; 4]> =
        module.globals().filter_map(|id| Some((id, constant_buffer(module, id)?))).collect();
    let mut pass = Elements(SmallVec::new());
    for (id, block) in buffers {
        let module = &mut *lowering.module;
        let count =
            module.types.dimensions(module[id].ty).try_fold(1u32, |count, size| count.checked_mul(size.count()?));
        let Some(count) = count.filter(|&count| count <= MOST_BUFFERS) else {
            let (span, what) = (module[id].span, format!("an array of more than {MOST_BUFFERS} constant buffers"));
            return Err(lowering.unsupported(span, &what, Target::Hlsl(ShaderModel::V5_1)));
        };
        let is_array = module.types.as_array(module[id].ty).is_some();
        pass.0.push((id, (0..count).map(|at| cbuffer(module, id, block, is_array.then_some(at))).collect()));
    }
    if pass.0.is_empty() {
        return Ok(());
    }
    lowering.module.rewrite(&mut pass)?;
    items::expand(lowering.module, |_, item, items| match pass.0.iter().find(|(id, _)| item == Item::Variable(*id)) {
        Some((_, elements)) => items.extend(elements.iter().copied().map(Item::Variable)),
        None => items.push(item),
    });
    Ok(())
}

fn constant_buffer(module: &Module, id: VariableId) -> Option<StructId> {
    let block = module.types.innermost_struct(module[id].ty)?;
    matches!(module[block].kind, StructKind::Buffer(_, BufferForm::Constant)).then_some(block)
}

/// Declares the `cbuffer` for `buffer`, or for one element of it.
fn cbuffer(module: &mut Module, buffer: VariableId, block: StructId, element: Option<u32>) -> VariableId {
    let mut variable = module[buffer].clone();
    let (mut name, mut own) = match variable.origin {
        Some(Origin::Repacked(_)) => (module[block].name, variable.name),
        _ => (suffixed(module, variable.name, "block"), variable.name),
    };
    if let Some(at) = element {
        (name, own) = (suffixed(module, name, &at.to_string()), suffixed(module, own, &at.to_string()));
        variable.qualifiers.binding = variable.qualifiers.binding.map(|first| first.saturating_add(at));
    }
    let members = vec![Member { name: own, source_name: own, ..module[block].members[0].clone() }];
    let (_, ty) =
        module.at(variable.span).add_struct(name, StructKind::Buffer(Packing::Cbuffer, BufferForm::Members), members);
    variable.qualifiers.flags |= Flags::ANONYMOUS;
    let origin = variable.origin.or(Some(Origin::Repacked(buffer)));
    module.variables.push(Variable { name, ty, origin, written_length: None, ..variable })
}

/// Each `ConstantBuffer` with the `cbuffer`s of its elements.
struct Elements(SmallVec<[(VariableId, SmallVec<[VariableId; 4]>); 2]>);

/// What `steps` lead to inside the `T` of a `cbuffer`. Each is a `Member` or `Index` whose base is to be replaced.
fn follow(module: &mut Module, cbuffer: VariableId, steps: &[ExprKind]) -> ExprId {
    let block = module.variable(cbuffer);
    let contents = module.member(block, 0);
    steps.iter().rfold(contents, |base, &step| match step {
        ExprKind::Index(_, index) => module.index(base, index),
        ExprKind::Member(_, index) => module.member(base, index),
        _ => base,
    })
}

impl Rewrite for Elements {
    /// Takes a whole access at once, so that a choice is among its results rather than among structs.
    fn enter(&mut self, editor: &mut Editor<'_>, access: ExprId) -> Result<Option<ExprId>> {
        let (mut root, mut steps) = (access, SmallVec::<[ExprKind; 4]>::new());
        let (buffer, indices, elements) = loop {
            let (ExprKind::Member(base, _) | ExprKind::Index(base, _)) = editor[root].kind else { return Ok(None) };
            if let ExprKind::Member(..) = editor[root].kind
                && let Some((buffer, indices)) = items::subscripts(editor, base)
                && let Some((_, elements)) = self.0.iter().find(|(id, _)| *id == buffer)
            {
                break (buffer, indices, elements.clone());
            }
            steps.push(editor[root].kind);
            root = base;
        };
        let mut flat = editor.int(0);
        let sizes: SmallVec<[_; 2]> =
            editor.types.dimensions(editor[buffer].ty).filter_map(|size| size.count()).collect();
        for (at, (index, size)) in indices.into_iter().zip(sizes).enumerate() {
            let index = editor.visit(self, index)?;
            let (index, size) = (editor.convert(index, Scalar::I32), editor.int(size as i32));
            let start = editor.binary(BinaryOp::Multiply, flat, size);
            flat = if at == 0 { index } else { editor.binary(BinaryOp::Add, start, index) };
        }
        for step in &mut steps {
            if let ExprKind::Index(_, index) = step {
                *index = editor.visit(self, *index)?;
                if !editor[flat].is_constant() {
                    *index = editor.bind(*index);
                }
            }
        }
        let last = elements.len() - 1;
        if let Some(known) = editor.constant_integer(flat) {
            return Ok(Some(follow(editor, elements[(known as usize).min(last)], &steps)));
        }
        let flat = editor.bind(flat);
        let mut choice = follow(editor, elements[last], &steps);
        for at in (0..last).rev() {
            let (number, value) = (editor.int(at as i32), follow(editor, elements[at], &steps));
            let is_chosen = editor.binary(BinaryOp::Equal, flat, number);
            choice = editor.select(is_chosen, value, choice);
        }
        Ok(Some(choice))
    }
}
