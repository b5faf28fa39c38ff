//! What can only be checked once the whole shader has been read, as a linker would for this stage alone.

use hachure_ir::{BuiltIn, Stage, Stages, Storage, VariableId};
use hachure_source::{Diagnostic, Result, Span, bail};

use super::{features, parser::Parser};

impl Parser<'_> {
    pub fn finish(&mut self) -> Result<()> {
        let Some(entry) = self.module.entry else { bail!(self.peek().span, "this shader has no `main` function") };
        let span = self.module[entry].span;
        if self.is_vulkan() && !self.at_least(140, 310) {
            self.liberty(Diagnostic::error(span, "Vulkan needs `#version 140` or `#version 310 es`, or later"))?;
        }
        self.check_stage(span)?;
        self.add_subroutine_calls();
        self.check_recursion(|_| true)?;
        self.place_start_up_code();
        self.size_implicit_arrays();
        if self.retyped {
            self.module.map_expressions(|_, expr| Ok(expr))?;
        }
        if !self.undefined.is_empty() {
            let reached = self.module.reached();
            let is_missing = |(caller, callee, _): &&_| reached.function(*caller) && self.undefined.contains(callee);
            if let Some(&(_, callee, span)) = self.calls().iter().find(is_missing) {
                bail!(span, "`{}` is declared but never defined", &self.module[self.module[callee].name]);
            }
        }
        self.check_locations()?;
        self.check_transform_feedback()?;
        self.check_outputs()
    }

    /// Checks that the version has this stage, and that the shader states what the stage needs.
    fn check_stage(&mut self, span: Span) -> Result<()> {
        let (stage, modes) = (self.stage(), &self.module.modes);
        let (feature, missing) = match stage {
            Stage::Vertex | Stage::Fragment => return Ok(()),
            Stage::Compute => (hachure_ir::Availability { desktop: 420, ..features::COMPUTE }, None),
            Stage::Task => (features::MESH, None),
            Stage::TessControl => {
                (features::TESSELLATION, modes.output_vertices.is_none().then_some("`layout(vertices = N) out;`"))
            }
            Stage::TessEvaluation => (
                features::TESSELLATION,
                modes.input_primitive.is_none().then_some("`layout(triangles) in;` or the like"),
            ),
            Stage::Geometry => {
                let is_complete = modes.input_primitive.is_some()
                    && modes.output_primitive.is_some()
                    && modes.output_vertices.is_some();
                (
                    features::GEOMETRY,
                    (!is_complete).then_some("an input primitive, an output primitive and `max_vertices`"),
                )
            }
            Stage::Mesh => {
                let is_complete = modes.output_primitive.is_some()
                    && modes.output_vertices.is_some()
                    && modes.output_primitives.is_some();
                (features::MESH, (!is_complete).then_some("an output primitive, `max_vertices` and `max_primitives`"))
            }
            _ => (features::VULKAN, None),
        };
        self.require(&feature, &format!("a {} shader", stage.description()), span)?;
        if let Some(missing) = missing {
            bail!(span, "a {} shader must declare {missing}", stage.description());
        } else if Stages::WORKGROUP.has(stage) {
            self.module.modes.workgroup_size.get_or_insert([1; 3]);
        }
        Ok(())
    }

    fn check_outputs(&mut self) -> Result<()> {
        let outputs = || self.module.globals().filter(|&id| self.module[id].storage == Storage::Output);
        let find = |built_in| outputs().find(|&id| self.module[id].qualifiers.built_in == Some(built_in));
        let clash = |a: VariableId, b: VariableId| {
            let (a, b) = (&self.module[a], &self.module[b]);
            let message = format!("a shader can't use both `{}` and `{}`", &self.module[a.name], &self.module[b.name]);
            Err(Diagnostic::error(a.span, message).with_label(b.span, "the other"))
        };
        if self.stage() != Stage::Fragment {
            return if let (Some(a), Some(b)) = (find(BuiltIn::ClipVertex), find(BuiltIn::ClipDistance)) {
                clash(a, b)
            } else {
                Ok(())
            };
        }
        let colours = || outputs().filter(|&id| self.module[id].qualifiers.built_in.is_none());
        let (colour, data) = (find(BuiltIn::FragColor), find(BuiltIn::FragData));
        if let Some(old) = colour.or(data)
            && let Some(other) =
                colour.and(data).into_iter().chain(colours()).find(|&id| self.is_used(id) && self.is_used(old))
        {
            return clash(old, other);
        }
        match colours().find(|&id| self.module[id].qualifiers.location.is_none()) {
            Some(id) if self.is_es() && colours().count() > 1 => {
                bail!(self.module[id].span, "with several outputs, each needs a `location`")
            }
            _ => Ok(()),
        }
    }
}
