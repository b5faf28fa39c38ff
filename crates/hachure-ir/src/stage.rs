//! Pipeline stages, and what a shader declares about its execution.

use hachure_source::Symbol;

use crate::{FunctionId, VariableId, qualifiers::word_enum};

word_enum! {
    /// A stage of a pipeline. Its word is the usual file extension.
    Stage {
        Vertex "vert" TessControl "tesc" TessEvaluation "tese" Geometry "geom" Task "task" Mesh "mesh" Fragment "frag"
        Compute "comp" RayGeneration "rgen" Intersection "rint" AnyHit "rahit" ClosestHit "rchit" Miss "rmiss"
        Callable "rcall"
    }
}

impl Stage {
    /// What a message calls it, before the word "shader".
    pub const fn description(self) -> &'static str {
        #[rustfmt::skip]
        const DESCRIPTIONS: [&str; 14] = [
            "vertex", "tessellation control", "tessellation evaluation", "geometry", "task", "mesh", "fragment",
            "compute", "ray generation", "intersection", "any-hit", "closest-hit", "miss", "callable",
        ];
        DESCRIPTIONS[self as usize]
    }
}

/// A set of [`Stage`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(u16);

impl Stages {
    /// Every stage.
    pub const ALL: Self = Self(u16::MAX);
    /// The stages that run in workgroups.
    pub const WORKGROUP: Self = Self::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    /// The stages of a ray-tracing pipeline.
    pub const RAY: Self = Self(u16::MAX << Stage::RayGeneration as u16);

    /// The set of these stages.
    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    /// Whether `stage` is in the set.
    #[inline]
    pub const fn has(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u16 != 0
    }
}

word_enum! {
    /// What a geometry, tessellation or mesh shader takes or makes.
    Primitive {
        Points "points" Lines "lines" LinesAdjacency "lines_adjacency" Triangles "triangles"
        TrianglesAdjacency "triangles_adjacency" LineStrip "line_strip" TriangleStrip "triangle_strip"
        Quads "quads" Isolines "isolines"
    }
}

impl Primitive {
    /// How many vertices one such primitive has.
    pub const fn vertices(self) -> u32 {
        [1, 2, 4, 3, 6, 2, 3, 4, 2][self as usize]
    }
}

word_enum! {
    /// How the tessellator divides an edge.
    Spacing { Equal "equal_spacing" FractionalEven "fractional_even_spacing" FractionalOdd "fractional_odd_spacing" }
}

word_enum! {
    /// The order of a tessellated triangle's vertices.
    Winding { Clockwise "cw" CounterClockwise "ccw" }
}

word_enum! {
    /// What a fragment shader promises about the depth that it writes.
    DepthPromise { Any "depth_any" Greater "depth_greater" Less "depth_less" Unchanged "depth_unchanged" }
}

word_enum! {
    /// The layout qualifiers that stand alone and switch something on for the whole shader.
    Switch {
        EarlyFragmentTests "early_fragment_tests" PostDepthCoverage "post_depth_coverage"
        OriginUpperLeft "origin_upper_left" PixelCenterInteger "pixel_center_integer" PointMode "point_mode"
        PixelInterlockOrdered "pixel_interlock_ordered" PixelInterlockUnordered "pixel_interlock_unordered"
        SampleInterlockOrdered "sample_interlock_ordered" SampleInterlockUnordered "sample_interlock_unordered"
        DerivativeGroupQuads "derivative_group_quadsKHR" DerivativeGroupLinear "derivative_group_linearKHR"
        BlendMultiply "blend_support_multiply" BlendScreen "blend_support_screen" BlendOverlay "blend_support_overlay"
        BlendDarken "blend_support_darken" BlendLighten "blend_support_lighten"
        BlendColorDodge "blend_support_colordodge" BlendColorBurn "blend_support_colorburn"
        BlendHardLight "blend_support_hardlight" BlendSoftLight "blend_support_softlight"
        BlendDifference "blend_support_difference" BlendExclusion "blend_support_exclusion"
        BlendHue "blend_support_hsl_hue" BlendSaturation "blend_support_hsl_saturation"
        BlendColor "blend_support_hsl_color" BlendLuminosity "blend_support_hsl_luminosity"
        BlendAll "blend_support_all_equations"
    }
}

/// What a shader declares about its execution. Each field is for the stages that have such a thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modes {
    /// The switches that are on.
    pub switches: Vec<Switch>,
    /// The size of a workgroup.
    pub workgroup_size: Option<[u32; 3]>,
    /// The `uint` specialization constants that replace its three parts. They are items, with [`Flags::GENERATED`](crate::Flags).
    pub workgroup_size_constants: [Option<VariableId>; 3],
    /// HLSL's `[WaveSize]`.
    pub subgroup_size: Option<u32>,
    /// Of a fragment shader.
    pub depth: Option<DepthPromise>,
    /// A geometry shader's input, or the domain of tessellation.
    pub input_primitive: Option<Primitive>,
    /// A geometry or mesh shader's output.
    pub output_primitive: Option<Primitive>,
    /// The size of the patch that a tessellation shader reads, where the source says.
    pub input_vertices: Option<u32>,
    /// The size of a control shader's patch, or the most vertices that a geometry or mesh shader makes.
    pub output_vertices: Option<u32>,
    /// The most primitives that a mesh shader makes.
    pub output_primitives: Option<u32>,
    /// How often a geometry shader runs for each primitive.
    pub invocations: Option<u32>,
    /// Of tessellation.
    pub spacing: Option<Spacing>,
    /// Of tessellation.
    pub winding: Option<Winding>,
    /// HLSL's `[maxtessfactor]`.
    pub max_tess_factor: Option<f32>,
    /// The function that lowering for HLSL has made for a hull shader's per-patch work.
    pub patch_function: Option<FunctionId>,
    /// `GL_OVR_multiview`'s `num_views`.
    pub views: Option<u32>,
    /// The stated strides of transform-feedback buffers, as buffer and bytes.
    pub xfb_strides: Vec<(u8, u32)>,
    /// The text of HLSL's `[RootSignature]`.
    pub root_signature: Option<Symbol>,
}

impl Modes {
    /// Whether a workgroup's invocations are grouped so that it has derivatives, as a fragment shader does.
    pub fn has_derivative_groups(&self) -> bool {
        self.switches.iter().any(|it| matches!(it, Switch::DerivativeGroupQuads | Switch::DerivativeGroupLinear))
    }
}
