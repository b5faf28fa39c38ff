//! What a shader declares about its execution: `layout(…) in;` and `layout(…) out;`.

use hachure_ir::{Flags, Primitive, Stage, Stages, Storage, Switch, VariableId};

use super::{Glsl, features::*, layout::Layout};

impl<'m> Glsl<'m> {
    pub(super) fn modes(&mut self) {
        let (modes, stage) = (&self.module.modes, self.module.stage);
        match stage {
            Stage::Vertex | Stage::Fragment => {}
            Stage::Geometry => self.require(GEOMETRY),
            Stage::TessControl | Stage::TessEvaluation => self.require(TESSELLATION),
            // Compilers know the extension only from GLSL 420 on.
            Stage::Compute if !self.at_least(420, 310) => self.lacks(COMPUTE.0, &COMPUTE.1),
            Stage::Compute => self.require(COMPUTE),
            Stage::Task | Stage::Mesh => self.require(MESH),
            _ => self.require(RAY_TRACING),
        }
        self.declare_mode("in;\n", |layout| {
            if Stages::WORKGROUP.has(stage) {
                layout.workgroup_size();
            }
            if matches!(stage, Stage::Geometry | Stage::TessEvaluation) {
                modes.input_primitive.into_iter().for_each(|it| layout.word(it.word()));
            }
            if stage == Stage::TessEvaluation {
                modes.spacing.into_iter().for_each(|it| layout.word(it.word()));
                modes.winding.into_iter().for_each(|it| layout.word(it.word()));
            }
            layout.required(INVOCATIONS, "invocations", modes.invocations.filter(|&count| count > 1));
            layout.required(MULTIVIEW, "num_views", modes.views);
            modes.switches.iter().for_each(|&switch| layout.input_switch(switch));
        });
        self.declare_mode("out;\n", |layout| match stage {
            Stage::TessControl => layout.value("vertices", modes.output_vertices),
            Stage::Geometry | Stage::Mesh => {
                let primitive = match (stage, modes.output_primitive) {
                    (Stage::Geometry, Some(Primitive::Lines)) => Some(Primitive::LineStrip),
                    (Stage::Geometry, Some(Primitive::Triangles)) => Some(Primitive::TriangleStrip),
                    (_, primitive) => primitive,
                };
                primitive.into_iter().for_each(|it| layout.word(it.word()));
                layout.value("max_vertices", modes.output_vertices);
                layout.value("max_primitives", modes.output_primitives);
            }
            _ => {
                for switch in modes.switches.iter().filter(|&&switch| switch >= Switch::BlendMultiply) {
                    layout.printer.require(ADVANCED_BLENDING);
                    layout.word(switch.word());
                }
            }
        });
        for &(buffer, stride) in &modes.xfb_strides {
            self.declare_mode("out;\n", |layout| {
                layout.required(ENHANCED_LAYOUT, "xfb_buffer", Some(buffer));
                layout.value("xfb_stride", Some(stride));
            });
        }
        // The last of those has become the default.
        if modes.xfb_strides.last().is_some_and(|&(buffer, _)| buffer != 0) {
            self.declare_mode("out;\n", |layout| layout.value("xfb_buffer", Some(0_u32)));
        }
    }

    /// Writes a line of a layout and `rest`, unless the layout stays empty.
    pub(super) fn declare_mode(&mut self, rest: &str, fill: impl FnOnce(&mut Layout<'_, 'm>)) {
        let start = self.out.len();
        self.line();
        if self.layout(fill) {
            self.push(rest);
        } else {
            self.take_back(start);
        }
    }

    /// Which component of `gl_WorkGroupSize` a specialization constant is, if it has no declaration of its own.
    #[inline]
    pub(super) fn workgroup_axis(&self, id: VariableId) -> Option<usize> {
        let constants = &self.module.modes.workgroup_size_constants;
        self.module[id].is(Flags::GENERATED).then(|| constants.iter().position(|&it| it == Some(id)))?
    }
}

impl Layout<'_, '_> {
    fn workgroup_size(&mut self) {
        let module = self.printer.module;
        let sizes = module.modes.workgroup_size.unwrap_or([1; 3]);
        let names = [
            ["local_size_x", "local_size_x_id"],
            ["local_size_y", "local_size_y_id"],
            ["local_size_z", "local_size_z_id"],
        ];
        for (axis, [size, id]) in names.into_iter().enumerate() {
            self.value(size, Some(sizes[axis]).filter(|&it| it != 1 || axis == 0));
            if let Some(constant) = module.modes.workgroup_size_constants[axis]
                && let Storage::Specialization(number) = module[constant].storage
            {
                self.required(VULKAN_ONLY, id, Some(number));
            }
        }
    }

    fn input_switch(&mut self, switch: Switch) {
        use Switch::*;
        match switch {
            EarlyFragmentTests => self.printer.require(EARLY_TESTS),
            PostDepthCoverage => {
                self.printer.require(POST_DEPTH_COVERAGE);
                // Only the desktop extension implies them.
                if self.printer.is_es() && !self.printer.module.modes.switches.contains(&EarlyFragmentTests) {
                    self.word(EarlyFragmentTests.word());
                }
            }
            PointMode if self.printer.module.stage == Stage::TessEvaluation => {}
            PixelInterlockOrdered | PixelInterlockUnordered | SampleInterlockOrdered | SampleInterlockUnordered => {
                self.printer.require(INTERLOCK);
            }
            DerivativeGroupQuads | DerivativeGroupLinear => self.printer.require(COMPUTE_DERIVATIVES),
            _ => return,
        }
        self.word(switch.word());
    }
}
