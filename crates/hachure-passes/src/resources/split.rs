//! Splits each combined sampler into a texture and a sampler, for the targets that have only those.

use hachure_ir::{
    Dimension, Editor, ExprId, ExprKind, Exprs, Flags, Item, Module, Op, Origin, Qualifiers, Rewrite, Storage, Target,
    TextureClass, TextureOp, TextureType, Type, VariableId,
};
use hachure_source::Result;

use super::{items, suffixed};
use crate::Lowering;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !matches!(lowering.target, Target::Hlsl(_) | Target::Wgsl | Target::Msl) {
        return Ok(());
    }
    let mut split = Split { samplers: Vec::new() };
    let mut retyped = false;
    for id in module.variables.ids() {
        if let Type::Texture(texture @ TextureType { class: TextureClass::Combined, .. }) =
            module.types.innermost_type(module[id].ty)
        {
            retyped = true;
            split.samplers.extend(split_variable(module, id, texture).map(|sampler| (id, sampler)));
        }
    }
    if !retyped {
        return Ok(());
    }
    module.rewrite(&mut split)?;
    for id in module.functions.ids() {
        if module[id].parameters.iter().any(|&parameter| split.sampler(parameter).is_some()) {
            let with_sampler = |&parameter: &VariableId| [parameter].into_iter().chain(split.sampler(parameter));
            module[id].parameters = module[id].parameters.iter().flat_map(with_sampler).collect();
        }
    }
    items::expand(module, |_, item, items| {
        items.push(item);
        if let Item::Variable(id) = item {
            items.extend(split.sampler(id).map(Item::Variable));
        }
    });
    Ok(())
}

/// Makes a texture of the variable, and returns a new one for its sampler if it can be sampled.
fn split_variable(module: &mut Module, id: VariableId, texture: TextureType) -> Option<VariableId> {
    let mut sampler = module[id].clone();
    let separate = Type::Texture(TextureType { class: TextureClass::Separate, shadow: false, ..texture });
    let separate = module.types.intern(separate);
    module[id].ty = module.types.with_innermost(sampler.ty, separate);
    if texture.multisampled || texture.dimension == Dimension::Buffer {
        return None;
    }
    let kind = module.types.intern(if texture.shadow { Type::ComparisonSampler } else { Type::Sampler });
    sampler.ty = module.types.with_innermost(sampler.ty, kind);
    let is_renamed = sampler.source_name != sampler.name;
    sampler.name = suffixed(module, sampler.name, "sampler");
    sampler.source_name = if is_renamed { suffixed(module, sampler.source_name, "sampler") } else { sampler.name };
    let Qualifiers { set, binding, binding_class, .. } = sampler.qualifiers;
    sampler.qualifiers = Qualifiers { flags: Flags::GENERATED, set, binding, binding_class, ..Qualifiers::default() };
    sampler.origin = (sampler.storage == Storage::Uniform).then_some(Origin::SamplerOf(id));
    Some(module.variables.push(sampler))
}

struct Split {
    /// Each texture with its sampler, in the order of the textures' handles.
    samplers: Vec<(VariableId, VariableId)>,
}

impl Split {
    fn sampler(&self, texture: VariableId) -> Option<VariableId> {
        self.samplers.binary_search_by_key(&texture, |pair| pair.0).ok().map(|at| self.samplers[at].1)
    }

    /// The texture and the sampler of what was a combined sampler.
    fn halves(&self, module: &mut Module, combined: ExprId) -> (ExprId, Option<ExprId>) {
        match module[combined].kind {
            ExprKind::Intrinsic(Op::Combine, halves) => (module[halves][0], Some(module[halves][1])),
            ExprKind::Intrinsic(Op::NonUniform, arguments) => {
                let (texture, sampler) = self.halves(module, module[arguments][0]);
                (non_uniform(module, texture), sampler.map(|sampler| non_uniform(module, sampler)))
            }
            _ => {
                let path = items::subscripts(module, combined);
                let sampler =
                    path.and_then(|(id, indices)| Some(items::subscripted(module, self.sampler(id)?, &indices)));
                (combined, sampler)
            }
        }
    }
}

/// Marks the indices of a resource as differing between invocations.
fn non_uniform(module: &mut Module, resource: ExprId) -> ExprId {
    let Some((id, mut indices)) = items::subscripts(module, resource) else { return resource };
    for index in &mut indices {
        if !module[*index].is_constant() && !matches!(module[*index].kind, ExprKind::Intrinsic(Op::NonUniform, _)) {
            *index = module.intrinsic_of(Op::NonUniform, &[*index], module.ty(*index));
        }
    }
    items::subscripted(module, id, &indices)
}

impl Rewrite for Split {
    fn sees_plain_arithmetic(&self) -> bool {
        false
    }

    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let ExprKind::Texture(op, _, list) = editor[expr].kind else { return Ok(None) };
        let mut arguments = editor.arguments(list);
        let combined = editor.ty(arguments[0]);
        for argument in &mut arguments {
            *argument = editor.visit(self, *argument)?;
        }
        let (texture, sampler) = self.halves(editor, arguments[0]);
        arguments[0] = match (op, sampler) {
            (TextureOp::Sample | TextureOp::Gather | TextureOp::LevelOfDetail, Some(sampler)) => {
                editor.intrinsic_of(Op::Combine, &[texture, sampler], combined)
            }
            _ => texture,
        };
        Ok(Some(editor.rebuild_with(expr, &arguments)))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ExprKind::Call(function, list) = editor[expr].kind else { return Ok(expr) };
        if editor[list]
            .iter()
            .all(|&argument| !matches!(editor.types.innermost_type(editor.ty(argument)), Type::Texture(_)))
        {
            return Ok(expr);
        }
        let mut arguments = Exprs::new();
        for (at, argument) in editor.arguments(list).into_iter().enumerate() {
            let (texture, sampler) = self.halves(editor, argument);
            let takes_sampler = editor[function].parameters.get(at).is_some_and(|&it| self.sampler(it).is_some());
            arguments.extend([texture].into_iter().chain(sampler.filter(|_| takes_sampler)));
        }
        Ok(editor.rebuild_with(expr, &arguments))
    }
}
