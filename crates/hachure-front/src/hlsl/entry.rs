//! Turning the user's function into an entry point that takes and returns nothing.

use hachure_ir::{
    Block, Direction, Editor, Effects, ExprId, ExprKind, Flags, FunctionId, Item, Op, Rewrite, Stage, StmtKind,
    Storage, Switch, TypeId, VariableId, Writes, always_jumps, for_each_statement,
};
use hachure_source::{Diagnostic, Result, bail};

use super::{
    Parser,
    attributes::AttributeKind,
    declarations::Declarator,
    functions::{Body, Parameter},
    names::{Binding, Overload},
    semantics::Side,
    wires::{Wire, WireKind},
    words::Modifiers,
};

/// What becomes of the parameters and result of a function that a stage starts in.
pub struct Plan {
    pub inputs: Side,
    pub outputs: Side,
    /// What stands for a variable wherever it is named.
    pub replacements: Vec<(VariableId, ExprId)>,
    /// The locals that are copied to outputs at each return.
    pub copied_out: Vec<(VariableId, Wire)>,
    /// Where the function's value goes.
    pub result: Option<Wire>,
    /// The element of the outputs that is written, if they are arrays.
    pub vertex: Option<ExprId>,
    /// How the function uses each variable, once that has been asked.
    uses: Option<Vec<Uses>>,
}

impl Default for Plan {
    fn default() -> Self {
        let (inputs, outputs) = (Side::new(Storage::Input), Side::new(Storage::Output));
        let (replacements, copied_out, result, vertex, uses) = Default::default();
        Self { inputs, outputs, replacements, copied_out, result, vertex, uses }
    }
}

/// How a body uses one variable.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub all: u32,
    /// Those that only pick a member, or return it.
    pub by_member: u32,
}

impl Uses {
    fn is_by_member(self) -> bool {
        self.all == self.by_member
    }
}

