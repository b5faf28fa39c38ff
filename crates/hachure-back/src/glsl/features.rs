//! Which dialects have the parts of the language that the IR's tables don't list, and how a printer asks for one.

use hachure_ir::{Api, Availability, Dialect, Extension, Extension::*, ShaderModel, Target};
use hachure_source::GlslVersion;

use super::Glsl;

/// A part of the language, with what a message calls it.
pub(super) struct Feature(pub &'static str, pub Availability);

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

const fn with(extensions: &'static [Extension]) -> Availability {
    Availability::with(extensions)
}

const fn vulkan(extensions: &'static [Extension]) -> Availability {
    with(extensions).under(Api::Vulkan)
}

const VULKAN: Availability = Availability::ALWAYS.under(Api::Vulkan);

macro_rules! features {
    ($($name:ident $what:literal $availability:expr;)*) => {
        $(pub(super) const $name: &Feature = &Feature($what, $availability);)*
    };
}

features! {
    GEOMETRY "a geometry shader" since(150, 320).or(&[EXT_geometry_shader]);
    TESSELLATION "a tessellation shader" since(400, 320).or(&[ARB_tessellation_shader, EXT_tessellation_shader]);
    COMPUTE "a compute shader" since(430, 310).or(&[ARB_compute_shader]);
    MESH "a task or mesh shader" vulkan(&[EXT_mesh_shader]);
    RAY_TRACING "a ray-tracing shader" vulkan(&[EXT_ray_tracing]);
    INVOCATIONS "several invocations of a geometry shader" since(400, 310).or(&[ARB_gpu_shader5]);
    MULTIVIEW "`num_views`" with(&[OVR_multiview2]).under(Api::OpenGl);
    EARLY_TESTS "early fragment tests" since(420, 310).or(&[ARB_shader_image_load_store]);
    POST_DEPTH_COVERAGE "post-depth coverage" with(&[ARB_post_depth_coverage, EXT_post_depth_coverage]);
    INTERLOCK "a fragment interlock" with(&[ARB_fragment_shader_interlock]);
    COMPUTE_DERIVATIVES "derivatives in a compute shader" with(&[KHR_compute_shader_derivatives]);
    ADVANCED_BLENDING "advanced blending" since(Availability::NEVER, 320).or(&[KHR_blend_equation_advanced]);
    COORDINATE_CONVENTIONS "another origin or pixel centre for `gl_FragCoord`"
        desktop(150).or(&[ARB_fragment_coord_conventions]).under(Api::OpenGl);
    DRAW_BUFFERS "several render targets" since(110, 300).or(&[EXT_draw_buffers]);

    UNSIGNED "unsigned integers" since(130, 300);
    DOUBLE "`double`" desktop(400).or(&[ARB_gpu_shader_fp64]);
    INT64 "64-bit integers" with(&[ARB_gpu_shader_int64]);
    EXPLICIT_INT64 "64-bit integers" vulkan(&[EXT_shader_explicit_arithmetic_types_int64]);
    INT16 "16-bit integers" with(&[EXT_shader_explicit_arithmetic_types_int16]);
    INT8 "8-bit integers" with(&[EXT_shader_explicit_arithmetic_types_int8]);
    FLOAT16 "16-bit floats" with(&[EXT_shader_explicit_arithmetic_types_float16]);
    OBLONG_MATRIX "a matrix that isn't square" since(120, 300);
    ARRAY_OF_ARRAYS "an array of arrays" since(430, 310);
    ARRAY_VALUE "an array as a value" since(120, 300);
    UNBOUNDED_ARRAY "an unbounded array of resources" vulkan(&[EXT_nonuniform_qualifier]);
    SEPARATE_SAMPLER "a texture or sampler on its own" VULKAN;
    ATOMIC_COUNTER "an atomic counter" since(420, 310).or(&[ARB_shader_atomic_counters]).under(Api::OpenGl);
    BUFFER_REFERENCE "a buffer reference" vulkan(&[EXT_buffer_reference]);
    REFERENCE_FROM_WORDS "a buffer reference" vulkan(&[EXT_buffer_reference_uvec2]);
    RAY_QUERY "a ray query or an acceleration structure" vulkan(&[EXT_ray_query]);
    DEPTH_RANGE "`gl_DepthRangeParameters`" Availability::ALWAYS.under(Api::OpenGl);
    FIXED_STATE "a struct of the fixed-function pipeline" desktop(110).until(140, 0).under(Api::OpenGl);
    COUNTER_BINDING "an atomic counter" since(420, 310).or(&[ARB_shading_language_420pack]);
    SUBROUTINE "a subroutine" desktop(400).under(Api::OpenGl);

    IMAGE "a storage image" since(420, 310).or(&[ARB_shader_image_load_store]);
    MEMORY_QUALIFIER "a memory qualifier" since(420, 310).or(&[ARB_shader_image_load_store]);
    IMAGE_64 "an image of 64-bit integers" with(&[EXT_shader_image_int64]);
    IMAGE_FORMAT "this image format" desktop(110);
    UNFORMATTED_IMAGE "an image with no format" desktop(110);
    UNFORMATTED_LOAD "reading an image with no format" with(&[EXT_shader_image_load_formatted]);
    MULTISAMPLED_IMAGE "a multisampled image" desktop(150);
    INTEGER_TEXTURE "a texture of integers" since(130, 300);
    TEXTURE_1D "a one-dimensional texture" desktop(110);
    TEXTURE_3D "a three-dimensional texture" since(110, 300).or(&[OES_texture_3D]);
    RECTANGLE "a rectangle texture" desktop(140).or(&[ARB_texture_rectangle]).under(Api::OpenGl);
    BUFFER_TEXTURE "a buffer texture" since(140, 320).or(&[EXT_texture_buffer]);
    EXTERNAL_TEXTURE "an external texture" with(&[OES_EGL_image_external_essl3, OES_EGL_image_external]);
    TEXTURE_ARRAY "a texture array" since(130, 300).or(&[EXT_texture_array]);
    CUBE_ARRAY "a cube-map array" since(400, 320).or(&[ARB_texture_cube_map_array, EXT_texture_cube_map_array]);
    MULTISAMPLED "a multisampled texture" since(150, 310).or(&[ARB_texture_multisample]);
    MULTISAMPLED_ARRAY "an array of multisampled layers"
        since(150, 320).or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]);
    SHADOW "a shadow sampler" since(110, 300).or(&[EXT_shadow_samplers]);
    SHADOW_CUBE "a shadow sampler for a cube map" since(130, 300);
    SHADOW_LEVEL "a level or bias for this comparison" with(&[EXT_texture_shadow_lod]);
    FRAGMENT_LEVEL "an explicit level of detail in a fragment shader" since(130, 300).or(&[ARB_shader_texture_lod]);
    FULL_GATHER "this kind of gather" since(400, 310).or(&[ARB_gpu_shader5]);
    DYNAMIC_OFFSET "an offset that isn't constant" since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]);
    DYNAMIC_RESOURCE "an array of resources with an index that isn't constant"
        since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]);
    DYNAMIC_STORAGE "an array of storage buffers with an index that isn't constant" desktop(400);
    SAMPLERLESS "a texture without a sampler" vulkan(&[EXT_samplerless_texture_functions]);
    FLOAT_ATOMICS "atomic operations on floats" with(&[EXT_shader_atomic_float]);

    INTEGER_OPERATOR "this operator" since(130, 300);
    MATRIX_RESIZE "a matrix made from another" since(120, 100);
    BIT_ENCODING "a float's bits" since(330, 300).or(&[ARB_shader_bit_encoding]);
    NON_UNIFORM "a non-uniform index" with(&[EXT_nonuniform_qualifier]);

    UNIFORM_BLOCK "a uniform block" since(140, 300);
    STORAGE_BLOCK "a storage buffer" since(430, 310).or(&[ARB_shader_storage_buffer_object]);
    INTERFACE_BLOCK "a block of inputs or outputs" since(150, 320).or(&[EXT_shader_io_blocks]);
    BUILT_IN_BLOCK "a redeclared `gl_PerVertex`" since(410, 320).or(&[ARB_separate_shader_objects, EXT_shader_io_blocks]);
    SCALAR_LAYOUT "this block layout" vulkan(&[EXT_scalar_block_layout]);
    ENHANCED_LAYOUT "this layout qualifier" desktop(440).or(&[ARB_enhanced_layouts]);
    MEMBER_LOCATION "a location on a block or its member" since(440, 310).or(&[ARB_enhanced_layouts]);
    OUTPUT_LOCATION "a colour output's location" since(330, 300).or(&[ARB_explicit_attrib_location]);
    BLEND_SOURCE "a second blend source" desktop(330).or(&[ARB_explicit_attrib_location, EXT_blend_func_extended]);
    STREAM "a vertex stream" desktop(400).or(&[ARB_gpu_shader5]);
    VULKAN_ONLY "this kind of variable" VULKAN;
    FLAT "flat interpolation" since(130, 300);
    NO_PERSPECTIVE "interpolation without perspective" desktop(130).or(&[NV_shader_noperspective_interpolation]);
    PER_VERTEX "a per-vertex input" with(&[EXT_fragment_shader_barycentric]);
    CENTROID "centroid interpolation" since(120, 300);
    SAMPLE "interpolation at each sample" since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
    INVARIANT "`invariant`" since(120, 100);
    PRECISE "`precise`" since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]);
    DOUBLE_ATTRIBUTE "a `double` vertex input" desktop(410).or(&[ARB_vertex_attrib_64bit]);
}

