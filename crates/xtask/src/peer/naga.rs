//! naga's route from GLSL to each target, as its command line takes it.

use std::hint::black_box;

use hachure::{Stage, Target};
use naga::{back, valid};

use crate::shaders::Sample;

pub fn translate(sample: &Sample, target: Target) -> Option<()> {
    let stage = match sample.stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        Stage::Compute => naga::ShaderStage::Compute,
        _ => return None,
    };
    let module = naga::front::glsl::Frontend::default().parse(&stage.into(), &sample.text).ok()?;
    let info =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(&module).ok()?;
    let mut text = String::new();
    match target {
        Target::Hlsl(_) => {
            let (options, pipeline) = (back::hlsl::Options::default(), back::hlsl::PipelineOptions::default());
            back::hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).ok()?;
        }
        Target::Glsl(_) | Target::Vulkan => {
            let options = back::glsl::Options { version: back::glsl::Version::Desktop(450), ..Default::default() };
            let pipeline =
                back::glsl::PipelineOptions { shader_stage: stage, entry_point: "main".into(), multiview: None };
            back::glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .ok()?
                .write()
                .ok()?;
        }
        Target::Spirv => drop(black_box(back::spv::write_vec(&module, &info, &Default::default(), None).ok()?)),
        Target::Wgsl => text = back::wgsl::write_string(&module, &info, back::wgsl::WriterFlags::empty()).ok()?,
        Target::Msl => text = back::msl::write_string(&module, &info, &Default::default(), &Default::default()).ok()?.0,
    }
    black_box(text);
    Some(())
}
