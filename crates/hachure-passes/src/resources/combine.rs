//! Gives OpenGL one combined sampler for each texture and sampler that are used together.
//!
//! A texture's first pair has the texture's name and binding. Others are named `texture_sampler`.

use hachure_ir::{
    Editor, ExprId, ExprKind, Flags, Item, Module, Op, Origin, Rewrite, Storage, Target, TextureClass,
    TextureOp::{Fetch, Levels, Samples, Size},
    TextureType, Type, VariableId,
};
use hachure_source::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{items, suffixed};
use crate::Lowering;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !matches!(lowering.target, Target::Glsl(_)) || !module.types.iter().any(|(_, ty)| is_half(ty)) {
        return Ok(());
    }
    // Sampling comes first, so that fetches and queries can borrow a pair rather than take up a texture unit.
    let may_borrow = [Fetch, Size, Levels, Samples].into_iter().any(|op| module.usage.has_texture_op(op));
    let mut uses = Vec::new();
    for function in module.definitions().filter(|_| may_borrow) {
        module.walk_block(&module[function].body, &mut |expr| uses.extend(Halves::of(module, expr)));
    }
    let mut pairs = Pairs::default();
    for halves in uses {
        pairs.variable(module, halves.texture, Some((halves.sampler, halves.shadow)));
    }
    module.rewrite(&mut pairs)?;
    for id in module.globals().collect::<Vec<_>>() {
        if separate(module, id).is_some() && !pairs.of_texture.contains_key(&id) {
            pairs.variable(module, id, None);
        }
    }
    items::expand(module, |module, item, items| match item {
        Item::Variable(id) if is_half(module.types.innermost_type(module[id].ty)) => {
            items.extend(pairs.of_texture.get(&id).into_iter().flatten().copied().map(Item::Variable));
        }
        _ => items.push(item),
    });
    Ok(())
}

fn is_half(ty: Type) -> bool {
    matches!(
        ty,
        Type::Sampler | Type::ComparisonSampler | Type::Texture(TextureType { class: TextureClass::Separate, .. })
    )
}

fn separate(module: &Module, id: VariableId) -> Option<TextureType> {
    let texture = module.types.innermost_texture(module[id].ty);
    texture.filter(|texture| texture.class == TextureClass::Separate && module[id].storage == Storage::Uniform)
}

/// The globals that an [`Op::Combine`] puts together.
struct Halves {
    texture: VariableId,
    sampler: VariableId,
    shadow: bool,
}

impl Halves {
    fn of(module: &Module, expr: ExprId) -> Option<Self> {
        let ExprKind::Intrinsic(Op::Combine, list) = module[expr].kind else { return None };
        let (texture, sampler) = (module.root_variable(module[list][0])?, module.root_variable(module[list][1])?);
        Some(Self { texture, sampler, shadow: module.types.as_texture(module.ty(expr))?.shadow })
    }
}

/// The sampler that a use names, and whether it compares.
type Sampler = Option<(VariableId, bool)>;

#[derive(Default)]
struct Pairs {
    /// The combined samplers of each texture, in the order of their first use.
    of_texture: FxHashMap<VariableId, SmallVec<[VariableId; 2]>>,
    by_halves: FxHashMap<(VariableId, Sampler), VariableId>,
}

impl Pairs {
    /// The combined sampler for a pair. With no sampler, any that doesn't compare will do.
    fn variable(&mut self, module: &mut Module, texture: VariableId, sampler: Sampler) -> VariableId {
        if let Some(&known) = self.by_halves.get(&(texture, sampler)) {
            return known;
        }
        let pairs = self.of_texture.entry(texture).or_default();
        let mut variable = module[texture].clone();
        if let Some(separate) = separate(module, texture) {
            let shadow = sampler.is_some_and(|(_, shadow)| shadow);
            let combined = TextureType { class: TextureClass::Combined, shadow, components: 4, ..separate };
            let mut ty = module.types.intern(Type::Texture(combined));
            if let Some((sampler, _)) = sampler {
                ty = module.types.with_innermost(module[sampler].ty, ty);
            }
            variable.ty = module.types.with_innermost(variable.ty, ty);
        }
        if !pairs.is_empty() {
            let suffix = sampler.map_or("texels", |(sampler, _)| &module[module[sampler].name]).to_owned();
            variable.name = suffixed(module, variable.name, &suffix);
            variable.source_name = suffixed(module, variable.source_name, &suffix);
            variable.qualifiers.flags |= Flags::GENERATED;
            variable.qualifiers.binding = None;
        }
        variable.origin = Some(Origin::Pair(texture, sampler.map(|(sampler, _)| sampler)));
        let variable = module.variables.push(variable);
        pairs.push(variable);
        self.by_halves.insert((texture, sampler), variable);
        if sampler.is_some_and(|(_, compares)| !compares) {
            self.by_halves.entry((texture, None)).or_insert(variable);
        }
        variable
    }

    /// What stands for a texture, or for a texture with its sampler.
    fn combined(&mut self, editor: &mut Editor<'_>, halves: &[ExprId], shadow: bool) -> Result<Option<ExprId>> {
        let mut paths = halves.iter().filter_map(|&half| items::subscripts(editor, half));
        let (Some((texture, mut indices)), sampler) = (paths.next(), paths.next()) else { return Ok(None) };
        let variable = self.variable(editor, texture, sampler.as_ref().map(|&(id, _)| (id, shadow)));
        indices.extend(sampler.into_iter().flat_map(|(_, indices)| indices));
        for index in &mut indices {
            *index = editor.visit(self, *index)?;
        }
        // A borrowed pair may be one for each of an array of samplers.
        while indices.len() < editor.types.dimensions(editor[variable].ty).count() {
            indices.push(editor.int(0));
        }
        Ok(Some(items::subscripted(editor, variable, &indices)))
    }
}

impl Rewrite for Pairs {
    fn sees_plain_arithmetic(&self) -> bool {
        false
    }

    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let Some(texture) = editor.types.as_texture(editor.ty(expr)) else { return Ok(None) };
        match editor[expr].kind {
            ExprKind::Intrinsic(Op::Combine, halves) => {
                let halves = editor.arguments(halves);
                self.combined(editor, &halves, texture.shadow)
            }
            _ if texture.class == TextureClass::Separate => self.combined(editor, &[expr], false),
            _ => Ok(None),
        }
    }
}