/// An extension that brings a thing to `dialect`, and that Khronos's reference compiler knows there.
fn extension_for(availability: &Availability, dialect: Dialect) -> Option<Extension> {
    let first_version = |extension| match extension {
        ARB_arrays_of_arrays
        | ARB_cull_distance
        | ARB_fragment_layer_viewport
        | ARB_texture_query_levels
        | EXT_clip_cull_distance
        | ARB_draw_instanced
        | EXT_draw_instanced
        | OES_viewport_array => Availability::NEVER,
        ARB_fragment_coord_conventions => 140,
        ARB_enhanced_layouts | ARB_shader_bit_encoding | ARB_texture_gather => 150,
        EXT_texture_shadow_lod if dialect.version.is_es() => 320,
        ARB_derivative_control | ARB_gpu_shader_int64 => 400,
        ARB_compute_shader | ARB_shader_image_size => 420,
        ARB_shader_group_vote | ARB_shader_texture_image_samples => 430,
        ARB_shader_draw_parameters => 440,
        ARB_shader_ballot => 450,
        EXT_shader_explicit_arithmetic_types_float16
        | EXT_shader_explicit_arithmetic_types_int16
        | EXT_shader_explicit_arithmetic_types_int8
            if !dialect.version.is_es() =>
        {
            450
        }
        _ => 0,
    };
    availability.extension_for(dialect).filter(|&extension| dialect.version.number >= first_version(extension))
}

