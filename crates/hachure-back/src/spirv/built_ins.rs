//! SPIR-V's names for the built-in variables, and the capabilities that they need.

use hachure_ir::{BuiltIn, Flags, Qualifiers, Stage, Stages, Storage, Variable, VulkanVersion};
use spirv::{BuiltIn as To, Capability, Decoration};

use super::{Writer, binary::Id};

/// Maps built-ins to those of the same name, and to the others that are listed with them.
macro_rules! built_ins {
    ($built_in:expr; $($same:ident)*; $($from:ident $to:ident,)*) => {
        match $built_in {
            $(BuiltIn::$same => Some(To::$same),)*
            $(BuiltIn::$from => Some(To::$to),)*
            _ => None,
        }
    };
}

const fn translate(built_in: BuiltIn) -> Option<To> {
    built_ins! { built_in;
        Position PointSize ClipDistance CullDistance VertexIndex InstanceIndex BaseVertex BaseInstance DrawIndex
        ViewIndex DeviceIndex PrimitiveId Layer ViewportIndex InvocationId PatchVertices TessCoord TessLevelOuter
        TessLevelInner FragCoord FrontFacing PointCoord FragDepth SampleId SamplePosition SampleMask HelperInvocation
        WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex SubgroupSize SubgroupId SubgroupEqMask
        SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask;
        ViewId ViewIndex, FragStencil FragStencilRefEXT, Barycentrics BaryCoordKHR,
        LinearBarycentrics BaryCoordNoPerspKHR, ShadingRate ShadingRateKHR, WorkgroupCount NumWorkgroups,
        PointIndices PrimitivePointIndicesEXT, LineIndices PrimitiveLineIndicesEXT,
        TriangleIndices PrimitiveTriangleIndicesEXT, CullPrimitive CullPrimitiveEXT,
        SubgroupInvocationId SubgroupLocalInvocationId, SubgroupCount NumSubgroups,
        LaunchId LaunchIdKHR, LaunchSize LaunchSizeKHR, HitInstance InstanceId,
        HitInstanceCustomIndex InstanceCustomIndexKHR, HitGeometry RayGeometryIndexKHR,
        WorldRayOrigin WorldRayOriginKHR, WorldRayDirection WorldRayDirectionKHR, ObjectRayOrigin ObjectRayOriginKHR,
        ObjectRayDirection ObjectRayDirectionKHR, RayTMin RayTminKHR, RayTMax RayTmaxKHR, RayFlags IncomingRayFlagsKHR,
        RayCullMask CullMaskKHR, HitKind HitKindKHR, HitTriangleVertices HitTriangleVertexPositionsKHR,
        ObjectToWorld ObjectToWorldKHR, WorldToObject WorldToObjectKHR,
    }
}

fn capability(built_in: To, stage: Stage, vulkan: VulkanVersion) -> Option<Capability> {
    use Capability::*;
    let is_early = matches!(stage, Stage::Vertex | Stage::TessControl | Stage::TessEvaluation);
    Some(match built_in {
        To::PointSize if stage == Stage::Geometry => GeometryPointSize,
        To::PointSize if is_early && stage != Stage::Vertex => TessellationPointSize,
        To::ClipDistance => ClipDistance,
        To::CullDistance => CullDistance,
        To::BaseVertex | To::BaseInstance | To::DrawIndex => DrawParameters,
        To::ViewIndex => MultiView,
        To::DeviceIndex => DeviceGroup,
        To::Layer | To::ViewportIndex if is_early && vulkan < VulkanVersion::V1_2 => ShaderViewportIndexLayerEXT,
        To::Layer if is_early => ShaderLayer,
        To::ViewportIndex if is_early => ShaderViewportIndex,
        To::ViewportIndex if stage != Stage::Mesh => MultiViewport,
        To::PrimitiveId | To::Layer if stage == Stage::Fragment => Geometry,
        To::SampleId | To::SamplePosition => SampleRateShading,
        To::FragStencilRefEXT => StencilExportEXT,
        To::BaryCoordKHR | To::BaryCoordNoPerspKHR => FragmentBarycentricKHR,
        To::ShadingRateKHR | To::PrimitiveShadingRateKHR => FragmentShadingRateKHR,
        To::SubgroupSize | To::SubgroupLocalInvocationId | To::NumSubgroups | To::SubgroupId => GroupNonUniform,
        _ if (To::SubgroupEqMask..=To::SubgroupLtMask).contains(&built_in) => GroupNonUniformBallot,
        To::CullMaskKHR => RayCullMaskKHR,
        To::HitTriangleVertexPositionsKHR => RayTracingPositionFetchKHR,
        _ => return None,
    })
}

impl Writer<'_> {
    /// Marks `pointer` as a built-in, and returns the qualifiers that it is to have beside that.
    pub(super) fn decorate_built_in(&mut self, pointer: Id, built_in: BuiltIn, variable: &Variable) -> Qualifiers {
        let (stage, is_output) = (self.module.stage, variable.storage == Storage::Output);
        let mut qualifiers = Qualifiers { location: None, component: None, ..variable.qualifiers };
        let to = match translate(built_in) {
            Some(To::ShadingRateKHR) if is_output => To::PrimitiveShadingRateKHR,
            Some(to) => to,
            None => {
                self.needs_opengl(&format!("`{}`", &self.module[variable.source_name]));
                return qualifiers;
            }
        };
        self.out.decorate(pointer, Decoration::BuiltIn, &[to as u32]);
        let needed = capability(to, stage, self.vulkan);
        needed.into_iter().for_each(|capability| self.require(capability));

        let of_subgroup = matches!(needed, Some(Capability::GroupNonUniform | Capability::GroupNonUniformBallot));
        let may_change = of_subgroup && Stages::RAY.has(stage)
            || (to, stage) == (To::RayTmaxKHR, Stage::Intersection)
            || to == To::HelperInvocation && self.vulkan >= VulkanVersion::V1_3;
        if may_change {
            self.out.decorate(pointer, Decoration::Volatile, &[]);
        }
        let of_primitive = matches!(
            to,
            To::PrimitiveId | To::Layer | To::ViewportIndex | To::CullPrimitiveEXT | To::PrimitiveShadingRateKHR
        );
        qualifiers.flags.set(Flags::PER_PRIMITIVE, of_primitive && stage == Stage::Mesh);
        qualifiers.flags.set(Flags::PATCH, matches!(to, To::TessLevelOuter | To::TessLevelInner));
        qualifiers
    }
}
