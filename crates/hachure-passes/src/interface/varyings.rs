//! Takes apart or converts the inputs and outputs whose types the target's GLSL doesn't allow there.

use hachure_ir::{ExprKind, Interpolation, Module, Scalar, Scalars, Stage, Storage, Target, Type, TypeId, VariableId};
use hachure_source::{GlslVersion, Result};

use super::{Role, role, split};
use crate::{Lowering, downlevel::lacks_matrix, scan};

/// What an input or output needs before the target can declare it.
enum Need {
    Split,
    Convert(Scalar),
    Flat,
    /// The target has no integers that are safe from interpolation, or that a render target can take.
    Impossible,
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let Some(version) = lowering.target.dialect().map(|dialect| dialect.version) else { return Ok(()) };
    let module = &mut *lowering.module;
    let mut pending: Vec<_> = module.globals().rev().filter(|&id| need(module, id, version).is_some()).collect();
    while let Some(id) = pending.pop() {
        match need(module, id, version) {
            Some(Need::Split) => pending.extend(split::into_parts(module, id, split::Parts::All)?.into_iter().rev()),
            Some(Need::Convert(scalar)) => split::convert(module, id, module.per_vertex_type(id).with_scalar(scalar))?,
            Some(Need::Flat) => module[id].qualifiers.interpolation = Some(Interpolation::Flat),
            Some(Need::Impossible) => {
                let able = if version.is_es() { GlslVersion::es(300) } else { GlslVersion::desktop(130) };
                let what = "an integer that goes to another stage or to a render target";
                return Err(lowering.target.lacks(module[id].span, what, Target::Glsl(able)));
            }
            None => {}
        }
    }
    Ok(())
}

#[inline]
fn need(module: &Module, id: VariableId, version: GlslVersion) -> Option<Need> {
    let (variable, role) = (&module[id], role(module, &module[id])?);
    let ty = module.per_vertex_type(id);
    if !ty.is_scalar() && !ty.is_vector() && !is_allowed_whole(module, id, role, version) {
        return Some(Need::Split);
    }
    if role == Role::Colour && !version.at_least(130, 300) && ty.is_of(Scalars::of(&[Scalar::F16, Scalar::F64])) {
        return Some(Need::Convert(Scalar::F32));
    }
    let scalar = module.types.innermost(ty).scalar().filter(|scalar| !scalar.is_float())?;
    let is_rasterized = module.stage == Stage::Fragment || variable.storage == Storage::Output;
    match role {
        Role::Attribute if !version.at_least(130, 300) => Some(Need::Convert(Scalar::F32)),
        _ if !version.at_least(130, 300) => Some(Need::Impossible),
        _ if scalar == Scalar::Bool => Some(Need::Convert(Scalar::U32)),
        // Before GLSL 430 both stages must say so. In later ones, only the fragment shader must.
        Role::Varying
            if variable.qualifiers.interpolation != Some(Interpolation::Flat)
                && is_rasterized
                && module.stage != Stage::TessControl
                && (module.stage == Stage::Fragment || !version.at_least(430, u16::MAX)) =>
        {
            Some(Need::Flat)
        }
        _ => None,
    }
}

fn is_allowed_whole(module: &Module, id: VariableId, role: Role, version: GlslVersion) -> bool {
    let ty = module.per_vertex_type(id);
    let innermost = module.types.innermost(ty);
    let dimensions = module.types.dimensions(ty).count();
    let is_unfit = |ty: TypeId| ty.is_of(Scalars::BOOL) || lacks_matrix(ty, version);
    let holds_unfit = |ty: TypeId| is_unfit(module.types.innermost(ty));
    if holds_unfit(ty) || module.members(innermost).iter().any(|member| holds_unfit(member.ty)) {
        return false;
    }
    if dimensions > 1 && !version.at_least(430, u16::MAX) {
        return false;
    }
    match role {
        Role::Attribute => innermost.is_numeric() && (dimensions == 0 || version.at_least(150, u16::MAX)),
        Role::Colour if version.is_es() && is_indexed_freely(module, id) => false,
        Role::Colour => {
            innermost.is_numeric() && !innermost.is_matrix() && dimensions < 2 && version.at_least(130, 300)
        }
        Role::Varying if innermost.is_numeric() => true,
        // ESSL 310 has blocks wherever it has the stages that can't do without them.
        Role::Varying if module.block_of(id).is_some() => {
            version.at_least(150, if matches!(module.stage, Stage::Vertex | Stage::Fragment) { 320 } else { 310 })
        }
        Role::Varying if version.is_es() => {
            let is_plain = |ty| matches!(module.types.get(ty), Type::Numeric(..));
            version.number >= 300 && dimensions == 0 && module.members(ty).iter().all(|member| is_plain(member.ty))
        }
        Role::Varying => version.number >= 150,
    }
}

/// Whether the array `id` may be indexed by what isn't constant.
fn is_indexed_freely(module: &Module, id: VariableId) -> bool {
    scan::any_expression(module, |expr| {
        matches!(module[expr].kind, ExprKind::Index(base, index)
            if module[base].kind == ExprKind::Variable(id) && !module[index].is_constant())
    })
}
