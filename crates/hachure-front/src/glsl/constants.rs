//! The built-in constants. The `gl_Max*` limits have the values of glslang's default resources.

use hachure_ir::{Api, Availability as A, ExprId, Extension::*, Scalar, Stages, TypeId};
use hachure_source::{Result, Span, Symbol, WordTable, bail};

use super::{features::*, parser::Parser};

/// The colour outputs that a variable index into `gl_FragData` can reach: as many as every desktop API offers.
pub const MAX_DRAW_BUFFERS: u32 = 8;
/// `gl_MaxCombinedTextureImageUnits`.
pub const MAX_TEXTURE_UNITS: u32 = 80;

struct Constant {
    scalar: Scalar,
    components: &'static [i32],
    availability: &'static A,
}

/// The value of the built-in constant `name`, if there is one.
pub fn look_up(parser: &mut Parser<'_>, name: Symbol, span: Span) -> Result<Option<ExprId>> {
    let text = &parser.module[name];
    if text == "gl_WorkGroupSize" {
        parser.require(&ALWAYS.during(Stages::WORKGROUP), "`gl_WorkGroupSize`", span)?;
        let module = parser.module.at(span);
        let Some(size) = module.modes.workgroup_size else {
            bail!(span, "`gl_WorkGroupSize` needs a `local_size` before it")
        };
        let parts = [0, 1, 2].map(|axis| match module.modes.workgroup_size_constants[axis] {
            Some(constant) => module.variable(constant),
            None => module.uint(size[axis]),
        });
        return Ok(Some(module.construct(TypeId::vector(Scalar::U32, 3), &parts)));
    }
    let Some(constant) = CONSTANTS.get(text) else { return Ok(None) };
    parser.require(constant.availability, &format!("`{text}`"), span)?;
    let module = parser.module.at(span);
    let parts: Vec<_> = constant.components.iter().map(|&value| module.number(value.into(), constant.scalar)).collect();
    Ok(Some(module.concatenate(&parts)))
}

