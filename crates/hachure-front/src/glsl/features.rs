//! Which dialects have each part of the language.

use hachure_ir::{Api, Availability as A, Extension::*};

pub const ALWAYS: A = A::ALWAYS;
pub const DESKTOP: A = A::desktop(110);
pub const OPENGL: A = A::ALWAYS.under(Api::OpenGl);
pub const VULKAN: A = A::ALWAYS.under(Api::Vulkan);
/// Array values, matrices from matrices, matrices that aren't square.
pub const V120: A = A::since(120, 300);
/// Unsigned integers, bit operators, `switch`, `in` and `out` globals.
pub const V130: A = A::since(130, 300);
pub const PRECISION: A = A::since(130, 100);
pub const ATTRIBUTES: A = A::ALWAYS.until(420, 300);
pub const ARRAYS_OF_ARRAYS: A = A::since(430, 310).or(&[ARB_arrays_of_arrays]);
/// Initializer lists, swizzles of scalars, `length` of vectors, `const` with any value, conversions in `return`.
pub const PACK_420: A = A::desktop(420).or(&[ARB_shading_language_420pack]);
pub const FREE_ORDER: A = A::since(420, 310).or(&[ARB_shading_language_420pack]);
pub const INT_TO_FLOAT: A = A::desktop(120).or(&[EXT_shader_implicit_conversions]);
/// Also the ranking of overloads that all need conversions.
pub const INT_TO_UINT: A = A::desktop(400).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions]);
pub const DYNAMIC_RESOURCES: A = A::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5]);
pub const GLOBAL_INITIALIZERS: A = DESKTOP.or(&[EXT_shader_non_constant_global_initializers]);

pub const LAYOUT: A = A::since(140, 300).or(&[
    ARB_explicit_attrib_location,
    ARB_uniform_buffer_object,
    ARB_fragment_coord_conventions,
    ARB_shading_language_420pack,
    ARB_separate_shader_objects,
    ARB_conservative_depth,
    ARB_shader_image_load_store,
    EXT_separate_shader_objects,
]);
pub const UNIFORM_BLOCKS: A = A::since(140, 300).or(&[ARB_uniform_buffer_object]);
pub const STORAGE_BLOCKS: A = A::since(430, 310).or(&[ARB_shader_storage_buffer_object]);
pub const IO_BLOCKS: A = A::since(150, 320).or(&[EXT_shader_io_blocks]);
pub const END_LOCATIONS: A = A::since(330, 300).or(&[ARB_explicit_attrib_location, ARB_separate_shader_objects]);
pub const VARYING_LOCATIONS: A = A::since(410, 310).or(&[ARB_separate_shader_objects, EXT_separate_shader_objects]);
pub const BLOCK_LOCATIONS: A = A::since(440, 310).or(&[ARB_enhanced_layouts, ARB_separate_shader_objects]);
pub const UNIFORM_LOCATIONS: A = A::since(430, 310).or(&[ARB_explicit_uniform_location]);
pub const BINDINGS: A = A::since(420, 310).or(&[ARB_shading_language_420pack, ARB_shader_atomic_counters]);
pub const ENHANCED_LAYOUTS: A = A::desktop(440).or(&[ARB_enhanced_layouts]);
pub const STREAMS: A = A::desktop(400).or(&[ARB_gpu_shader5]);
pub const SUBROUTINES: A = A::desktop(400).or(&[ARB_shader_subroutine]).under(Api::OpenGl);
pub const IMAGES: A = A::since(420, 310).or(&[ARB_shader_image_load_store]);
pub const MEMORY: A = IMAGES.or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
pub const COMPUTE: A = A::since(430, 310).or(&[ARB_compute_shader]);
pub const GEOMETRY: A = A::since(150, 320).or(&[EXT_geometry_shader]);
pub const TESSELLATION: A = A::since(400, 320).or(&[ARB_tessellation_shader, EXT_tessellation_shader]);
pub const MESH: A = A::with(&[EXT_mesh_shader]);
pub const RAYS: A = A::with(&[EXT_ray_tracing]);
pub const BUFFER_REFERENCES: A = A::with(&[EXT_buffer_reference]);
pub const NON_UNIFORM: A = A::with(&[EXT_nonuniform_qualifier]);

pub const DOUBLE: A = A::desktop(400).or(&[ARB_gpu_shader_fp64, EXT_shader_explicit_arithmetic_types_float64]);
pub const FLOAT16: A = A::with(&[EXT_shader_explicit_arithmetic_types_float16, EXT_shader_16bit_storage]);
pub const FLOAT32: A = A::with(&[EXT_shader_explicit_arithmetic_types_float32]);
pub const FLOAT64: A = A::with(&[EXT_shader_explicit_arithmetic_types_float64]);
pub const INT8: A = A::with(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage]);
pub const INT16: A = A::with(&[EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage]);
pub const INT32: A = A::with(&[EXT_shader_explicit_arithmetic_types_int32]);
pub const INT64: A = A::with(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);

/// Where there are values of `scalar`.
pub const fn of_scalar(scalar: hachure_ir::Scalar) -> &'static A {
    [&ALWAYS, &INT8, &INT8, &INT16, &INT16, &ALWAYS, &V130, &INT64, &INT64, &FLOAT16, &ALWAYS, &DOUBLE][scalar as usize]
}
