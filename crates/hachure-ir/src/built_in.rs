//! The variables that a pipeline provides or consumes: one row each, for both languages.

use hachure_source::WordTable;

use crate::{Api, Availability, Extension::*, Precision, Scalar, Stage, Stage::*, Stages, Storage, TypeId};

/// Whether a built-in is an array, apart from the dimension that counts a stage's vertices or primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInLength {
    /// It is none.
    Single,
    /// Of this length.
    Fixed(u32),
    /// Of the length that the shader declares or uses, up to this.
    UpTo(u32),
}

/// One way in which GLSL offers a built-in.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInUse {
    /// Its name there. For a member of `gl_in` and the like, that is the member's name.
    pub name: &'static str,
    /// [`Storage::Input`], [`Storage::Output`] or [`Storage::Uniform`].
    pub storage: Storage,
    /// The array of blocks that it is a member of, such as `gl_in`.
    ///
    /// The IR has no such block. Each member is an array of its own with [`Flags::ARRAYED`](crate::Flags).
    pub block: Option<&'static str>,
    /// The dialects and stages that offer it so.
    pub availability: Availability,
}

struct Row {
    semantic: &'static str,
    ty: TypeId,
    length: BuiltInLength,
    precision: Precision,
    uses: &'static [BuiltInUse],
}

macro_rules! built_ins {
    ($(
        $variant:ident $name:literal $semantic:literal $ty:ident $([$($length:tt)+])? $precision:ident
        { $($storage:ident $(as $alias:literal)? $(in $block:ident)?: $availability:expr),* }
    )*) => {
        /// A variable that the pipeline provides or consumes. Its type and meaning are GLSL's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum BuiltIn {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        static NAMES: WordTable<BuiltIn, 256> = WordTable::new(&[$(($name, BuiltIn::$variant)),*]);
        static ROWS: &[Row] = &[$(Row {
            semantic: $semantic,
            ty: $ty,
            length: built_ins!(@length $($($length)+)?),
            precision: Precision::$precision,
            uses: &[$(BuiltInUse {
                name: [$($alias,)? $name][0],
                storage: Storage::$storage,
                block: [$(Some(stringify!($block)),)? None][0],
                availability: $availability,
            }),*],
        }),*];
    };
    (@length) => { BuiltInLength::Single };
    (@length .. $most:literal) => { BuiltInLength::UpTo($most) };
    (@length $count:literal) => { BuiltInLength::Fixed($count) };
}

const BOOL: TypeId = TypeId::BOOL;
const INT: TypeId = TypeId::INT;
const UINT: TypeId = TypeId::UINT;
const FLOAT: TypeId = TypeId::FLOAT;
const VEC2: TypeId = TypeId::VEC2;
const VEC3: TypeId = TypeId::VEC3;
const VEC4: TypeId = TypeId::VEC4;
const UINT64: TypeId = TypeId::of(Scalar::U64);
const UVEC2: TypeId = TypeId::vector(Scalar::U32, 2);
const UVEC3: TypeId = TypeId::vector(Scalar::U32, 3);
const UVEC4: TypeId = TypeId::vector(Scalar::U32, 4);
const MAT4X3: TypeId = TypeId::matrix(Scalar::F32, 4, 3);
const MAT3X4: TypeId = TypeId::matrix(Scalar::F32, 3, 4);

const ALWAYS: Availability = Availability::ALWAYS;
const NEVER: u16 = Availability::NEVER;
/// The stages that write one vertex at a time, and those that read several.
const WRITES_VERTEX: &[Stage] = &[Vertex, TessEvaluation, Geometry];
const READS_VERTICES: &[Stage] = &[TessControl, TessEvaluation, Geometry];
const FRAGMENT: Availability = ALWAYS.only(&[Fragment]);
const CONTROL: Availability = ALWAYS.only(&[TessControl]);
const EVALUATION: Availability = ALWAYS.only(&[TessEvaluation]);
const WORKGROUP: Availability = ALWAYS.during(Stages::WORKGROUP);
const MESH: Availability = ALWAYS.only(&[Mesh]);
const CLIP: Availability = Availability::desktop(130).or(&[EXT_clip_cull_distance]);
const CULL: Availability = Availability::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]);
const SAMPLES: Availability =
    Availability::since(400, 320).or(&[ARB_sample_shading, OES_sample_variables]).only(&[Fragment]);