static CONSTANTS: WordTable<Constant, 512> = {
    macro_rules! constants {
        ($($scalar:ident $availability:expr => $($name:ident $($value:literal)+),*;)*) => {
            &[$($((
                concat!("gl_", stringify!($name)),
                Constant { scalar: Scalar::$scalar, components: &[$($value),+], availability: &$availability },
            ),)*)*]
        };
    }
    const ROWS: &[(&str, Constant)] = constants! {
        I32 ALWAYS => MaxVertexAttribs 64, MaxVertexTextureImageUnits 32, MaxCombinedTextureImageUnits 80,
            MaxTextureImageUnits 32, MaxDrawBuffers 8;
        I32 A::since(410, 100) => MaxVertexUniformVectors 128, MaxFragmentUniformVectors 16;
        I32 A::since(410, 100).until(A::NEVER, 300) => MaxVaryingVectors 8;
        I32 A::since(A::NEVER, 300) => MaxVertexOutputVectors 16, MaxFragmentInputVectors 15;
        I32 DESKTOP => MaxVertexUniformComponents 4096, MaxFragmentUniformComponents 4096, MaxVaryingFloats 64;
        I32 DESKTOP.under(Api::OpenGl) => MaxLights 32, MaxClipPlanes 6, MaxTextureUnits 32, MaxTextureCoords 32;
        I32 V130 => MinProgramTexelOffset -8, MaxProgramTexelOffset 7;
        I32 A::desktop(130) => MaxVaryingComponents 60;
        I32 A::desktop(130).or(&[EXT_clip_cull_distance]) => MaxClipDistances 8;
        I32 A::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]) => MaxCullDistances 8, MaxCombinedClipAndCullDistances 8;
        I32 A::desktop(150) => MaxVertexOutputComponents 64, MaxFragmentInputComponents 128, MaxGeometryVaryingComponents 64;
        I32 A::desktop(410).or(&[ARB_viewport_array, OES_viewport_array]) => MaxViewports 16;
        I32 GEOMETRY => MaxGeometryInputComponents 64, MaxGeometryOutputComponents 128, MaxGeometryTextureImageUnits 16,
            MaxGeometryOutputVertices 256, MaxGeometryTotalOutputComponents 1024, MaxGeometryUniformComponents 1024;
        I32 TESSELLATION => MaxTessControlInputComponents 128, MaxTessControlOutputComponents 128,
            MaxTessControlTextureImageUnits 16, MaxTessControlUniformComponents 1024, MaxTessControlTotalOutputComponents 4096,
            MaxTessEvaluationInputComponents 128, MaxTessEvaluationOutputComponents 128, MaxTessEvaluationTextureImageUnits 16,
            MaxTessEvaluationUniformComponents 1024, MaxTessPatchComponents 120, MaxPatchVertices 32, MaxTessGenLevel 64;
        I32 IMAGES => MaxImageUnits 8, MaxCombinedImageUnitsAndFragmentOutputs 8, MaxCombinedShaderOutputResources 8,
            MaxImageSamples 0, MaxVertexImageUniforms 0, MaxTessControlImageUniforms 0, MaxTessEvaluationImageUniforms 0,
            MaxGeometryImageUniforms 0, MaxFragmentImageUniforms 8, MaxCombinedImageUniforms 8;
        I32 A::since(420, 310).or(&[ARB_shader_atomic_counters]) => MaxVertexAtomicCounters 0, MaxTessControlAtomicCounters 0,
            MaxTessEvaluationAtomicCounters 0, MaxGeometryAtomicCounters 0, MaxFragmentAtomicCounters 8,
            MaxCombinedAtomicCounters 8, MaxAtomicCounterBindings 1, MaxVertexAtomicCounterBuffers 0,
            MaxTessControlAtomicCounterBuffers 0, MaxTessEvaluationAtomicCounterBuffers 0, MaxGeometryAtomicCounterBuffers 0,
            MaxFragmentAtomicCounterBuffers 1, MaxCombinedAtomicCounterBuffers 1, MaxAtomicCounterBufferSize 16384;
        I32 COMPUTE => MaxComputeWorkGroupCount 65535 65535 65535, MaxComputeWorkGroupSize 1024 1024 64,
            MaxComputeUniformComponents 1024, MaxComputeTextureImageUnits 16, MaxComputeImageUniforms 8,
            MaxComputeAtomicCounters 8, MaxComputeAtomicCounterBuffers 1;
        I32 ENHANCED_LAYOUTS => MaxTransformFeedbackBuffers 4, MaxTransformFeedbackInterleavedComponents 64;
        I32 A::since(400, 320).or(&[OES_sample_variables]) => MaxSamples 4;
        I32 A::with(&[EXT_blend_func_extended]) => MaxDualSourceDrawBuffersEXT 1;
        I32 A::with(&[EXT_fragment_shading_rate]) => ShadingRateFlag2VerticalPixelsEXT 1, ShadingRateFlag4VerticalPixelsEXT 2,
            ShadingRateFlag2HorizontalPixelsEXT 4, ShadingRateFlag4HorizontalPixelsEXT 8;
        U32 A::with(&[EXT_ray_tracing, EXT_ray_query]) => RayFlagsNoneEXT 0, RayFlagsOpaqueEXT 1, RayFlagsNoOpaqueEXT 2,
            RayFlagsTerminateOnFirstHitEXT 4, RayFlagsSkipClosestHitShaderEXT 8, RayFlagsCullBackFacingTrianglesEXT 16,
            RayFlagsCullFrontFacingTrianglesEXT 32, RayFlagsCullOpaqueEXT 64, RayFlagsCullNoOpaqueEXT 128,
            RayFlagsSkipTrianglesEXT 256, RayFlagsSkipAABBEXT 512, HitKindFrontFacingTriangleEXT 254, HitKindBackFacingTriangleEXT 255;
        U32 A::with(&[EXT_ray_query]) => RayQueryCommittedIntersectionNoneEXT 0, RayQueryCommittedIntersectionTriangleEXT 1,
            RayQueryCommittedIntersectionGeneratedEXT 2, RayQueryCandidateIntersectionTriangleEXT 0,
            RayQueryCandidateIntersectionAABBEXT 1;
    };
    WordTable::new(ROWS)
};
