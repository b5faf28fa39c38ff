//! Mesh and amplification shaders.

use hachure_ir::{BuiltIn, Direction, ExprKind, Flags, FunctionId, Op, Primitive, Stage, StmtKind, Storage, TypeId};
use hachure_source::{Result, bail};

use crate::hlsl::{Parser, attributes::AttributeKind, entry::Plan, types::Value, words::Modifiers};

const TOPOLOGIES: [(&str, (Primitive, BuiltIn)); 2] = [
    ("line", (Primitive::Lines, BuiltIn::LineIndices)),
    ("triangle", (Primitive::Triangles, BuiltIn::TriangleIndices)),
];

/// The most vertices, and the most primitives, that one group makes.
const MOST_OUTPUTS: u32 = 256;

impl Parser<'_> {
    /// `DispatchMesh`. A payload that is a whole `groupshared` variable becomes the IR's payload itself.
    pub(super) fn dispatch_mesh(&mut self, values: &[Value]) -> Result<Value> {
        let (counts, payload) = (self.counts(&values[..3])?, self.contents(values[3]));
        self.require_payload_type(payload.ty)?;
        match self.module[payload.expr].kind {
            _ if self.module.stage != Stage::Task => {}
            ExprKind::Variable(id) if matches!(self.module[id].storage, Storage::Shared | Storage::TaskPayload) => {
                if !self.stages.carriers.contains(&id) {
                    self.stages.carriers.push(id);
                }
                self.module[id].storage = Storage::TaskPayload;
            }
            _ => {
                let global = self.carrier(payload.ty, Storage::TaskPayload, "payload")?;
                self.emit(StmtKind::assign(global, payload.expr));
            }
        }
        Ok(self.perform(Op::EmitMeshTasks, &counts, TypeId::VOID))
    }

    pub(super) fn make_mesh_entry(&mut self, entry: FunctionId) -> Result<()> {
        let topology = self.required_attribute(entry, AttributeKind::OutputTopology, "outputtopology")?;
        let (primitive, indices) = self.choice(topology, &TOPOLOGIES)?;
        self.module.modes.output_primitive = Some(primitive);
        let (mut plan, mut plain, mut seen, mark) = (Plan::default(), Vec::new(), Modifiers::empty(), self.mark());
        for parameter in self.callables[entry.index()].parameters.clone() {
            let (variable, span) = (parameter.variable, self.module[parameter.variable].span);
            let roles = Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES | Modifiers::PAYLOAD;
            let role = parameter.notes.modifiers & roles;
            let is_input = role.is_empty() || role == Modifiers::PAYLOAD;
            if seen.intersects(role)
                || role.bits().count_ones() > 1
                || is_input != (parameter.direction == Direction::In)
            {
                bail!(
                    span,
                    "a mesh shader has an `in payload`, and `out` arrays of `vertices`, `indices` and `primitives`"
                );
            }
            seen |= role;
            self.module.span = span;
            if role.is_empty() {
                plain.push(parameter);
                continue;
            } else if is_input {
                self.require_payload_type(parameter.ty)?;
                self.make_global(entry, variable, Storage::TaskPayload);
                continue;
            }
            let ((element, count), modes) = (self.elements_of(&parameter)?, &mut self.core.module.modes);
            let stated =
                if role == Modifiers::VERTICES { &mut modes.output_vertices } else { &mut modes.output_primitives };
            if count > MOST_OUTPUTS || stated.replace(count).is_some_and(|other| other != count) {
                bail!(
                    span,
                    "an output has at most {MOST_OUTPUTS} elements, and `indices` and `primitives` have equally many"
                );
            } else if role != Modifiers::INDICES {
                let flags = if role == Modifiers::PRIMITIVES { Flags::PER_PRIMITIVE } else { Flags::empty() };
                let arrayed = self.connect_array(&parameter, Storage::Output, flags)?;
                self.write_array(entry, variable, &arrayed)?;
            } else if element.id == indices.element_type() {
                let global = self.module.declare_built_in(indices, Storage::Output, parameter.ty.id);
                self.module[global].qualifiers.flags |= Flags::ARRAYED;
                plan.replacements.push((variable, self.module.variable(global)));
            } else {
                bail!(span, "the indices of these primitives are a `{}`", self.describe(indices.element_type().into()));
            }
        }
        if !seen.contains(Modifiers::VERTICES | Modifiers::INDICES) || self.module[entry].result != TypeId::VOID {
            bail!(self.module[entry].span, "a mesh shader has `out vertices` and `out indices`, and returns nothing");
        }
        self.plan_parameters(&mut plan, entry, &plain)?;
        let prologue = self.take(mark);
        self.carry_out(plan, entry, prologue)
    }
}
