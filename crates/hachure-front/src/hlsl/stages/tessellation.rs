//! Hull and domain shaders.
//!
//! A hull shader has one function for a control point and one for the patch. In the IR every invocation runs the first,
//! and then invocation 0 runs the second.

use hachure_ir::{
    BinaryOp, Block, BuiltIn, Direction, Flags, Function, FunctionId, FunctionKind, Item, Op, Primitive, Scalar,
    Spacing, StmtKind, Storage, Switch, TypeId, VariableId, Winding, for_each_statement,
};
use hachure_source::{Diagnostic, Result, bail};

use super::arrays::Arrayed;
use crate::{
    hlsl::{
        Parser,
        attributes::{Annotations, AttributeKind},
        entry::Plan,
        types::{Traits, Ty},
    },
    shared::Core,
};

const DOMAINS: [(&str, Primitive); 3] =
    [("tri", Primitive::Triangles), ("quad", Primitive::Quads), ("isoline", Primitive::Isolines)];

/// To the tessellator `pow2` is `integer`: rounding the factors is up to the shader.
const PARTITIONINGS: [(&str, Spacing); 4] = [
    ("integer", Spacing::Equal),
    ("pow2", Spacing::Equal),
    ("fractional_even", Spacing::FractionalEven),
    ("fractional_odd", Spacing::FractionalOdd),
];

#[derive(Clone, Copy)]
enum Topology {
    Points,
    Lines,
    Triangles(Winding),
}

const TOPOLOGIES: [(&str, Topology); 4] = [
    ("point", Topology::Points),
    ("line", Topology::Lines),
    ("triangle_cw", Topology::Triangles(Winding::Clockwise)),
    ("triangle_ccw", Topology::Triangles(Winding::CounterClockwise)),
];