const DRAW: Availability = Availability::desktop(460).only(&[Vertex]);
const ARB_DRAW: Availability = Availability::with(&[ARB_shader_draw_parameters]).only(&[Vertex]);
const EARLY_LAYER: Availability =
    Availability::with(&[ARB_shader_viewport_layer_array]).only(&[Vertex, TessEvaluation]);
const SUBGROUP: Availability = Availability::with(&[KHR_shader_subgroup_basic]);
const BALLOT: Availability = Availability::with(&[KHR_shader_subgroup_ballot]);
const ARB_BALLOT: Availability = Availability::with(&[ARB_shader_ballot]);
const BARYCENTRIC: Availability = Availability::with(&[EXT_fragment_shader_barycentric]).only(&[Fragment]);
const RATE: Availability = Availability::with(&[EXT_fragment_shading_rate]);
const RAYS: Availability = Availability::with(&[EXT_ray_tracing]).during(Stages::RAY);
const TRACED: Availability = RAYS.only(&[Intersection, AnyHit, ClosestHit, Miss]);
const CANDIDATE: Availability = RAYS.only(&[Intersection, AnyHit, ClosestHit]);
const HIT: Availability = RAYS.only(&[AnyHit, ClosestHit]);
const FIXED: Availability = Availability::desktop(110).until(140, 0).under(Api::OpenGl);
const ATTRIBUTE: Availability = FIXED.only(&[Vertex]);
const FIXED_OUT: Availability = FIXED.only(WRITES_VERTEX);
const FIXED_IN: Availability = FIXED.only(READS_VERTICES);
const FIXED_CONTROL: Availability = FIXED.only(&[TessControl]);
const FIXED_FRAGMENT: Availability = FIXED.only(&[Fragment]);

