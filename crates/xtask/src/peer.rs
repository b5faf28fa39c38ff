//! naga's route from GLSL to each target, as its command line takes it.

use std::{hint::black_box, panic};

use hachure::{Language, Stage, Target};
use naga::{back, valid};

use crate::shaders::Sample;

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// To a module.
    Parse,
    /// To a validated one, which every writer needs.
    Validate,
    /// To the output.
    Write(Target),
}

/// Whether naga gets that far with `sample`, and without panicking.
pub fn accepts(sample: &Sample, target: Target) -> bool {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| run(sample, Extent::Write(target))));
    panic::set_hook(hook);
    sample.language != Language::Hlsl && matches!(outcome, Ok(Some(())))
}

/// Takes `sample` that far, or returns `None` where naga fails.
pub fn run(sample: &Sample, extent: Extent) -> Option<()> {
    let stage = match sample.stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        Stage::Compute => naga::ShaderStage::Compute,
        _ => return None,
    };
    let module = black_box(naga::front::glsl::Frontend::default().parse(&stage.into(), &sample.text).ok()?);
    if extent == Extent::Parse {
        return Some(());
    }
    let info =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(&module).ok()?;
    let mut text = String::new();
    match extent {
        Extent::Write(Target::Hlsl(_)) => {
            let (options, pipeline) = (back::hlsl::Options::default(), back::hlsl::PipelineOptions::default());
            back::hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).ok()?;
        }
        Extent::Write(Target::Glsl(_) | Target::Vulkan) => {
            let options = back::glsl::Options { version: back::glsl::Version::Desktop(450), ..Default::default() };
            let pipeline =
                back::glsl::PipelineOptions { shader_stage: stage, entry_point: "main".into(), multiview: None };
            back::glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .ok()?
                .write()
                .ok()?;
        }
        Extent::Write(Target::Spirv) => {
            drop(black_box(back::spv::write_vec(&module, &info, &Default::default(), None).ok()?))
        }
        Extent::Write(Target::Wgsl) => {
            text = back::wgsl::write_string(&module, &info, back::wgsl::WriterFlags::empty()).ok()?
        }
        Extent::Write(Target::Msl) => return None,
        Extent::Parse | Extent::Validate => {}
    }
    black_box((text, info));
    Some(())
}