impl Parser<'_> {
    fn read_domain(&mut self, entry: FunctionId) -> Result<Primitive> {
        let domain = self.choice(self.required_attribute(entry, AttributeKind::Domain, "domain")?, &DOMAINS)?;
        self.module.modes.input_primitive = Some(domain);
        Ok(domain)
    }

    pub(super) fn make_domain_entry(&mut self, entry: FunctionId) -> Result<()> {
        self.read_domain(entry)?;
        let (mut plan, mut plain, mark) = (Plan::default(), Vec::new(), self.mark());
        plan.inputs.flags = Flags::PATCH;
        for parameter in self.callables[entry.index()].parameters.clone() {
            if parameter.ty.is(Traits::OUTPUT_PATCH) && self.module.modes.input_vertices.is_none() {
                let patch = self.connect_array(&parameter, Storage::Input, Flags::empty())?;
                self.module.modes.input_vertices = patch.side.arrayed;
                self.read_array(entry, &parameter, &patch.side, &patch.wire)?;
            } else if parameter.ty.is(Traits::PATCH) {
                bail!(self.module[parameter.variable].span, "a domain shader has only one patch, an `OutputPatch`");
            } else {
                plain.push(parameter);
            }
        }
        self.plan_parameters(&mut plan, entry, &plain)?;
        for id in self.module.globals().collect::<Vec<_>>() {
            let qualifiers = &mut self.module[id].qualifiers;
            if qualifiers.built_in.is_some_and(|it| !matches!(it, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)) {
                qualifiers.flags -= Flags::PATCH;
            }
        }
        let prologue = self.take(mark);
        self.carry_out(plan, entry, prologue)
    }

    /// Reads the attributes that describe the tessellator, and returns the function for the patch.
    fn read_hull_attributes(&mut self, entry: FunctionId) -> Result<FunctionId> {
        use AttributeKind::{MaxTessFactor, OutputControlPoints, OutputTopology, Partitioning, PatchConstantFunc};
        let domain = self.read_domain(entry)?;
        self.module.modes.spacing =
            Some(self.choice(self.required_attribute(entry, Partitioning, "partitioning")?, &PARTITIONINGS)?);
        let topology = self.required_attribute(entry, OutputTopology, "outputtopology")?;
        match (self.choice(topology, &TOPOLOGIES)?, domain) {
            (Topology::Points, _) => self.module.modes.switches.push(Switch::PointMode),
            (Topology::Lines, Primitive::Isolines) => {}
            (Topology::Triangles(winding), Primitive::Triangles | Primitive::Quads) => {
                self.module.modes.winding = Some(winding)
            }
            _ => {
                let span = self.module[topology].span;
                self.report(Diagnostic::warning(span, "the domain can't be divided into these, so this is ignored"));
            }
        }
        let points = self.required_attribute(entry, OutputControlPoints, "outputcontrolpoints")?;
        self.module.modes.output_vertices = Some(self.count_within(points, 0..=32)?.max(1));
        if let Some(most) = self.attribute_of(entry, MaxTessFactor) {
            let number = self.module.convert(most, Scalar::F32);
            let Some(value) = self.module.evaluate(number).and_then(|it| it.as_scalar()) else {
                bail!(self.module[most].span, "this must be a constant number");
            };
            self.module.modes.max_tess_factor = Some(value.as_f64() as f32);
        }
        let name = self.required_attribute(entry, PatchConstantFunc, "patchconstantfunc")?;
        let (span, name) = (self.module[name].span, self.text(name)?);
        // Of several overloads, the last that yields factors is meant.
        let mut namesakes = self.module.definitions().filter(|&id| self.module[id].name == name && id != entry);
        let Some(function) = namesakes.rfind(|&id| self.yields_factors(id)) else {
            bail!(span, "there is no function `{}` that yields an `SV_TessFactor`", &self.module[name]);
        };
        if self.calls().iter().any(|call| call.1 == function) {
            bail!(span, "the function for the patch must have no other use");
        }
        Ok(function)
    }

    fn yields_factors(&self, function: FunctionId) -> bool {
        let callable = &self.callables[function.index()];
        let outputs = callable.parameters.iter().filter(|it| it.direction != Direction::In).map(|it| (it.ty, it.notes));
        outputs.chain([(callable.result, callable.result_notes)]).any(|(ty, notes)| self.has_factors(ty, &notes))
    }

    fn has_factors(&self, ty: Ty, notes: &Annotations) -> bool {
        let is_factor = |name: &str| name.trim_end_matches('0').eq_ignore_ascii_case("SV_TessFactor");
        notes.semantic.is_some_and(|name| is_factor(&self.module[name]))
            || self
                .record(ty.id)
                .is_some_and(|it| it.fields.iter().any(|field| self.has_factors(field.ty, &field.annotations)))
    }

    pub(super) fn make_hull_entry(&mut self, entry: FunctionId) -> Result<()> {
        let patch_function = self.read_hull_attributes(entry)?;
        let moved = self.unlist_function(patch_function);
        let invocation = self.module.declare_built_in(BuiltIn::InvocationId, Storage::Input, TypeId::INT);
        let (mut inputs, mut plan) = (None, Plan::default());
        (plan.outputs.arrayed, plan.vertex) =
            (self.module.modes.output_vertices, Some(self.module.variable(invocation)));
        let (prologue, _) = self.plan_phase(entry, &mut plan, &mut inputs, None)?;

        let mut patch_plan = Plan::default();
        patch_plan.outputs.flags = Flags::PATCH;
        let (patch_prologue, reads_outputs) =
            self.plan_phase(patch_function, &mut patch_plan, &mut inputs, Some(&plan))?;
        self.module.modes.input_vertices = inputs.and_then(|it| it.side.arrayed);
        self.carry_out(patch_plan, patch_function, patch_prologue)?;
        self.module.items.extend(moved);
        self.carry_out(plan, entry, prologue)?;
        self.join_phases(entry, patch_function, invocation, reads_outputs);
        Ok(())
    }

    /// Connects the parameters of one of the two functions. That for the patch is given the plan for `control_points`.
    ///
    /// Returns what it must start with, and whether it reads the control points that are written.
    fn plan_phase(
        &mut self,
        function: FunctionId,
        plan: &mut Plan,
        inputs: &mut Option<Arrayed>,
        control_points: Option<&Plan>,
    ) -> Result<(Block, bool)> {
        let (mut plain, mut reads_outputs, mark) = (Vec::new(), false, self.mark());
        for parameter in self.callables[function.index()].parameters.clone() {
            if parameter.ty.is(Traits::INPUT_PATCH) {
                let patch = match inputs {
                    Some(patch) => patch,
                    None => inputs.insert(self.connect_array(&parameter, Storage::Input, Flags::empty())?),
                };
                self.read_array(function, &parameter, &patch.side, &patch.wire)?;
            } else if parameter.ty.is(Traits::OUTPUT_PATCH) {
                let written = control_points.and_then(|it| {
                    Some((&it.outputs, it.result.as_ref().or(it.copied_out.first().map(|(_, wire)| wire))?))
                });
                let Some((side, wire)) = written else {
                    bail!(self.module[parameter.variable].span, "there are no finished control points to read here");
                };
                reads_outputs |= self.uses(function)[parameter.variable.index()].all > 0;
                self.read_array(function, &parameter, side, wire)?;
            } else {
                plain.push(parameter);
            }
        }
        self.plan_parameters(plan, function, &plain)?;
        Ok((self.take(mark), reads_outputs))
    }

    /// Makes `entry` go on to call `patch_function` in the first invocation.
    fn join_phases(
        &mut self,
        entry: FunctionId,
        patch_function: FunctionId,
        invocation: VariableId,
        reads_outputs: bool,
    ) {
        let mark = self.mark();
        self.module.span = self.module[entry].span;
        let mut for_the_patch = Block::new();
        for id in self.statics_in_common(entry, patch_function) {
            let current = self.module.variable(id);
            let first = self.capture(current);
            for_the_patch.push(self.module.statement(StmtKind::assign(current, first)));
        }
        let body = std::mem::take(&mut self.module[entry].body);
        if Core::returns(&body) {
            let name = self.module.symbols.intern("controlPoint");
            let function = Function::new(name, FunctionKind::Generated, Vec::new(), TypeId::VOID, self.module.span);
            let function = self.module.functions.push(Function { body, ..function });
            self.module.summarize_effects(function);
            self.module.items.push(Item::Function(function));
            let call = self.module.call(function, &[]);
            self.emit(StmtKind::Evaluate(call));
        } else {
            self.put_back(body);
        }
        if reads_outputs {
            self.perform(Op::Barrier, &[], TypeId::VOID);
        }
        let (call, invocation, zero) =
            (self.module.call(patch_function, &[]), self.module.variable(invocation), self.module.int(0));
        for_the_patch.push(self.module.statement(StmtKind::Evaluate(call)));
        let is_first = self.module.binary(BinaryOp::Equal, invocation, zero);
        self.emit(StmtKind::branch(is_first, for_the_patch, Block::new()));
        self.module[entry].body = self.take(mark);
        self.module.summarize_effects(entry);
    }

    /// The statics that the first function may change and the second names. Each function must find them as they began.
    fn statics_in_common(&mut self, first: FunctionId, second: FunctionId) -> Vec<VariableId> {
        let [by_first, by_second] = [first, second].map(|function| {
            self.module.entry = Some(function);
            self.module.reached()
        });
        self.module.entry = None;
        let (module, mut written) = (&*self.module, Vec::new());
        for function in module.functions.ids().filter(|&id| by_first.function(id)) {
            for_each_statement(&module[function].body, &mut |statement| {
                let mut note = |place| written.extend(module.root_variable(place));
                if let StmtKind::Assign { target, .. } = statement.kind {
                    note(target);
                }
                module.for_each_root(&statement.kind, |root| module.for_each_written_argument(root, &mut note));
            });
        }
        written.retain(|&id| module[id].storage == Storage::Private && by_second.variable(id));
        written.sort_unstable();
        written.dedup();
        written
    }
}