// The names in GLSL and HLSL, the type, the precision in ESSL, and each way in which GLSL offers it.
built_ins! {
    Position "gl_Position" "SV_Position" VEC4 High {
        Output: ALWAYS.only(WRITES_VERTEX), Input in gl_in: ALWAYS.only(READS_VERTICES),
        Output in gl_out: CONTROL, Output in gl_MeshVerticesEXT: MESH
    }
    PointSize "gl_PointSize" "PSIZE" FLOAT High {
        Output: ALWAYS.only(&[Vertex]),
        Output: Availability::desktop(110).or(&[EXT_geometry_point_size]).only(&[Geometry]),
        Output: Availability::desktop(110).or(&[EXT_tessellation_point_size]).only(&[TessEvaluation]),
        Input in gl_in: Availability::desktop(110).or(&[EXT_geometry_point_size]).only(&[Geometry]),
        Input in gl_in: Availability::desktop(110).or(&[EXT_tessellation_point_size]).only(&[TessControl, TessEvaluation]),
        Output in gl_out: Availability::desktop(110).or(&[EXT_tessellation_point_size]).only(&[TessControl]),
        Output in gl_MeshVerticesEXT: MESH
    }
    ClipDistance "gl_ClipDistance" "SV_ClipDistance" FLOAT[..8] High {
        Output: CLIP.only(WRITES_VERTEX), Input: CLIP.only(&[Fragment]), Input in gl_in: CLIP.only(READS_VERTICES),
        Output in gl_out: CLIP.only(&[TessControl]), Output in gl_MeshVerticesEXT: MESH
    }
    CullDistance "gl_CullDistance" "SV_CullDistance" FLOAT[..8] High {
        Output: CULL.only(WRITES_VERTEX), Input: CULL.only(&[Fragment]), Input in gl_in: CULL.only(READS_VERTICES),
        Output in gl_out: CULL.only(&[TessControl]), Output in gl_MeshVerticesEXT: MESH
    }
    VertexIndex "gl_VertexIndex" "SV_VertexID" INT High {
        Input: ALWAYS.under(Api::Vulkan).only(&[Vertex]),
        Input as "gl_VertexID": Availability::since(130, 300).under(Api::OpenGl).only(&[Vertex])
    }
    InstanceIndex "gl_InstanceIndex" "SV_InstanceID" INT High {
        Input: ALWAYS.under(Api::Vulkan).only(&[Vertex]),
        Input as "gl_InstanceID":
            Availability::since(140, 300).or(&[EXT_draw_instanced]).under(Api::OpenGl).only(&[Vertex]),
        Input as "gl_InstanceIDARB": Availability::with(&[ARB_draw_instanced]).only(&[Vertex]),
        Input as "gl_InstanceIDEXT": Availability::with(&[EXT_draw_instanced]).only(&[Vertex])
    }
    BaseVertex "gl_BaseVertex" "SV_StartVertexLocation" INT High { Input: DRAW, Input as "gl_BaseVertexARB": ARB_DRAW }
    BaseInstance "gl_BaseInstance" "SV_StartInstanceLocation" INT High { Input: DRAW, Input as "gl_BaseInstanceARB": ARB_DRAW }
    DrawIndex "gl_DrawID" "" INT High {
        Input: DRAW.only(&[Vertex, Task, Mesh]), Input as "gl_DrawIDARB": ARB_DRAW.only(&[Vertex, Task, Mesh])
    }
    ViewIndex "gl_ViewIndex" "SV_ViewID" INT High { Input: Availability::with(&[EXT_multiview]) }
    ViewId "gl_ViewID_OVR" "SV_ViewID" UINT High { Input: Availability::with(&[OVR_multiview2, OVR_multiview]) }
    DeviceIndex "gl_DeviceIndex" "" INT High { Input: Availability::with(&[EXT_device_group]) }
    PrimitiveId "gl_PrimitiveID" "SV_PrimitiveID" INT High {
        Input: ALWAYS.only(&[TessControl, TessEvaluation]), Input: CANDIDATE,
        Input: Availability::since(150, 320).or(&[EXT_geometry_shader]).only(&[Fragment]),
        Input as "gl_PrimitiveIDIn": ALWAYS.only(&[Geometry]), Output: ALWAYS.only(&[Geometry]),
        Output in gl_MeshPrimitivesEXT: MESH
    }
    Layer "gl_Layer" "SV_RenderTargetArrayIndex" INT High {
        Output: ALWAYS.only(&[Geometry]), Output: EARLY_LAYER, Output in gl_MeshPrimitivesEXT: MESH,
        Input: Availability::since(430, 320).or(&[ARB_fragment_layer_viewport, EXT_geometry_shader]).only(&[Fragment])
    }
    ViewportIndex "gl_ViewportIndex" "SV_ViewportArrayIndex" INT High {
        Output: Availability::desktop(410).or(&[ARB_viewport_array, OES_viewport_array]).only(&[Geometry]),
        Output: EARLY_LAYER, Output in gl_MeshPrimitivesEXT: MESH,
        Input: Availability::desktop(430).or(&[ARB_fragment_layer_viewport, OES_viewport_array]).only(&[Fragment])
    }
    InvocationId "gl_InvocationID" "SV_GSInstanceID" INT High {
        Input: CONTROL, Input: Availability::since(400, 310).or(&[ARB_gpu_shader5]).only(&[Geometry])
    }
    PatchVertices "gl_PatchVerticesIn" "" INT High { Input: ALWAYS.only(&[TessControl, TessEvaluation]) }
    TessCoord "gl_TessCoord" "SV_DomainLocation" VEC3 High { Input: EVALUATION }
    TessLevelOuter "gl_TessLevelOuter" "SV_TessFactor" FLOAT[4] High { Output: CONTROL, Input: EVALUATION }
    TessLevelInner "gl_TessLevelInner" "SV_InsideTessFactor" FLOAT[2] High { Output: CONTROL, Input: EVALUATION }
    BoundingBox "gl_BoundingBox" "" VEC4[2] High {
        Output: Availability::since(NEVER, 320).only(&[TessControl]),
        Output as "gl_BoundingBoxEXT": Availability::with(&[EXT_primitive_bounding_box]).only(&[TessControl]),
        Output as "gl_BoundingBoxOES": Availability::with(&[OES_primitive_bounding_box]).only(&[TessControl])
    }

    FragCoord "gl_FragCoord" "SV_Position" VEC4 High { Input: FRAGMENT }
    FrontFacing "gl_FrontFacing" "SV_IsFrontFace" BOOL High { Input: FRAGMENT }
    PointCoord "gl_PointCoord" "" VEC2 Medium { Input: Availability::since(120, 100).only(&[Fragment]) }
    FragDepth "gl_FragDepth" "SV_Depth" FLOAT High {
        Output: Availability::since(110, 300).only(&[Fragment]),
        Output as "gl_FragDepthEXT": Availability::with(&[EXT_frag_depth]).until(0, 300).only(&[Fragment])
    }
    FragStencil "gl_FragStencilRefARB" "SV_StencilRef" INT High {
        Output: Availability::with(&[ARB_shader_stencil_export]).only(&[Fragment])
    }
    SampleId "gl_SampleID" "SV_SampleIndex" INT Low { Input: SAMPLES }
    SamplePosition "gl_SamplePosition" "" VEC2 Medium { Input: SAMPLES }
    SampleMask "gl_SampleMask" "SV_Coverage" INT[1] High {
        Output: SAMPLES, Input as "gl_SampleMaskIn": SAMPLES.or(&[ARB_gpu_shader5, OES_sample_variables])
    }
    SampleCount "gl_NumSamples" "" INT Low { Uniform: SAMPLES.under(Api::OpenGl) }
    HelperInvocation "gl_HelperInvocation" "" BOOL High { Input: Availability::since(450, 310).only(&[Fragment]) }
    Barycentrics "gl_BaryCoordEXT" "SV_Barycentrics" VEC3 High { Input: BARYCENTRIC }
    LinearBarycentrics "gl_BaryCoordNoPerspEXT" "SV_Barycentrics" VEC3 High { Input: BARYCENTRIC }
    ShadingRate "gl_ShadingRateEXT" "SV_ShadingRate" INT High {
        Input: RATE.only(&[Fragment]), Output as "gl_PrimitiveShadingRateEXT": RATE.only(&[Vertex, Geometry]),
        Output as "gl_PrimitiveShadingRateEXT" in gl_MeshPrimitivesEXT: RATE.only(&[Mesh])
    }

    WorkgroupCount "gl_NumWorkGroups" "" UVEC3 High { Input: WORKGROUP }
    WorkgroupId "gl_WorkGroupID" "SV_GroupID" UVEC3 High { Input: WORKGROUP }
    LocalInvocationId "gl_LocalInvocationID" "SV_GroupThreadID" UVEC3 High { Input: WORKGROUP }
    GlobalInvocationId "gl_GlobalInvocationID" "SV_DispatchThreadID" UVEC3 High { Input: WORKGROUP }
    LocalInvocationIndex "gl_LocalInvocationIndex" "SV_GroupIndex" UINT High { Input: WORKGROUP }
    PointIndices "gl_PrimitivePointIndicesEXT" "" UINT High { Output: MESH }
    LineIndices "gl_PrimitiveLineIndicesEXT" "" UVEC2 High { Output: MESH }
    TriangleIndices "gl_PrimitiveTriangleIndicesEXT" "" UVEC3 High { Output: MESH }
    CullPrimitive "gl_CullPrimitiveEXT" "SV_CullPrimitive" BOOL High { Output in gl_MeshPrimitivesEXT: MESH }

    SubgroupSize "gl_SubgroupSize" "" UINT Medium { Input: SUBGROUP, Input as "gl_SubGroupSizeARB": ARB_BALLOT }
    SubgroupInvocationId "gl_SubgroupInvocationID" "" UINT Medium {
        Input: SUBGROUP, Input as "gl_SubGroupInvocationARB": ARB_BALLOT
    }
    SubgroupCount "gl_NumSubgroups" "" UINT High { Input: SUBGROUP.during(Stages::WORKGROUP) }
    SubgroupId "gl_SubgroupID" "" UINT High { Input: SUBGROUP.during(Stages::WORKGROUP) }
    SubgroupEqMask "gl_SubgroupEqMask" "" UVEC4 High { Input: BALLOT }
    SubgroupGeMask "gl_SubgroupGeMask" "" UVEC4 High { Input: BALLOT }
    SubgroupGtMask "gl_SubgroupGtMask" "" UVEC4 High { Input: BALLOT }
    SubgroupLeMask "gl_SubgroupLeMask" "" UVEC4 High { Input: BALLOT }
    SubgroupLtMask "gl_SubgroupLtMask" "" UVEC4 High { Input: BALLOT }
    SubgroupEqMask64 "gl_SubGroupEqMaskARB" "" UINT64 High { Input: ARB_BALLOT }
    SubgroupGeMask64 "gl_SubGroupGeMaskARB" "" UINT64 High { Input: ARB_BALLOT }
    SubgroupGtMask64 "gl_SubGroupGtMaskARB" "" UINT64 High { Input: ARB_BALLOT }
    SubgroupLeMask64 "gl_SubGroupLeMaskARB" "" UINT64 High { Input: ARB_BALLOT }
    SubgroupLtMask64 "gl_SubGroupLtMaskARB" "" UINT64 High { Input: ARB_BALLOT }

    LaunchId "gl_LaunchIDEXT" "DispatchRaysIndex" UVEC3 High { Input: RAYS }
    LaunchSize "gl_LaunchSizeEXT" "DispatchRaysDimensions" UVEC3 High { Input: RAYS }
    HitInstance "" "InstanceIndex" INT High { Input as "gl_InstanceID": CANDIDATE }
    HitInstanceCustomIndex "gl_InstanceCustomIndexEXT" "InstanceID" INT High { Input: CANDIDATE }
    HitGeometry "gl_GeometryIndexEXT" "GeometryIndex" INT High { Input: CANDIDATE }
    WorldRayOrigin "gl_WorldRayOriginEXT" "WorldRayOrigin" VEC3 High { Input: TRACED }
    WorldRayDirection "gl_WorldRayDirectionEXT" "WorldRayDirection" VEC3 High { Input: TRACED }
    ObjectRayOrigin "gl_ObjectRayOriginEXT" "ObjectRayOrigin" VEC3 High { Input: CANDIDATE }
    ObjectRayDirection "gl_ObjectRayDirectionEXT" "ObjectRayDirection" VEC3 High { Input: CANDIDATE }
    RayTMin "gl_RayTminEXT" "RayTMin" FLOAT High { Input: TRACED }
    RayTMax "gl_RayTmaxEXT" "RayTCurrent" FLOAT High { Input: TRACED, Input as "gl_HitTEXT": HIT }
    RayFlags "gl_IncomingRayFlagsEXT" "RayFlags" UINT High { Input: TRACED }
    RayCullMask "gl_CullMaskEXT" "" UINT High { Input: TRACED.or(&[EXT_ray_cull_mask]) }
    HitKind "gl_HitKindEXT" "HitKind" UINT High { Input: HIT }
    HitTriangleVertices "gl_HitTriangleVertexPositionsEXT" "" VEC3[3] High { Input: HIT.or(&[EXT_ray_tracing_position_fetch]) }
    ObjectToWorld "gl_ObjectToWorldEXT" "ObjectToWorld4x3" MAT4X3 High { Input: CANDIDATE }
    WorldToObject "gl_WorldToObjectEXT" "WorldToObject4x3" MAT4X3 High { Input: CANDIDATE }
    ObjectToWorld3x4 "gl_ObjectToWorld3x4EXT" "ObjectToWorld3x4" MAT3X4 High { Input: CANDIDATE }
    WorldToObject3x4 "gl_WorldToObject3x4EXT" "WorldToObject3x4" MAT3X4 High { Input: CANDIDATE }

    FragColor "gl_FragColor" "" VEC4 Medium { Output: FRAGMENT.until(420, 300).under(Api::OpenGl) }
    FragData "gl_FragData" "" VEC4[..32] Medium { Output: FRAGMENT.until(420, 300).under(Api::OpenGl) }
    FixedState "" "" FLOAT High {}
    FixedVertex "gl_Vertex" "" VEC4 High { Input: ATTRIBUTE }
    FixedNormal "gl_Normal" "" VEC3 High { Input: ATTRIBUTE }
    FixedColor "gl_Color" "" VEC4 High { Input: ATTRIBUTE }
    FixedSecondaryColor "gl_SecondaryColor" "" VEC4 High { Input: ATTRIBUTE }
    FixedFogCoord "gl_FogCoord" "" FLOAT High { Input: ATTRIBUTE }
    MultiTexCoord0 "gl_MultiTexCoord0" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord1 "gl_MultiTexCoord1" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord2 "gl_MultiTexCoord2" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord3 "gl_MultiTexCoord3" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord4 "gl_MultiTexCoord4" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord5 "gl_MultiTexCoord5" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord6 "gl_MultiTexCoord6" "" VEC4 High { Input: ATTRIBUTE }
    MultiTexCoord7 "gl_MultiTexCoord7" "" VEC4 High { Input: ATTRIBUTE }
    ClipVertex "gl_ClipVertex" "" VEC4 High { Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL }
    FrontColor "gl_FrontColor" "" VEC4 High {
        Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL, Input as "gl_Color": FIXED_FRAGMENT
    }
    BackColor "gl_BackColor" "" VEC4 High { Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL }
    FrontSecondaryColor "gl_FrontSecondaryColor" "" VEC4 High {
        Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL,
        Input as "gl_SecondaryColor": FIXED_FRAGMENT
    }
    BackSecondaryColor "gl_BackSecondaryColor" "" VEC4 High {
        Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL
    }
    TexCoord "gl_TexCoord" "" VEC4[..32] High {
        Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL, Input: FIXED_FRAGMENT
    }
    FogFragCoord "gl_FogFragCoord" "" FLOAT High {
        Output: FIXED_OUT, Input in gl_in: FIXED_IN, Output in gl_out: FIXED_CONTROL, Input: FIXED_FRAGMENT
    }
}