impl Parser<'_> {
    pub(super) fn make_entry_point(&mut self) -> Result<()> {
        let id = self.defined_function(self.options.entry)?;
        self.entry_attributes(id)?;
        // It moves to the end, so that its inputs and outputs can be listed before it.
        let moved = self.unlist_function(id);
        if matches!(self.module.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
            self.make_plain_entry(id)?;
        } else {
            self.make_stage_entry(id)?;
        }
        self.module.items.extend(moved);
        self.module.entry = Some(id);
        self.add_clip_planes(id)
    }

    /// Takes a function's definition out of the items, with its heading.
    pub(super) fn unlist_function(&mut self, id: FunctionId) -> Vec<Item> {
        let position = self.module.items.iter().rposition(|&item| item == Item::Function(id));
        let start = position.map(|at| at - usize::from(!self.callables[id.index()].heading.is_empty()));
        start.zip(position).map(|(start, end)| self.module.items.drain(start..=end).collect()).unwrap_or_default()
    }

    /// The one function of this name, perhaps qualified, that has a body.
    pub(super) fn defined_function(&mut self, name: &str) -> Result<FunctionId> {
        let mut binding = None;
        for (at, part) in name.split("::").enumerate() {
            let space = binding.and_then(|outer| self.space_of(outer));
            let part = self.module.symbols.get(part).filter(|_| at == 0 || space.is_some());
            binding = part.and_then(|part| self.look_up_in(space, part));
        }
        let overloads = binding
            .and_then(|binding| if let Binding::Functions(overloads) = binding { Some(overloads) } else { None });
        let mut defined =
            overloads.into_iter().flat_map(|it| self.names.overloads(it)).filter_map(|overload| match overload {
                Overload::Function(id) if self.callables[id.index()].body == Body::Done => Some(id),
                _ => None,
            });
        match (defined.next(), defined.next()) {
            (Some(only), None) => Ok(only),
            (Some(last), Some(_)) => bail!(self.module[last].span, "the entry point `{name}` is overloaded"),
            (None, _) => {
                let error = Diagnostic::error(self.sources.main_start(), format!("there is no function `{name}`"));
                let functions = self.module.definitions().map(|id| &self.module[self.module[id].name]);
                Err(error.with_suggestion(name, functions).with_note("`--entry` names the entry point"))
            }
        }
    }

    fn entry_attributes(&mut self, id: FunctionId) -> Result<()> {
        /// Direct3D's limits on the size of a workgroup.
        const MOST_THREADS: u64 = 1024;
        let stage = self.module.stage;
        for attribute in self.callables[id.index()].attributes.clone() {
            let arguments = &attribute.arguments;
            match attribute.kind {
                AttributeKind::NumThreads if hachure_ir::Stages::WORKGROUP.has(stage) => {
                    let size = [self.count(arguments[0])?, self.count(arguments[1])?, self.count(arguments[2])?];
                    if !(1..=MOST_THREADS)
                        .contains(&size.iter().fold(1, |total: u64, &side| total.saturating_mul(side.into())))
                    {
                        bail!(attribute.span, "a group has 1 to {MOST_THREADS} threads");
                    }
                    self.module.modes.workgroup_size = Some(size);
                }
                AttributeKind::WaveSize => self.core.module.modes.subgroup_size = Some(self.count(arguments[0])?),
                AttributeKind::RootSignature => self.core.module.modes.root_signature = Some(self.text(arguments[0])?),
                AttributeKind::EarlyDepthStencil if stage == Stage::Fragment => {
                    self.module.modes.switches.push(Switch::EarlyFragmentTests)
                }
                AttributeKind::PostDepthCoverage if stage == Stage::Fragment => {
                    self.module.modes.switches.push(Switch::PostDepthCoverage)
                }
                _ => {}
            }
        }
        if hachure_ir::Stages::WORKGROUP.has(stage) && self.module.modes.workgroup_size.is_none() {
            bail!(self.module[id].span, "a {} shader needs `[numthreads]`", stage.description());
        }
        Ok(())
    }

    pub(super) fn make_plain_entry(&mut self, id: FunctionId) -> Result<()> {
        let parameters = self.callables[id.index()].parameters.clone();
        let (mut plan, mark) = (Plan::default(), self.mark());
        self.plan_parameters(&mut plan, id, &parameters)?;
        let prologue = self.take(mark);
        self.carry_out(plan, id, prologue)
    }

    /// Connects the result of `function` and those of its `parameters` that are plain inputs, outputs or uniforms.
    /// Emits the declarations of those that become locals.
    pub(super) fn plan_parameters(
        &mut self,
        plan: &mut Plan,
        function: FunctionId,
        parameters: &[Parameter],
    ) -> Result<()> {
        let is_uniform = |parser: &Self, it: &Parameter| {
            it.notes.modifiers.contains(Modifiers::UNIFORM) || parser.module.is_opaque(it.ty.id)
        };
        let mut wires = vec![(None, None); parameters.len()];
        for (parameter, wires) in parameters.iter().zip(&mut wires) {
            if parameter.direction != Direction::Out && !is_uniform(self, parameter) {
                wires.0 = Some(self.connect_parameter(&mut plan.inputs, parameter)?);
            }
        }
        let callable = &self.callables[function.index()];
        if callable.result.id != TypeId::VOID {
            let (ty, notes, span) = (callable.result, callable.result_notes, self.module[function].span);
            let name = self.core.module.symbols.intern(if self.core.module.stage == Stage::Fragment {
                "fragColor"
            } else {
                "result"
            });
            plan.result = Some(self.connect(&mut plan.outputs, name, ty, notes, span)?);
        }
        for (parameter, wires) in parameters.iter().zip(&mut wires) {
            if parameter.direction != Direction::In && !is_uniform(self, parameter) {
                wires.1 = Some(self.connect_parameter(&mut plan.outputs, parameter)?);
            }
        }
        let writes = if parameters.is_empty() {
            Writes::default()
        } else {
            Writes::of(self.module, &self.module[function].body)
        };
        for (parameter, (input, output)) in parameters.iter().zip(wires) {
            let Parameter { variable, ty, notes, default, .. } = *parameter;
            let (name, span) = (self.module[variable].name, self.module[variable].span);
            self.module.span = span;
            let value = match &input {
                Some(wire) => Some(self.read_wire(&plan.inputs, wire, None)?),
                None if output.is_some() => None,
                None => Some(self.uniform_parameter(Declarator { name, span, ty, length: None, notes }, default)?),
            };
            let mut uses = |parser: &Self| plan.uses.get_or_insert_with(|| parser.uses(function))[variable.index()];
            // Writing through a resource leaves the resource itself as it is.
            let is_resource =
                self.module.is_opaque(ty.id) && self.user_struct(self.module.types.innermost(ty.id)).is_none();
            let stand_in = match (value, &output) {
                (Some(value), None) if !writes.locals.contains(&variable) || is_resource => {
                    let is_named = self.module.is_simple(value)
                        && self
                            .module
                            .root_variable(value)
                            .is_some_and(|id| self.module[id].qualifiers.built_in.is_none());
                    // Only an input itself can be interpolated anew, and not a copy of it.
                    let interpolations = [Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset];
                    let may_interpolate = self.stages.reads_vertices
                        || interpolations.into_iter().any(|op| self.module.usage.has_intrinsic(op));
                    Some(value).filter(|_| is_named || may_interpolate || uses(self).is_by_member())
                }
                (None, Some(wire)) if plan.vertex.is_none() => {
                    let uses = uses(self);
                    self.output_places(wire, uses)
                }
                _ => None,
            };
            match stand_in {
                Some(stand_in) => plan.replacements.push((variable, stand_in)),
                None => {
                    (self.module[variable].storage, self.module[variable].initializer) = (Storage::Local, value);
                    self.emit(StmtKind::Declare(variable));
                    plan.copied_out.extend(output.map(|wire| (variable, wire)));
                }
            }
        }
        Ok(())
    }

    pub(super) fn connect_parameter(&mut self, side: &mut Side, parameter: &Parameter) -> Result<Wire> {
        let (name, span) = (self.module[parameter.variable].name, self.module[parameter.variable].span);
        self.connect(side, name, parameter.ty, parameter.notes, span)
    }

    /// How `function` uses each variable, by its handle.
    pub(super) fn uses(&self, function: FunctionId) -> Vec<Uses> {
        let (module, mut uses) = (&*self.module, vec![Uses::default(); self.module.variables.len()]);
        module.walk_block(&module[function].body, &mut |expr| match module[expr].kind {
            ExprKind::Variable(id) => uses[id.index()].all += 1,
            ExprKind::Member(base, _) => {
                if let ExprKind::Variable(id) = module[base].kind {
                    uses[id.index()].by_member += 1;
                }
            }
            _ => {}
        });
        uses
    }

    /// The outputs themselves, if they can stand for a variable that is used as `uses` says.
    fn output_places(&mut self, wire: &Wire, uses: Uses) -> Option<ExprId> {
        let mut place = |wire: &Wire| match wire.kind {
            WireKind::Whole(id) if self.module[id].ty == wire.ty.id => Some(self.module.variable(id)),
            _ => None,
        };
        match &wire.kind {
            WireKind::Parts(parts) if uses.is_by_member() && !parts.is_empty() => {
                let places: hachure_ir::Exprs = parts.iter().map(place).collect::<Option<_>>()?;
                Some(self.module.construct(wire.ty.id, &places))
            }
            _ => place(wire),
        }
    }

    /// Where a function fills in a local struct and returns it, the outputs can be filled in instead.
    fn fill_outputs_directly(&mut self, plan: &mut Plan, function: FunctionId) {
        let (body, mut returned) = (&self.module[function].body, Vec::new());
        for_each_statement(body, &mut |statement| {
            if let StmtKind::Return(Some(value)) = statement.kind {
                returned.push(self.module[value].kind);
            }
        });
        let (Some(&ExprKind::Variable(local)), Some(wire @ Wire { kind: WireKind::Parts(_), .. })) =
            (returned.first(), &plan.result)
        else {
            return;
        };
        let declaration = body.iter().position(|it| matches!(it.kind, StmtKind::Declare(id) if id == local));
        let Some(declaration) =
            declaration.filter(|_| returned.iter().all(|&it| it == returned[0]) && plan.vertex.is_none())
        else {
            return;
        };
        let unset = match self.module[local].initializer.map(|value| self.module[value].kind) {
            None => Vec::new(),
            Some(ExprKind::Zero) => self.members_read_unset(local, &body[declaration + 1..]),
            Some(_) => return,
        };
        let mut uses = plan.uses.get_or_insert_with(|| self.uses(function))[local.index()];
        uses.by_member += returned.len() as u32;
        let Some(places) = self.output_places(wire, uses).filter(|_| !self.module[local].is(Flags::PRECISE)) else {
            return;
        };
        self.module.span = self.module[local].span;
        let zero = |member: u32| {
            let place = self.module.member(places, member);
            let zero = self.core.module.zero(self.core.module.ty(place));
            self.module.statement(StmtKind::assign(place, zero))
        };
        let zeroing: Block = unset.into_iter().map(zero).collect();
        self.module[function].body.splice(declaration..=declaration, zeroing);
        plan.replacements.push((local, places));
        plan.result = None;
    }

    /// The members of `local` that `statements` may read, or return, before they have assigned all of it.
    fn members_read_unset(&self, local: VariableId, statements: &[hachure_ir::Stmt]) -> Vec<u32> {
        let member_of = |expr: ExprId| match self.module[expr].kind {
            ExprKind::Member(base, at) if matches!(self.module[base].kind, ExprKind::Variable(id) if id == local) => {
                Some(at as usize)
            }
            _ => None,
        };
        // For each member, whether it was first assigned or first read.
        let mut is_set = vec![None; self.module.members(self.module[local].ty).len()];
        for statement in statements.iter().map(std::slice::from_ref).take_while(|it| !crate::shared::Core::returns(it))
        {
            if is_set.iter().all(Option::is_some) {
                break;
            }
            let mut note_read =
                |expr| member_of(expr).into_iter().for_each(|at| is_set[at] = is_set[at].or(Some(false)));
            match statement[0].kind {
                StmtKind::Assign { target, value, .. } if member_of(target).is_some() => {
                    self.module.walk(value, &mut note_read);
                    member_of(target).into_iter().for_each(|at| is_set[at] = is_set[at].or(Some(true)));
                }
                _ => self.module.walk_block(statement, &mut note_read),
            }
        }
        (0..is_set.len() as u32).filter(|&at| is_set[at as usize] != Some(true)).collect()
    }

    /// Makes `function` take and return nothing, as `plan` says, and start with `prologue`.
    pub(super) fn carry_out(&mut self, mut plan: Plan, function: FunctionId, prologue: Block) -> Result<()> {
        self.fill_outputs_directly(&mut plan, function);
        let mut body = std::mem::take(&mut self.module[function].body);
        if !always_jumps(&body) {
            body.push(self.module.statement(StmtKind::Return(None)));
        }
        self.write_outputs_on_return(&plan, &mut body)?;
        if let Some(last) = body.iter().rposition(|it| !matches!(it.kind, StmtKind::Comments(_)))
            && matches!(body[last].kind, StmtKind::Return(_))
        {
            body.remove(last);
        }
        body.splice(0..0, prologue);
        let entry = &mut self.module[function];
        (entry.body, entry.result, entry.result_qualifiers) = (body, TypeId::VOID, Default::default());
        entry.parameters.clear();
        if !plan.replacements.is_empty() {
            let has_numbers = plan.replacements.iter().any(|&(id, _)| self.module[id].ty.is_numeric());
            self.rewrite_function(function, &mut Replace { replacements: &plan.replacements, has_numbers })?;
        }
        self.module[function].effects = Effects::GLOBALS;
        Ok(())
    }

    fn write_outputs_on_return(&mut self, plan: &Plan, block: &mut Block) -> Result<()> {
        for at in (0..block.len()).rev() {
            let mut result = Ok(());
            block[at].kind.for_each_block_mut(|inner| {
                result = std::mem::replace(&mut result, Ok(())).and_then(|()| self.write_outputs_on_return(plan, inner))
            });
            result?;
            let StmtKind::Return(value) = block[at].kind else { continue };
            let mark = self.mark();
            (self.module.span, block[at].kind) = (block[at].span, StmtKind::Return(None));
            if let Some((wire, value)) = plan.result.as_ref().zip(value) {
                self.write_wire(&plan.outputs, wire, value, plan.vertex)?;
            }
            for (variable, wire) in &plan.copied_out {
                let value = self.module.variable(*variable);
                self.write_wire(&plan.outputs, wire, value, plan.vertex)?;
            }
            block.splice(at..at, self.take(mark));
        }
        Ok(())
    }
}

