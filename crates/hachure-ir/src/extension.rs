//! The GLSL extensions that are understood.

use hachure_source::WordTable;

use crate::{Api, Dialect};

struct Row {
    /// The first desktop version that can enable it, or 0 for none.
    desktop: u16,
    /// The same for ESSL.
    es: u16,
    api: Option<Api>,
    implies: &'static [Extension],
}

macro_rules! extensions {
    ($($name:ident $desktop:literal $es:literal $($api:ident)? $([$($implied:ident)*])?;)*) => {
        /// A GLSL extension, named as in `#extension` without the `GL_`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(non_camel_case_types, reason = "the registry's names are the ones that people search for")]
        pub enum Extension {
            $(#[doc = concat!("`GL_", stringify!($name), "`")] $name,)*
        }

        static NAMES: WordTable<Extension, 512> = WordTable::new(&[$((concat!("GL_", stringify!($name)), Extension::$name)),*]);
        static ROWS: &[Row] = &[$(Row {
            desktop: $desktop,
            es: $es,
            api: extensions!(@api $($api)?),
            implies: &[$($(Extension::$implied),*)?],
        }),*];
    };
    (@api) => { None };
    (@api $api:ident) => { Some(Api::$api) };
}

// The first desktop and ESSL versions that can enable each, the only API that has it, and what it turns on with it.
extensions! {
    ANDROID_extension_pack_es31a 0 310 [
        KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic OES_shader_multisample_interpolation
        OES_texture_storage_multisample_2d_array EXT_geometry_shader EXT_gpu_shader5 EXT_primitive_bounding_box
        EXT_shader_io_blocks EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array
    ];
    ARB_arrays_of_arrays 120 0;
    ARB_compute_shader 140 0;
    ARB_conservative_depth 110 0;
    ARB_cull_distance 130 0;
    ARB_derivative_control 150 0;
    ARB_draw_buffers 110 0;
    ARB_draw_instanced 110 0;
    ARB_enhanced_layouts 140 0;
    ARB_explicit_attrib_location 110 0;
    ARB_explicit_uniform_location 110 0;
    ARB_fragment_coord_conventions 110 0;
    ARB_fragment_layer_viewport 150 0;
    ARB_fragment_shader_interlock 420 0;
    ARB_gpu_shader5 150 0;
    ARB_gpu_shader_fp64 150 0;
    ARB_gpu_shader_int64 400 0;
    ARB_post_depth_coverage 140 0;
    ARB_sample_shading 130 0;
    ARB_separate_shader_objects 110 0;
    ARB_shader_atomic_counter_ops 140 0;
    ARB_shader_atomic_counters 140 0;
    ARB_shader_ballot 140 0;
    ARB_shader_bit_encoding 130 0;
    ARB_shader_draw_parameters 140 0;
    ARB_shader_group_vote 140 0;
    ARB_shader_image_load_store 130 0;
    ARB_shader_image_size 130 0;
    ARB_shader_stencil_export 140 0;
    ARB_shader_storage_buffer_object 140 0;
    ARB_shader_subroutine 150 0 OpenGl;
    ARB_shader_texture_image_samples 150 0;
    ARB_shader_texture_lod 110 0;
    ARB_shader_viewport_layer_array 410 0;
    ARB_shading_language_420pack 130 0;
    ARB_shading_language_include 110 0;
    ARB_shading_language_packing 110 0;
    ARB_sparse_texture2 450 0;
    ARB_sparse_texture_clamp 450 0;
    ARB_tessellation_shader 150 0;
    ARB_texture_cube_map_array 130 0;
    ARB_texture_gather 130 0;
    ARB_texture_multisample 140 0;
    ARB_texture_query_levels 130 0;
    ARB_texture_query_lod 130 0;
    ARB_texture_rectangle 110 0;
    ARB_uniform_buffer_object 110 0;
    ARB_vertex_attrib_64bit 150 0;
    ARB_viewport_array 150 0;
    EXT_blend_func_extended 0 100;
    EXT_buffer_reference 450 320 Vulkan;
    EXT_buffer_reference2 450 320 Vulkan [EXT_buffer_reference];
    EXT_buffer_reference_uvec2 450 320 Vulkan;
    EXT_clip_cull_distance 0 300;
    EXT_conservative_depth 0 300;
    EXT_control_flow_attributes 110 100;
    EXT_debug_printf 140 310;
    EXT_demote_to_helper_invocation 140 310;
    EXT_device_group 140 310;
    EXT_draw_buffers 0 100;
    EXT_draw_instanced 110 100;
    EXT_frag_depth 0 100;
    EXT_fragment_shader_barycentric 450 320;
    EXT_fragment_shading_rate 450 310;
    EXT_geometry_point_size 0 310;
    EXT_geometry_shader 0 310 [EXT_shader_io_blocks];
    EXT_gpu_shader5 0 310;
    EXT_mesh_shader 450 320;
    EXT_multiview 140 310;
    EXT_nontemporal_keyword 140 310;
    EXT_nonuniform_qualifier 140 310;
    EXT_null_initializer 140 310;
    EXT_post_depth_coverage 140 310;
    EXT_primitive_bounding_box 0 310;
    EXT_ray_cull_mask 460 0 Vulkan;
    EXT_ray_flags_primitive_culling 460 0 Vulkan;
    EXT_ray_query 460 0 Vulkan;
    EXT_ray_tracing 460 0 Vulkan;
    EXT_ray_tracing_position_fetch 460 0 Vulkan;
    EXT_samplerless_texture_functions 140 310 Vulkan;
    EXT_scalar_block_layout 140 310;
    EXT_separate_shader_objects 0 100;
    EXT_shader_16bit_storage 450 310;
    EXT_shader_8bit_storage 450 310;
    EXT_shader_atomic_float 450 310;
    EXT_shader_atomic_int64 440 310;
    EXT_shader_explicit_arithmetic_types 400 310 [
        EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types_int16
        EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
        EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
        EXT_shader_explicit_arithmetic_types_float64
    ];
    EXT_shader_explicit_arithmetic_types_float16 400 310;
    EXT_shader_explicit_arithmetic_types_float32 400 310;
    EXT_shader_explicit_arithmetic_types_float64 400 310;
    EXT_shader_explicit_arithmetic_types_int16 400 310;
    EXT_shader_explicit_arithmetic_types_int32 400 310;
    EXT_shader_explicit_arithmetic_types_int64 400 310;
    EXT_shader_explicit_arithmetic_types_int8 400 310;
    EXT_shader_image_int64 420 310;
    EXT_shader_image_load_formatted 130 0;
    EXT_shader_implicit_conversions 0 310;
    EXT_shader_integer_mix 130 300;
    EXT_shader_io_blocks 0 310;
    EXT_shader_non_constant_global_initializers 0 100;
    EXT_shader_subgroup_extended_types_float16 140 310 [EXT_shader_explicit_arithmetic_types_float16];
    EXT_shader_subgroup_extended_types_int16 140 310 [EXT_shader_explicit_arithmetic_types_int16];
    EXT_shader_subgroup_extended_types_int64 140 310 [EXT_shader_explicit_arithmetic_types_int64];
    EXT_shader_subgroup_extended_types_int8 140 310 [EXT_shader_explicit_arithmetic_types_int8];
    EXT_shader_texture_lod 0 100;
    EXT_shadow_samplers 0 100;
    EXT_terminate_invocation 140 310;
    EXT_tessellation_point_size 0 310;
    EXT_tessellation_shader 0 310 [EXT_shader_io_blocks];
    EXT_texture_array 110 0;
    EXT_texture_buffer 0 310;
    EXT_texture_cube_map_array 0 310;
    EXT_texture_shadow_lod 130 300;
    GOOGLE_cpp_style_line_directive 110 100;
    GOOGLE_include_directive 110 100;
    KHR_blend_equation_advanced 150 300;
    KHR_compute_shader_derivatives 450 320;
    KHR_shader_subgroup_arithmetic 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_ballot 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_basic 140 310;
    KHR_shader_subgroup_clustered 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_quad 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_rotate 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle_relative 140 310 [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_vote 140 310 [KHR_shader_subgroup_basic];
    KHR_vulkan_glsl 140 310 Vulkan;
    NV_image_formats 0 310;
    NV_shader_atomic_int64 440 0 [EXT_shader_atomic_int64];
    NV_shader_noperspective_interpolation 0 300;
    OES_EGL_image_external 0 100;
    OES_EGL_image_external_essl3 0 300;
    OES_geometry_point_size 0 310 [EXT_geometry_point_size];
    OES_geometry_shader 0 310 [EXT_geometry_shader];
    OES_gpu_shader5 0 310 [EXT_gpu_shader5];
    OES_primitive_bounding_box 0 310;
    OES_sample_variables 0 300;
    OES_shader_image_atomic 0 310;
    OES_shader_io_blocks 0 310 [EXT_shader_io_blocks];
    OES_shader_multisample_interpolation 0 300;
    OES_standard_derivatives 0 100;
    OES_tessellation_point_size 0 310 [EXT_tessellation_point_size];
    OES_tessellation_shader 0 310 [EXT_tessellation_shader];
    OES_texture_3D 0 100;
    OES_texture_buffer 0 310 [EXT_texture_buffer];
    OES_texture_cube_map_array 0 310 [EXT_texture_cube_map_array];
    OES_texture_storage_multisample_2d_array 0 310;
    OES_viewport_array 0 320;
    OVR_multiview 130 300;
    OVR_multiview2 130 300 [OVR_multiview];
}

impl Extension {
    /// Every extension.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.entries().iter().map(|&(_, extension)| extension)
    }

    /// The extension with this name, `GL_` included.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.get(name).copied()
    }

    /// Its name, `GL_` included.
    pub fn name(self) -> &'static str {
        NAMES.entries()[self as usize].0
    }

    /// Whether a shader in `dialect` can enable it.
    pub fn exists_in(self, dialect: Dialect) -> bool {
        let row = &ROWS[self as usize];
        let first = if dialect.version.is_es() { row.es } else { row.desktop };
        first != 0 && dialect.version.number >= first && row.api.is_none_or(|api| api == dialect.api)
    }

    /// The extensions that it turns on with itself.
    pub fn implies(self) -> &'static [Self] {
        ROWS[self as usize].implies
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions([u64; 4]);

impl Extensions {
    /// Whether `extension` is in the set.
    #[inline]
    pub const fn has(&self, extension: Extension) -> bool {
        self.0[extension as usize / 64] & 1 << (extension as usize % 64) != 0
    }

    /// Whether the set is empty.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds `extension`.
    pub const fn insert(&mut self, extension: Extension) {
        self.0[extension as usize / 64] |= 1 << (extension as usize % 64);
    }

    /// Takes `extension` out.
    pub const fn remove(&mut self, extension: Extension) {
        self.0[extension as usize / 64] &= !(1 << (extension as usize % 64));
    }

    /// The members, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        Extension::all().filter(|&extension| self.has(extension))
    }
}
