//! `GetAttributeAtVertex`, which makes an input an array with an element for each vertex of the triangle.

use hachure_ir::{
    Editor, ExprFlags, ExprId, ExprKind, Flags, Interpolation, NativeForm, Rewrite, Stage, Stages, Storage, TypeId,
    VariableId,
};
use hachure_source::{Result, bail};

use crate::hlsl::{
    Parser,
    types::{Ty, Value},
};

const NAME: &str = "GetAttributeAtVertex";

impl Parser<'_> {
    /// Builds a call that stands in until it is known which input `attribute` is.
    pub(super) fn attribute_at_vertex(&mut self, attribute: Value, vertex: Value) -> Result<Value> {
        self.only_in(Stages::of(&[Stage::Fragment]), "the attributes of a vertex", self.module.span);
        if !attribute.ty.id.is_numeric() {
            bail!(self.module.span, "`{NAME}` doesn't take a `{}`", self.describe(attribute.ty));
        }
        let (operands, ty) = ([attribute.expr, self.coerce(vertex, Ty::UINT)?], attribute.ty.settled());
        self.stages.reads_vertices = true;
        Ok(Value::new(self.module.native(NativeForm::Function, NAME, &operands, ty.id, ExprFlags::empty()), ty))
    }

    /// Replaces those calls, once the entry point has its inputs and the functions that it doesn't reach are gone.
    pub(in crate::hlsl) fn finish_vertex_attributes(&mut self) -> Result<()> {
        if !self.stages.reads_vertices {
            return Ok(());
        }
        let (module, mut calls) = (&mut *self.core.module, Vec::new());
        for function in module.definitions() {
            module.walk_block(&module[function].body, &mut |expr| {
                if let ExprKind::Native(_, _, operands) = module[expr].kind {
                    calls.push((module[operands][0], module[expr].span));
                }
            });
        }
        let mut inputs = Vec::new();
        for (attribute, span) in calls {
            let read = if let ExprKind::Convert(carried) = module[attribute].kind { carried } else { attribute };
            let is_flat_input = |&id: &VariableId| {
                module[id].storage == Storage::Input && module[id].qualifiers.interpolation == Some(Interpolation::Flat)
            };
            let Some(input) = module.root_variable(read).filter(is_flat_input) else {
                bail!(span, "`{NAME}` needs a `nointerpolation` input that the entry point passes it unchanged");
            };
            inputs.extend((!inputs.contains(&input)).then_some(input));
        }
        for &input in &inputs {
            module[input].ty = module.types.array(module[input].ty, 3);
            module[input].qualifiers.interpolation = Some(Interpolation::PerVertex);
            module[input].qualifiers.flags |= Flags::ARRAYED;
        }
        module.rewrite(&mut PickVertex { inputs, vertex: None })
    }
}

/// Indexes each of `inputs` by the vertex of the call around it. Outside calls that is the first, as it was.
struct PickVertex {
    inputs: Vec<VariableId>,
    vertex: Option<ExprId>,
}

impl Rewrite for PickVertex {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        match editor[expr].kind {
            ExprKind::Native(_, _, operands) => {
                let (attribute, vertex) = (editor[operands][0], editor[operands][1]);
                // The input is the first variable that the walk comes to, before any index into it.
                self.vertex = Some(editor.visit(self, vertex)?);
                editor.visit(self, attribute).map(Some)
            }
            ExprKind::Variable(id) if self.inputs.contains(&id) => {
                let (all, vertex) =
                    (editor.variable(id), self.vertex.take().unwrap_or_else(|| editor.zero(TypeId::INT)));
                Ok(Some(editor.index(all, vertex)))
            }
            _ => Ok(None),
        }
    }
}
