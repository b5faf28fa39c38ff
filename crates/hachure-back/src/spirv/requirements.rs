//! What a module needs of a device: capabilities, extensions, and a version of Vulkan.

use hachure_ir::{Scalar, Scalars, Type, TypeId, VulkanVersion, VulkanVersion::*};
use hachure_source::Diagnostic;
use spirv::{Capability, Capability::*, StorageClass};

use super::Writer;

/// The scalars that a device may be able to store without being able to compute with them.
pub const NARROW: Scalars = Scalars::of(&[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::F16]);

/// The version word of the newest SPIR-V that `vulkan` takes.
pub const fn spirv_version(vulkan: VulkanVersion) -> u32 {
    [0x1_0000, 0x1_0300, 0x1_0500, 0x1_0600][vulkan as usize]
}

/// The extension that brings `capability` to `vulkan`, unless it is there anyway.
fn extension(capability: Capability, vulkan: VulkanVersion) -> Option<&'static str> {
    let (name, core) = match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(V1_1)),
        MultiView => ("SPV_KHR_multiview", Some(V1_1)),
        DeviceGroup => ("SPV_KHR_device_group", Some(V1_1)),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(V1_1)),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", Some(V1_2))
        }
        _ if (ShaderNonUniform..=StorageTexelBufferArrayNonUniformIndexing).contains(&capability) => {
            ("SPV_EXT_descriptor_indexing", Some(V1_2))
        }
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(V1_2)),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", Some(V1_3)),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", None)
        }
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            ("SPV_KHR_compute_shader_derivatives", None)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", None),
        AtomicFloat16AddEXT => ("SPV_EXT_shader_atomic_float16_add", None),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", None)
        }
        GroupNonUniformRotateKHR => ("SPV_KHR_subgroup_rotate", None),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", None),
        RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        RayQueryKHR => ("SPV_KHR_ray_query", None),
        RayCullMaskKHR => ("SPV_KHR_ray_cull_mask", None),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => ("SPV_KHR_ray_tracing_position_fetch", None),
        _ => return None,
    };
    core.is_none_or(|core| vulkan < core).then_some(name)
}

impl Writer<'_> {
    /// Declares `capability`, with the extension and the version that it needs.
    pub(super) fn require(&mut self, capability: Capability) {
        if self.capabilities.contains(&capability) {
            return;
        }
        self.capabilities.push(capability);
        if let Some(name) = extension(capability, self.vulkan) {
            self.require_extension(name);
        }
        match capability {
            GroupNonUniform => self.require_version(V1_1, "subgroup operations"),
            StorageBuffer8BitAccess => self.require_version(V1_1, "8-bit values in a storage buffer"),
            PhysicalStorageBufferAddresses => self.require_version(V1_1, "buffer references"),
            RayQueryKHR | RayTracingKHR => self.require_version(V1_2, "ray tracing"),
            MeshShadingEXT => self.require_version(V1_2, "mesh shading"),
            AtomicFloat16AddEXT => self.require_extension("SPV_EXT_shader_atomic_float_add"),
            _ if (GroupNonUniformVote..=GroupNonUniformQuad).contains(&capability) => self.require(GroupNonUniform),
            GroupNonUniformRotateKHR => self.require(GroupNonUniform),
            _ => {}
        }
    }

    pub(super) fn require_extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    /// Notes that `what` needs at least `version`, which is an error if the host has asked for an older one.
    pub(super) fn require_version(&mut self, version: VulkanVersion, what: &str) {
        self.least_vulkan = self.least_vulkan.max(version);
        if let Some(asked) = self.options.vulkan.filter(|&asked| asked < version) {
            let error = Diagnostic::error(self.span, format!("SPIR-V for `{}` can't express {what}", asked.word()));
            self.error.get_or_insert(error.with_note(format!("the environment `{}` can", version.word())));
        }
    }

    /// Notes that values of type `ty` are computed with, and not just moved and converted.
    #[inline]
    pub(super) fn require_arithmetic(&mut self, ty: TypeId) {
        if self.narrow.is_empty() {
            return;
        }
        for (scalars, capability) in NARROW_ARITHMETIC {
            if self.holds(ty, scalars) {
                self.require(capability);
            }
        }
    }

    /// Notes that values of type `ty` are kept in `class`, where a uniform block is all that `Uniform` stands for.
    pub(super) fn require_storage(&mut self, ty: TypeId, class: StorageClass) {
        if self.narrow.is_empty() {
            return;
        }
        let (bytes, halves) = match class {
            StorageClass::Uniform => (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess),
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (StorageBuffer8BitAccess, StorageBuffer16BitAccess)
            }
            StorageClass::PushConstant => (StoragePushConstant8, StoragePushConstant16),
            StorageClass::Input | StorageClass::Output => (Int8, StorageInputOutput16),
            _ => return self.require_arithmetic(ty),
        };
        for (scalars, arithmetic) in NARROW_ARITHMETIC {
            if self.holds(ty, scalars) {
                self.require(if arithmetic == Int8 { bytes } else { halves });
            }
        }
    }

    fn holds(&self, ty: TypeId, scalars: Scalars) -> bool {
        self.module.type_contains(ty, &|part| matches!(part, Type::Numeric(scalar, _) if scalars.has(scalar)))
    }
}

const NARROW_ARITHMETIC: [(Scalars, Capability); 3] = [
    (Scalars::of(&[Scalar::I8, Scalar::U8]), Int8),
    (Scalars::of(&[Scalar::I16, Scalar::U16]), Int16),
    (Scalars::of(&[Scalar::F16]), Float16),
];
