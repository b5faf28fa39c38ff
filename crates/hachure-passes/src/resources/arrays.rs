//! Leaves arrays of resources with one dimension, which is all that a descriptor has.

use hachure_ir::{
    ArraySize, BinaryOp, Editor, ExprId, ExprKind, Module, Op, Origin, Rewrite, Scalar, Storage, Target, Type, TypeId,
    VariableId,
};
use hachure_source::{Result, bail};
use smallvec::SmallVec;

use super::{is_resource, items};
use crate::Lowering;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&*lowering.module, lowering.target);
    let mut flatten = Flatten(Vec::new());
    for id in module.globals().filter(|&id| is_resource_array(module, id)) {
        let sizes: SmallVec<[_; 2]> = module.types.dimensions(module[id].ty).map(ArraySize::count).collect();
        if sizes[1..].contains(&None) {
            bail!(module[id].span, "only the outermost dimension of an array of resources can be unbounded");
        }
        // Where code may pass a part of the array to a function, the target has arrays of arrays.
        let is_flat = !matches!(target, Target::Glsl(_) | Target::Hlsl(_));
        if sizes.len() > 1 && (is_flat || matches!(module[id].origin, Some(Origin::Pair(..)))) {
            flatten.0.push((id, sizes));
        }
    }
    if flatten.0.is_empty() {
        return Ok(());
    }
    let module = &mut *lowering.module;
    for (id, sizes) in &flatten.0 {
        let size = match sizes.iter().flatten().try_fold(1u32, |count, &size| count.checked_mul(size)) {
            _ if sizes[0].is_none() => ArraySize::Runtime,
            Some(count) => ArraySize::Fixed(count),
            None => bail!(module[*id].span, "this array has too many resources"),
        };
        let element = module.types.innermost(module[*id].ty);
        module[*id].ty = module.types.intern(Type::Array(element, size));
        module[*id].written_length = None;
    }
    module.rewrite(&mut flatten)
}

fn is_resource_array(module: &Module, id: VariableId) -> bool {
    matches!(module[id].storage, Storage::Uniform | Storage::Buffer)
        && module.types.as_array(module[id].ty).is_some()
        && match module.types.innermost_type(module[id].ty) {
            Type::Struct(id) => module[id].is_block(),
            ty => is_resource(module, ty),
        }
}

/// The arrays to flatten, with the dimensions that they had.
struct Flatten(Vec<(VariableId, SmallVec<[Option<u32>; 2]>)>);

impl Rewrite for Flatten {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let ExprKind::Index(..) = editor[expr].kind else { return Ok(None) };
        let Some((id, indices)) = items::subscripts(editor, expr) else { return Ok(None) };
        let Some((_, sizes)) = self.0.iter().find(|(it, _)| *it == id).cloned() else { return Ok(None) };
        let (mut flat, mut is_non_uniform) = (None, false);
        for (index, size) in indices.into_iter().zip(sizes) {
            let mut index = editor.visit(self, index)?;
            if let ExprKind::Intrinsic(Op::NonUniform, arguments) = editor[index].kind {
                (index, is_non_uniform) = (editor[arguments][0], true);
            }
            index = editor.convert(index, Scalar::I32);
            if let Some((outer, size)) = flat.zip(size) {
                let size = editor.int(size as i32);
                let start = editor.binary(BinaryOp::Multiply, outer, size);
                index = editor.binary(BinaryOp::Add, start, index);
            }
            flat = Some(index);
        }
        Ok(flat.map(|mut index| {
            index = if editor[index].is_constant() { editor.fold(index).unwrap_or(index) } else { index };
            if is_non_uniform {
                index = editor.intrinsic_of(Op::NonUniform, &[index], TypeId::INT);
            }
            items::subscripted(editor, id, &[index])
        }))
    }
}