impl BuiltIn {
    /// Every built-in.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.entries().iter().map(|&(_, built_in)| built_in)
    }

    /// The built-in whose usual GLSL name is `name`. It may have other names among its [`Self::uses`].
    pub fn from_glsl_name(name: &str) -> Option<Self> {
        NAMES.get(name).copied()
    }

    /// Its usual name in GLSL. `FixedState` has none: it marks any of OpenGL's own uniforms, such as
    /// `gl_ModelViewMatrix` and `gl_DepthRange`, and the variable has the name and type.
    pub fn glsl_name(self) -> &'static str {
        match NAMES.entries()[self as usize].0 {
            "" => self.uses().first().map_or("", |first| first.name),
            name => name,
        }
    }

    /// Its HLSL semantic, or in a ray-tracing stage the function that reads it. Empty if HLSL has neither.
    pub fn hlsl_name(self) -> &'static str {
        ROWS[self as usize].semantic
    }

    /// Its type, or that of its elements.
    pub fn element_type(self) -> TypeId {
        ROWS[self as usize].ty
    }

    /// Whether it is an array.
    pub fn length(self) -> BuiltInLength {
        ROWS[self as usize].length
    }

    /// Its precision in ESSL.
    pub fn precision(self) -> Precision {
        ROWS[self as usize].precision
    }

    /// The ways in which GLSL offers it. Among those for one stage and storage, the preferred name comes first.
    pub fn uses(self) -> &'static [BuiltInUse] {
        ROWS[self as usize].uses
    }

    /// Whether it belongs to old OpenGL, so that newer targets need an ordinary variable for it.
    pub fn is_legacy(self) -> bool {
        self >= Self::FragColor
    }
}
