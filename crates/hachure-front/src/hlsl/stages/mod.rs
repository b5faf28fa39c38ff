//! The stages other than vertex, pixel and compute, and the built-in functions that only some stages or models have.
//!
//! HLSL hands these stages arrays of structs, streams and payloads as parameters. The IR has a global for each input
//! and output, as GLSL does.

mod arrays;
mod clip_planes;
mod functions;
mod geometry;
mod heaps;
mod mesh;
mod packed;
mod queries;
mod rays;
mod tessellation;
mod vertices;
mod waves;

use hachure_ir::{Block, ExprId, FunctionId, Stage, Stmt, VariableId};
use hachure_source::{Result, bail};

use super::{Parser, attributes::AttributeKind, types::Ty};

/// What the parser remembers for these stages.
#[derive(Default)]
pub struct State {
    /// The globals that were made for payloads and attributes that the shader hands on.
    carriers: Vec<VariableId>,
    /// The array that stands for the heaps, for each type of resource.
    heaps: Vec<(Ty, VariableId)>,
    /// Whether `GetAttributeAtVertex` has been called.
    pub reads_vertices: bool,
}

impl Parser<'_> {
    /// Makes `entry`, which isn't among the items at present, take and return nothing.
    pub(super) fn make_stage_entry(&mut self, entry: FunctionId) -> Result<()> {
        self.module.span = self.module[entry].span;
        match self.module.stage {
            Stage::Geometry => self.make_geometry_entry(entry),
            Stage::TessControl => self.make_hull_entry(entry),
            Stage::TessEvaluation => self.make_domain_entry(entry),
            Stage::Task => self.make_plain_entry(entry),
            Stage::Mesh => self.make_mesh_entry(entry),
            _ => self.make_ray_entry(entry),
        }
    }

    /// The first argument of the attribute `kind` of `function`, if it has one.
    fn attribute_of(&self, function: FunctionId, kind: AttributeKind) -> Option<ExprId> {
        let attributes = &self.callables[function.index()].attributes;
        attributes.iter().rfind(|it| it.kind == kind)?.arguments.first().copied()
    }

    /// Likewise, where the stage can't do without the attribute, which is written as `name`.
    fn required_attribute(&self, function: FunctionId, kind: AttributeKind, name: &str) -> Result<ExprId> {
        let Some(argument) = self.attribute_of(function, kind) else {
            bail!(self.module[function].span, "a {} shader needs `[{name}]`", self.module.stage.description());
        };
        Ok(argument)
    }

    /// What goes with the word that the string `argument` holds.
    fn choice<T: Copy>(&self, argument: ExprId, choices: &[(&str, T)]) -> Result<T> {
        let word = &self.module[self.text(argument)?];
        let Some(&(_, value)) = choices.iter().find(|it| it.0.eq_ignore_ascii_case(word)) else {
            let words: Vec<_> = choices.iter().map(|it| it.0).collect();
            bail!(self.module[argument].span, "expected one of `{}`", words.join("`, `"));
        };
        Ok(value)
    }

    /// The number `argument`, which must lie in `range`.
    fn count_within(&mut self, argument: ExprId, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
        let count = self.count(argument)?;
        if !range.contains(&count) {
            bail!(self.module[argument].span, "this must be from {} to {}", range.start(), range.end());
        }
        Ok(count)
    }

    /// Replaces each statement of `function` by what `replace` emits, and then by the statement that it returns, if any.
    fn replace_statements(
        &mut self,
        function: FunctionId,
        replace: &mut impl FnMut(&mut Self, Stmt) -> Result<Option<Stmt>>,
    ) -> Result<()> {
        let mut body = std::mem::take(&mut self.module[function].body);
        let result = self.replace_in_block(&mut body, replace);
        self.module[function].body = body;
        result
    }

    fn replace_in_block(
        &mut self,
        block: &mut Block,
        replace: &mut impl FnMut(&mut Self, Stmt) -> Result<Option<Stmt>>,
    ) -> Result<()> {
        for mut statement in std::mem::take(block) {
            let mut result = Ok(());
            statement.kind.for_each_block_mut(|inner| {
                if result.is_ok() {
                    result = self.replace_in_block(inner, replace);
                }
            });
            result?;
            let mark = self.mark();
            self.module.span = statement.span;
            let kept = replace(self, statement)?;
            block.extend(self.take(mark).into_iter().chain(kept));
        }
        Ok(())
    }
}