/// Puts expressions in the place of variables, and picks the members of those that are constructors.
struct Replace<'a> {
    replacements: &'a [(VariableId, ExprId)],
    /// Whether any of the variables is a scalar, vector or matrix.
    has_numbers: bool,
}

impl Rewrite for Replace<'_> {
    fn sees_plain_arithmetic(&self) -> bool {
        self.has_numbers
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        Ok(match editor[expr].kind {
            ExprKind::Variable(id) => self.replacements.iter().find(|it| it.0 == id).map_or(expr, |it| it.1),
            ExprKind::Member(base, at) if matches!(editor[base].kind, ExprKind::Construct(_)) => {
                editor.member(base, at)
            }
            // The `xy` of a pixel's position needs no `w`, nor that the rest.
            ExprKind::Swizzle(base, swizzle) => match editor[base].kind {
                ExprKind::Construct(_) if swizzle.components().len() == 1 => {
                    editor.components(base, swizzle.components()[0], 1)
                }
                ExprKind::Construct(parts)
                    if swizzle.components().iter().all(|&at| at < editor.ty(editor[parts][0]).rows()) =>
                {
                    let first = editor[parts][0];
                    editor.swizzle(first, swizzle)
                }
                _ => expr,
            },
            _ => expr,
        })
    }
}
