//! The execution model and modes of the entry point.

use hachure_ir::{BuiltIn, DepthPromise, Primitive, Scalar, Spacing, Stage, Stages, Storage, Switch, TypeId, Winding};
use spirv::{Capability, Decoration, ExecutionMode as Mode, ExecutionModel, Op};

use super::{
    Writer,
    binary::{Id, Section},
    places::Binding,
};

/// The mode for a switch, with its capability. Vulkan leaves the origin fixed, and blending to the pipeline alone.
const fn switch_mode(switch: Switch) -> Option<(Mode, Capability)> {
    use Capability::*;
    Some(match switch {
        Switch::EarlyFragmentTests => (Mode::EarlyFragmentTests, Shader),
        Switch::PostDepthCoverage => (Mode::PostDepthCoverage, SampleMaskPostDepthCoverage),
        Switch::PointMode => (Mode::PointMode, Tessellation),
        Switch::PixelInterlockOrdered => (Mode::PixelInterlockOrderedEXT, FragmentShaderPixelInterlockEXT),
        Switch::PixelInterlockUnordered => (Mode::PixelInterlockUnorderedEXT, FragmentShaderPixelInterlockEXT),
        Switch::SampleInterlockOrdered => (Mode::SampleInterlockOrderedEXT, FragmentShaderSampleInterlockEXT),
        Switch::SampleInterlockUnordered => (Mode::SampleInterlockUnorderedEXT, FragmentShaderSampleInterlockEXT),
        Switch::DerivativeGroupQuads => (Mode::DerivativeGroupQuadsKHR, ComputeDerivativeGroupQuadsKHR),
        Switch::DerivativeGroupLinear => (Mode::DerivativeGroupLinearKHR, ComputeDerivativeGroupLinearKHR),
        _ => return None,
    })
}

const fn input_mode(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Points => Mode::InputPoints,
        Primitive::Lines | Primitive::LineStrip => Mode::InputLines,
        Primitive::LinesAdjacency => Mode::InputLinesAdjacency,
        Primitive::Triangles | Primitive::TriangleStrip => Mode::Triangles,
        Primitive::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
        Primitive::Quads => Mode::Quads,
        Primitive::Isolines => Mode::Isolines,
    }
}

const fn output_mode(primitive: Primitive) -> Mode {
    match primitive {
        Primitive::Points => Mode::OutputPoints,
        Primitive::LineStrip => Mode::OutputLineStrip,
        Primitive::TriangleStrip => Mode::OutputTriangleStrip,
        Primitive::Lines => Mode::OutputLinesEXT,
        _ => Mode::OutputTrianglesEXT,
    }
}

