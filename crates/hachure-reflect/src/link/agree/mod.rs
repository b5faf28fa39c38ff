//! Changes the modules of one program so that they fit together in a target, however each is lowered by itself.

mod declarations;
mod names;
mod varyings;

use hachure_ir::{Modes, Module, Stage, Storage, Switch, Target, VariableId};
use hachure_source::Result;
use rustc_hash::FxHashMap;

use self::declarations::{arrange, import};
use super::neighbours;
use crate::{Language, reflect};

/// What becomes of outputs that the next stage doesn't read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unread {
    /// They stay.
    #[default]
    Keep,
    /// They become private variables, unless transform feedback captures them.
    Drop,
}

/// Makes the varyings and loose uniforms of `stages`, which have passed [`check`](super::check), agree for `target`.
///
/// For their bindings, see [`shared_slots`](super::shared_slots).
///
/// # Errors
/// If a stage can't be [reflected](reflect).
pub fn agree(stages: &mut [(Module, Language)], target: Target, unread: Unread) -> Result<()> {
    for (writer, reader) in neighbours(stages.iter().map(|(module, _)| module.stage)) {
        let Ok([(producer, written_in), (consumer, read_in)]) = stages.get_disjoint_mut([writer, reader]) else {
            continue;
        };
        if consumer.stage == Stage::TessEvaluation && producer.stage == Stage::TessControl {
            share_tessellation(&mut producer.modes, &mut consumer.modes, target);
        }
        let reflections = (reflect(producer, *written_in)?, reflect(consumer, *read_in)?);
        varyings::agree((producer, &reflections.0), (consumer, &reflections.1), target, unread);
    }
    // OpenGL matches loose uniforms by name. Every other target makes one block of them.
    if !matches!(target, Target::Glsl(_)) {
        share_loose_uniforms(stages);
        return Ok(());
    }
    let order = in_pipeline_order(stages);
    for (position, &later) in order.iter().enumerate() {
        for &earlier in &order[..position] {
            if let Ok([(module, language), (other, other_language)]) = stages.get_disjoint_mut([later, earlier])
                && !(language.is_opengl() && other_language.is_opengl())
            {
                let reflections = (reflect(module, *language)?, reflect(other, *other_language)?);
                names::set_apart((module, &reflections.0), (other, &reflections.1));
            }
        }
    }
    Ok(())
}

/// Direct3D wants the hull shader to describe the tessellator, OpenGL the evaluation shader, and Vulkan either.
fn share_tessellation(control: &mut Modes, evaluation: &mut Modes, target: Target) {
    let primitive = control.input_primitive.or(evaluation.input_primitive);
    let (spacing, winding) = (control.spacing.or(evaluation.spacing), control.winding.or(evaluation.winding));
    let has_points = [&control, &evaluation].iter().any(|modes| modes.switches.contains(&Switch::PointMode));
    let is_hlsl = target.is_hlsl();
    if is_hlsl {
        (evaluation.input_primitive, evaluation.input_vertices) = (primitive, control.output_vertices);
    }
    let describing = if is_hlsl { control } else { evaluation };
    (describing.input_primitive, describing.spacing, describing.winding) = (primitive, spacing, winding);
    if has_points && !describing.switches.contains(&Switch::PointMode) {
        describing.switches.push(Switch::PointMode);
    }
}

fn in_pipeline_order(stages: &[(Module, Language)]) -> Vec<usize> {
    let mut order: Vec<_> = (0..stages.len()).collect();
    order.sort_by_key(|&position| stages[position].0.stage);
    order
}

fn loose_uniforms(module: &Module) -> Vec<(String, VariableId)> {
    let is_loose = |&id: &VariableId| {
        let (variable, innermost) = (&module[id], module.types.innermost(module[id].ty));
        variable.storage == Storage::Uniform
            && module.types.as_struct(innermost).is_none_or(|it| !module[it].is_block())
            && module.type_contains(innermost, &|ty| matches!(ty, hachure_ir::Type::Numeric(..)))
    };
    module.globals().filter(is_loose).map(|id| (module[module[id].source_name].to_owned(), id)).collect()
}

/// Gives every stage that has loose uniforms those of all the stages, in the order of the pipeline.
fn share_loose_uniforms(stages: &mut [(Module, Language)]) {
    let order = in_pipeline_order(stages);
    let declared: Vec<_> = stages.iter().map(|(module, _)| loose_uniforms(module)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    let all = order.iter().flat_map(|&owner| declared[owner].iter().map(move |(name, id)| (name, owner, *id)));
    let all: Vec<_> = all.filter(|&(name, ..)| seen.insert(name)).collect();

    for (position, own) in declared.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let own: FxHashMap<_, _> = own.iter().map(|(name, id)| (name, *id)).collect();
        let mut fetch = |&(name, owner, id): &(&String, usize, VariableId)| {
            own.get(name).copied().or_else(|| {
                let [(to, _), (from, _)] = stages.get_disjoint_mut([position, owner]).ok()?;
                Some(import(to, from, id))
            })
        };
        let uniforms: Vec<_> = all.iter().filter_map(&mut fetch).collect();
        arrange(&mut stages[position].0, &uniforms);
    }
}
