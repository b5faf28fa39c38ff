//! The attributes above the entry point, which say what GLSL says with `layout`.

use hachure_ir::{Primitive, ShaderModel, Spacing, Stage, Stages, Switch, Winding};

use super::Hlsl;
use crate::text::Expressions;

impl Hlsl<'_> {
    fn attribute(&mut self, name: &str, arguments: impl FnOnce(&mut Self)) {
        self.line();
        self.push("[");
        self.push(name);
        self.push("(");
        arguments(self);
        self.push(")]\n");
    }

    fn numeric_attribute(&mut self, name: &str, numbers: &[u32]) {
        self.attribute(name, |printer| printer.list(numbers, |printer, &number| printer.number(number)));
    }

    fn quoted_attribute(&mut self, name: &str, text: &str) {
        self.attribute(name, |printer| ["\"", text, "\""].into_iter().for_each(|part| printer.push(part)));
    }

    pub(super) fn attributes(&mut self) {
        let module = self.module;
        let modes = &module.modes;
        if let Some(text) = modes.root_signature.filter(|_| self.model >= ShaderModel::V5_0) {
            self.quoted_attribute("RootSignature", &module[text]);
        }
        let domain = match modes.input_primitive {
            Some(Primitive::Quads) => "quad",
            Some(Primitive::Isolines) => "isoline",
            _ => "tri",
        };
        match module.stage {
            Stage::Vertex | Stage::Compute | Stage::Task => {}
            Stage::Fragment => {
                if modes.switches.contains(&Switch::EarlyFragmentTests) {
                    self.line();
                    self.push("[earlydepthstencil]\n");
                }
            }
            Stage::Geometry => {
                self.numeric_attribute("maxvertexcount", &[modes.output_vertices.unwrap_or(1).max(1)]);
                if let Some(count) = modes.invocations.filter(|&count| count > 1) {
                    self.numeric_attribute("instance", &[count]);
                }
            }
            Stage::TessControl => {
                self.quoted_attribute("domain", domain);
                self.hull_attributes();
            }
            Stage::TessEvaluation => self.quoted_attribute("domain", domain),
            Stage::Mesh => {
                let is_lines = modes.output_primitive == Some(Primitive::Lines);
                self.quoted_attribute("outputtopology", if is_lines { "line" } else { "triangle" });
            }
            stage => {
                let kinds = ["raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"];
                self.quoted_attribute("shader", kinds[stage as usize - Stage::RayGeneration as usize]);
            }
        }
        if Stages::WORKGROUP.has(module.stage) {
            if let Some(size) = modes.subgroup_size {
                self.numeric_attribute("WaveSize", &[size]);
            }
            self.numeric_attribute("numthreads", &modes.workgroup_size.unwrap_or([1; 3]));
        }
    }

    fn hull_attributes(&mut self) {
        let module = self.module;
        let modes = &module.modes;
        let partitioning = match modes.spacing {
            Some(Spacing::FractionalEven) => "fractional_even",
            Some(Spacing::FractionalOdd) => "fractional_odd",
            _ => "integer",
        };
        let topology = match modes.winding {
            _ if modes.switches.contains(&Switch::PointMode) => "point",
            _ if modes.input_primitive == Some(Primitive::Isolines) => "line",
            Some(Winding::Clockwise) => "triangle_cw",
            _ => "triangle_ccw",
        };
        self.quoted_attribute("partitioning", partitioning);
        self.quoted_attribute("outputtopology", topology);
        self.numeric_attribute("outputcontrolpoints", &[modes.output_vertices.unwrap_or(1)]);
        if let Some(function) = modes.patch_function {
            self.quoted_attribute("patchconstantfunc", &module[module[function].name]);
        }
        if let Some(factor) = modes.max_tess_factor {
            self.attribute("maxtessfactor", |printer| printer.push(ryu::Buffer::new().format(factor)));
        }
    }

    /// Writes the kind of primitive that a geometry shader takes.
    pub(super) fn input_primitive(&mut self) {
        let primitive = self.module.modes.input_primitive;
        self.push(match primitive {
            Some(Primitive::Points) => "point ",
            Some(Primitive::Lines) => "line ",
            Some(Primitive::LinesAdjacency) => "lineadj ",
            Some(Primitive::TrianglesAdjacency) => "triangleadj ",
            _ => "triangle ",
        });
    }
}
