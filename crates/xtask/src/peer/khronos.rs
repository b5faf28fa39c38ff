//! Khronos's route from Vulkan GLSL: glslang to SPIR-V with no optimizer, and SPIRV-Cross from there to text.

use std::hint::black_box;

use glslang::{CompilerOptions, ShaderInput, ShaderSource, ShaderStage};
use hachure::{Stage, Target};
use spirv_cross2::{
    Compiler, Module,
    compile::{CompilableTarget, glsl::GlslVersion, hlsl::HlslShaderModel},
    targets::{Glsl, Hlsl},
};

use crate::shaders::Sample;

pub fn translate(sample: &Sample, target: Target) -> Option<()> {
    let stage = match sample.stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        _ => return None,
    };
    let source = ShaderSource::from(sample.text.as_str());
    let input = ShaderInput::new(&source, stage, &CompilerOptions::default(), None::<&[(&str, Option<&str>)]>, None);
    let words = glslang::Compiler::acquire()?.create_shader(input.ok()?).ok()?.compile().ok()?;
    let module = Module::from_words(&words);
    match target {
        Target::Hlsl(_) => {
            let mut options = Hlsl::options();
            options.shader_model = HlslShaderModel::ShaderModel5_0;
            black_box(Compiler::<Hlsl>::new(module).ok()?.compile(&options).ok()?);
        }
        Target::Glsl(_) | Target::Vulkan => {
            let mut options = Glsl::options();
            (options.version, options.vulkan_semantics) = (GlslVersion::Glsl450, target == Target::Vulkan);
            black_box(Compiler::<Glsl>::new(module).ok()?.compile(&options).ok()?);
        }
        Target::Spirv => {}
        Target::Wgsl | Target::Msl => return None,
    }
    Some(())
}