impl Glsl<'_> {
    /// Enables what `feature` needs, or reports that the dialect lacks it.
    #[inline]
    pub(super) fn require(&mut self, feature: &Feature) {
        if !self.enable(&feature.1) {
            self.lacks(feature.0, &feature.1);
        }
    }

    /// Whether the dialect has a thing, by an extension if need be, which is then enabled.
    #[inline]
    pub(super) fn enable(&mut self, availability: &Availability) -> bool {
        availability.is_core(self.dialect) || self.enable_extension(availability)
    }

    fn enable_extension(&mut self, availability: &Availability) -> bool {
        let extension = extension_for(availability, self.dialect);
        extension.inspect(|&extension| self.extensions.insert(extension)).is_some()
    }

    /// Reports `what`, and names the nearest target that has it.
    #[cold]
    pub(super) fn lacks(&mut self, what: &str, availability: &Availability) {
        let es = GlslVersion::ES.map(GlslVersion::es).into_iter().filter(|_| self.is_es());
        let targets =
            es.chain(GlslVersion::DESKTOP.map(GlslVersion::desktop)).map(Target::Glsl).chain([Target::Vulkan]);
        let others = || targets.clone().filter(|&it| it != self.target).filter_map(|it| Some((it, it.dialect()?)));
        let able = (others().find(|&(_, dialect)| availability.is_core(dialect)))
            .or_else(|| others().rfind(|&(_, dialect)| extension_for(availability, dialect).is_some()))
            .map_or(Target::Hlsl(ShaderModel::V6_8), |(target, _)| target);
        let error = self.target.lacks(self.span, what, able);
        self.fail(error);
    }
}