impl Writer<'_> {
    pub(super) fn execution_model(&mut self) -> ExecutionModel {
        use {Capability::*, ExecutionModel as Model};
        let (model, capability) = match self.module.stage {
            Stage::Vertex => (Model::Vertex, Shader),
            Stage::TessControl => (Model::TessellationControl, Tessellation),
            Stage::TessEvaluation => (Model::TessellationEvaluation, Tessellation),
            Stage::Geometry => (Model::Geometry, Geometry),
            Stage::Task => (Model::TaskEXT, MeshShadingEXT),
            Stage::Mesh => (Model::MeshEXT, MeshShadingEXT),
            Stage::Fragment => (Model::Fragment, Shader),
            Stage::Compute => (Model::GLCompute, Shader),
            Stage::RayGeneration => (Model::RayGenerationKHR, RayTracingKHR),
            Stage::Intersection => (Model::IntersectionKHR, RayTracingKHR),
            Stage::AnyHit => (Model::AnyHitKHR, RayTracingKHR),
            Stage::ClosestHit => (Model::ClosestHitKHR, RayTracingKHR),
            Stage::Miss => (Model::MissKHR, RayTracingKHR),
            Stage::Callable => (Model::CallableKHR, RayTracingKHR),
        };
        self.require(capability);
        model
    }

    /// The execution modes of `entry`, once all its code has been written.
    pub(super) fn execution_modes(&mut self, entry: Id) -> Section {
        let (stage, modes) = (self.module.stage, &self.module.modes);
        let mut section = Section::default();
        let mut add =
            |mode: Mode, operands: &[u32]| section.push_joined(Op::ExecutionMode, &[entry, mode as u32], operands);
        let tessellates = matches!(stage, Stage::TessControl | Stage::TessEvaluation);

        let mut switches = modes.switches.clone();
        if switches.contains(&Switch::PostDepthCoverage) && !switches.contains(&Switch::EarlyFragmentTests) {
            switches.push(Switch::EarlyFragmentTests);
        }
        let states_interlock =
            |it: &Switch| (Switch::PixelInterlockOrdered..=Switch::SampleInterlockUnordered).contains(it);
        if self.module.usage.has_intrinsic(hachure_ir::Op::BeginInterlock) && !switches.iter().any(states_interlock) {
            switches.push(Switch::PixelInterlockOrdered);
        }
        for (mode, capability) in switches.into_iter().filter_map(switch_mode) {
            self.require(capability);
            add(mode, &[]);
        }
        if self.capabilities.contains(&Capability::TransformFeedback) {
            add(Mode::Xfb, &[]);
        }
        if Stages::WORKGROUP.has(stage) {
            add(Mode::LocalSize, &self.workgroup_size());
        }
        if stage == Stage::Fragment {
            self.fragment_modes().for_each(|mode| add(mode, &[]));
        }
        if stage == Stage::Geometry {
            add(Mode::Invocations, &[modes.invocations.unwrap_or(1)]);
        }
        if tessellates {
            let spacings = [Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd];
            // Vulkan has no defaults, so GLSL's are stated. A stage that knows the size of its patch is Direct3D's,
            // where the control stage states all this, and the two must not disagree.
            let takes_defaults =
                modes.input_primitive.is_some() && (stage == Stage::TessEvaluation) && modes.input_vertices.is_none();
            let spacing = modes.spacing.or(takes_defaults.then_some(Spacing::Equal));
            let winding = modes.winding.or(takes_defaults.then_some(Winding::CounterClockwise));
            spacing.into_iter().for_each(|it| add(spacings[it as usize], &[]));
            winding.into_iter().for_each(|it| add([Mode::VertexOrderCw, Mode::VertexOrderCcw][it as usize], &[]));
        }
        modes.input_primitive.into_iter().for_each(|it| add(input_mode(it), &[]));
        modes.output_primitive.filter(|_| !tessellates).into_iter().for_each(|it| add(output_mode(it), &[]));
        modes.output_vertices.into_iter().for_each(|count| add(Mode::OutputVertices, &[count]));
        modes.output_primitives.into_iter().for_each(|count| add(Mode::OutputPrimitivesEXT, &[count]));
        section
    }

    fn fragment_modes(&self) -> impl Iterator<Item = Mode> + use<> {
        let writes = |built_in| {
            let variable = self.module.find_built_in(built_in, Storage::Output);
            variable.is_some_and(|id| !matches!(self.bindings[id.index()], Binding::Undeclared))
        };
        let promise = match self.module.modes.depth {
            Some(DepthPromise::Greater) => Some(Mode::DepthGreater),
            Some(DepthPromise::Less) => Some(Mode::DepthLess),
            Some(DepthPromise::Unchanged) => Some(Mode::DepthUnchanged),
            Some(DepthPromise::Any) | None => None,
        };
        let depth = writes(BuiltIn::FragDepth).then_some(Mode::DepthReplacing);
        let stencil = writes(BuiltIn::FragStencil).then_some(Mode::StencilRefReplacingEXT);
        [Some(Mode::OriginUpperLeft), depth, promise, stencil].into_iter().flatten()
    }

    /// The size of a workgroup. If it can be specialized, this declares the constant that overrides it.
    fn workgroup_size(&mut self) -> [u32; 3] {
        let modes = &self.module.modes;
        let size = modes.workgroup_size.unwrap_or([1; 3]);
        if modes.workgroup_size_constants.iter().any(Option::is_some) {
            let parts =
                [0, 1, 2].map(|axis| match modes.workgroup_size_constants[axis].map(|id| self.bindings[id.index()]) {
                    Some(Binding::Constant(id)) => id,
                    _ => self.uint(size[axis]),
                });
            let ty = self.plain_type(TypeId::vector(Scalar::U32, 3));
            let id = self.out.declare(Op::SpecConstantComposite, Some(ty), &parts);
            self.out.decorate(id, Decoration::BuiltIn, &[spirv::BuiltIn::WorkgroupSize as u32]);
        }
        size
    }
}
