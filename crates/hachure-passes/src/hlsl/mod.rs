//! Lowering for HLSL that FXC and DXC both accept, and that means the same as HLSL 2018 and 2021.

mod aggregates;
mod arguments;
mod blocks;
mod checks;
mod code;
mod constants;
mod control;
mod entry;
mod hand_down;
mod hull;
mod images;
mod intrinsics;
mod literals;
mod memory;
mod overloads;
mod rays;
mod semantics;
mod signature;
mod stages;
mod texture_arrays;
mod textures;
mod unwritten;
mod users;

use hachure_ir::{ShaderModel, Stage, Target};
use hachure_source::{Diagnostic, Result, Span};

use crate::{Lowering, cleanup, emulate, host, interface, resources};

/// Leaves a module that the HLSL printer can print as it stands.
pub fn lower(lowering: &mut Lowering<'_>) -> Result<()> {
    host::run(lowering)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    // An input that it has split is put together again by an initializer.
    cleanup::prepare(lowering)?;
    resources::run(lowering)?;
    emulate::run(lowering)?;
    // What is left of the types by now is what the output will have.
    lowering.run("hlsl::checks", checks::run)?;
    lowering.run("hlsl::unwritten", unwritten::run)?;
    lowering.run("hlsl::images", images::run)?;
    lowering.run("hlsl::blocks", blocks::run)?;
    lowering.run("hlsl::entry_and_code", entry_and_code)?;
    // Parameters have been added until now.
    lowering.run("hlsl::overloads", overloads::run)?;
    cleanup::finish(lowering)
}

/// Reshapes the entry point and rewrites the code. They are one pass so that the code is walked once.
fn entry_and_code(lowering: &mut Lowering<'_>) -> Result<()> {
    let (model, module) = (Model::of(lowering), &mut *lowering.module);
    let Some(function) = module.entry else { return Ok(()) };
    stages::complete_modes(module, lowering.warnings);
    stages::lower_sample_position(module)?;
    if model.0 >= ShaderModel::V6_3 {
        rays::adopt_ray_description(module);
    }
    let phases = if module.stage == Stage::TessControl { Some(hull::split_phases(module, model)?) } else { None };

    let users = users::Users::of(module);
    let mut entry = entry::Entry::new(module, model, function, &users, lowering.warnings)?;
    module.rewrite(&mut code::Code::new(model, &entry, &users))?;
    entry.finish(module);
    hand_down::run(module, function, &entry.handed_down)?;
    if let Some(phases) = phases {
        hull::add_drivers(module, function, &phases);
    }
    control::complete_returns(module);
    constants::simplify_lengths(module);
    Ok(())
}

/// The shader model that the output is for.
#[derive(Clone, Copy)]
struct Model(ShaderModel);

impl Model {
    fn of(lowering: &Lowering<'_>) -> Self {
        Self(if let Target::Hlsl(model) = lowering.target { model } else { ShaderModel::V6_8 })
    }

    /// The error for a construct that this model can't express. `able` is a target that can.
    #[cold]
    fn lacks(self, span: Span, what: &str, able: Target) -> Box<Diagnostic> {
        Target::Hlsl(self.0).lacks(span, what, able)
    }

    /// Fails unless this is the model `since` or a later one.
    #[inline]
    fn require(self, since: ShaderModel, span: Span, what: &str) -> Result<()> {
        if self.0 < since { Err(self.lacks(span, what, Target::Hlsl(since))) } else { Ok(()) }
    }
}
