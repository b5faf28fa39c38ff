//! A tessellation control shader as a hull shader.
//!
//! Every invocation of a control shader may write the patch's values, and after a barrier read what the others wrote.
//! A hull shader has one function for a control point, and another for the patch. So the source's entry point becomes a
//! function that does one invocation's work up to the next barrier, and both call it: the patch's function for every
//! invocation in turn, and the control point's for its own alone, where that is enough.

use hachure_ir::{
    Arm, BinaryOp, Block, BuiltIn, Direction, Effects, ExprId, ExprKind, Exprs, Flags, Function, FunctionId,
    FunctionKind, Hint, Item, Module, Op, Scalar, Stmt, StmtKind, Storage, Target, TypeId, VariableId,
    for_each_statement, intrinsic::Traits, last_statement,
};
use hachure_source::Result;

use super::Model;
use crate::statements::{Counter, assignment};

/// How the work was divided.
pub(super) struct Phases {
    /// The parameter that picks a phase, and how many there are, if there are several.
    selector: Option<(VariableId, u32)>,
    /// Whether the first phase leaves each control point finished.
    is_first_enough: bool,
}

fn is_barrier(module: &Module, statement: &Stmt) -> bool {
    let StmtKind::Evaluate(call) = statement.kind else { return false };
    matches!(module[call].kind, ExprKind::Intrinsic(Op::Barrier, _))
}

/// Calls `visit` with each variable that `block` writes to, or with none for memory that has no name.
fn for_each_written(module: &Module, block: &[Stmt], visit: &mut impl FnMut(Option<VariableId>, &Stmt)) {
    for_each_statement(block, &mut |statement| {
        if let StmtKind::Assign { target, .. } = statement.kind {
            visit(module.root_variable(target), statement);
        }
        module.for_each_root(&statement.kind, |root| match module[root].kind {
            ExprKind::Texture(op, ..) if op.has_effects() => visit(None, statement),
            ExprKind::Intrinsic(op, _)
                if op.is(Traits::ATOMIC) || (Op::IncrementCounter..=Op::Consume).contains(&op) =>
            {
                visit(None, statement);
            }
            _ => module.for_each_written_argument(root, |place| visit(module.root_variable(place), statement)),
        });
    });
}

/// Whether `block` writes to a control point, itself or by calling one of the `writers`.
fn writes_vertices(module: &Module, block: &[Stmt], writers: &[bool]) -> bool {
    let mut found = false;
    for_each_written(module, block, &mut |root, _| found |= root.is_some_and(|id| module[id].is(Flags::ARRAYED)));
    module.walk_block(block, &mut |expr| {
        found |= matches!(module[expr].kind, ExprKind::Call(id, _) if writers[id.index()])
    });
    found
}

/// Makes the entry point fit to be called several times over, and one phase at a time.
pub(super) fn split_phases(module: &mut Module, model: Model) -> Result<Phases> {
    let Some(entry) = module.entry else { return Ok(Phases { selector: None, is_first_enough: true }) };
    let mut stored = None;
    // A function that is called before its definition is taken to write them.
    let mut writers = vec![true; module.functions.len()];
    for function in module.definitions() {
        for_each_written(module, &module[function].body, &mut |root, statement| {
            if root.is_none_or(|id| module[id].storage == Storage::Buffer) {
                stored = Some(statement.span);
            }
        });
        writers[function.index()] = writes_vertices(module, &module[function].body, &writers);
    }
    if let Some(span) = stored {
        return Err(model.lacks(
            span,
            "a tessellation control shader that writes to buffers or images",
            Target::Vulkan,
        ));
    }
    let invocation = module.declare_built_in(BuiltIn::InvocationId, Storage::Input, TypeId::INT);

    let mut starts = Block::new();
    let privates: Vec<_> = module.globals().filter(|&id| module[id].storage == Storage::Private).collect();
    for &id in &privates {
        if let Some(value) = module[id].initializer.take() {
            let target = module.variable(id);
            starts.push(module.statement(StmtKind::assign(target, value)));
        }
    }
    module.prepend_to_entry(starts);
    let mut phases = vec![Block::new()];
    for statement in std::mem::take(&mut module[entry].body) {
        match phases.last_mut() {
            Some(phase) if !is_barrier(module, &statement) => phase.push(statement),
            _ => phases.push(Block::new()),
        }
    }
    phases.retain(|phase| last_statement(phase).is_some());
    if phases.len() < 2 {
        module[entry].body = phases.pop().unwrap_or_default();
        return Ok(Phases { selector: None, is_first_enough: true });
    }

    let is_first_enough = !phases[1..].iter().any(|phase| writes_vertices(module, phase, &writers));
    let mut kept = keep_across_barriers(module, entry, &mut phases);
    privates.iter().for_each(|id| kept[id.index()] = true);

    let name = module.symbols.intern("phase");
    let selector = module.generate(name, TypeId::UINT, Storage::Parameter(Direction::In));
    module[entry].parameters.push(selector);
    let count = phases.len() as u32;
    let arms = phases.into_iter().zip(0..).map(|(body, number)| {
        let (phase, number) = (module.variable(selector), module.uint(number));
        Arm { condition: module.binary(BinaryOp::Equal, phase, number), body }
    });
    let choice = StmtKind::If { arms: arms.collect(), otherwise: Block::new(), hint: None };
    module[entry].body = vec![module.statement(choice)];

    let invocations = module.modes.output_vertices.unwrap_or(1);
    for id in module.variables.ids().filter(|id| kept.get(id.index()) == Some(&true)) {
        module[id].ty = module.types.array(module[id].ty, invocations);
        module[id].written_length = None;
    }
    module.map_expressions(|editor, expr| match editor[expr].kind {
        ExprKind::Variable(id) if kept.get(id.index()) == Some(&true) => {
            let invocation = editor.variable(invocation);
            Ok(editor.index(expr, invocation))
        }
        _ => Ok(expr),
    })?;
    Ok(Phases { selector: Some((selector, count)), is_first_enough })
}

/// Makes globals of the locals that a later phase uses. Returns, by variable, those that need to be arrays.
fn keep_across_barriers(module: &mut Module, entry: FunctionId, phases: &mut [Block]) -> Vec<bool> {
    let mut used_later = vec![false; module.variables.len()];
    let mut kept = used_later.clone();
    let mut hoisted = Vec::new();
    for phase in phases.iter_mut().rev() {
        for statement in std::mem::take(phase) {
            match statement.kind {
                StmtKind::Declare(id) if module[id].storage == Storage::Constant => hoisted.push(id),
                StmtKind::Declare(id) if used_later[id.index()] => {
                    hoisted.push(id);
                    kept[id.index()] = true;
                    (module[id].storage, module[id].qualifiers.flags) = (Storage::Private, Flags::empty());
                    if let Some(value) = module[id].initializer.take() {
                        phase.extend(assignment(module, id, value));
                    }
                }
                _ => phase.push(statement),
            }
        }
        module.walk_block(phase, &mut |expr| {
            if let ExprKind::Variable(id) = module[expr].kind
                && let Some(used) = used_later.get_mut(id.index())
            {
                *used = true;
            }
        });
    }
    hoisted.sort_unstable();
    hoisted.iter().for_each(|&id| module[id].qualifiers.flags |= Flags::GENERATED);
    let position = module.items.iter().position(|&item| item == Item::Function(entry)).unwrap_or(0);
    module.items.splice(position..position, hoisted.into_iter().map(Item::Variable));
    kept
}

/// Adds the two functions that call `work`, once it has its parameters, and makes one of them the entry point.
pub(super) fn add_drivers(module: &mut Module, work: FunctionId, phases: &Phases) {
    let patch_name = module.symbols.intern("patchConstants");
    let work_name = module.symbols.intern("invoke");
    let entry_name = std::mem::replace(&mut module[work].name, work_name);
    module[work].kind = FunctionKind::Generated;
    module[work].effects = Effects::all();
    let patch = driver(
        module,
        work,
        phases,
        Function::new(patch_name, FunctionKind::Generated, vec![], TypeId::VOID, module.span),
    );
    let entry =
        driver(module, work, phases, Function::new(entry_name, FunctionKind::Plain, vec![], TypeId::VOID, module.span));
    for at in 0..module[work].parameters.len() {
        let parameter = module[work].parameters[at];
        module[parameter].qualifiers.semantic = None;
    }
    module.items.extend([Item::Function(patch), Item::Function(entry)]);
    (module.modes.patch_function, module.entry) = (Some(patch), Some(entry));
}

fn driver(module: &mut Module, work: FunctionId, phases: &Phases, mut function: Function) -> FunctionId {
    let is_entry = function.kind == FunctionKind::Plain;
    let runs_all = !is_entry || !phases.is_first_enough;
    let (mut arguments, mut counters) = (Exprs::new(), Vec::new());
    let (mut own_invocation, mut result) = (None, None);
    for original in module[work].parameters.clone() {
        let copy = module.variables.push(module[original].clone());
        let mut argument = module.variable(copy);
        let mut count_to = |module: &mut Module, name: &str, count: u32| {
            let mut counter = Counter::named(module, name, Scalar::U32);
            counter.hint = Some(Hint::Unroll(None));
            counters.push((counter, count));
            counter.index
        };
        match phases.selector {
            Some((selector, count)) if selector == original => {
                argument = if runs_all { count_to(module, "phase", count) } else { module.uint(0) };
            }
            _ if module[copy].is_copied_out() => {
                module[copy].storage = Storage::Local;
                module[copy].initializer = Some(module.zero(module[copy].ty));
                function.body.push(module.statement(StmtKind::Declare(copy)));
                if module.types.as_array(module[copy].ty).is_some() == is_entry {
                    result = Some(argument);
                }
            }
            _ if module[copy].qualifiers.built_in == Some(BuiltIn::InvocationId) => {
                own_invocation = Some(argument).filter(|_| is_entry);
                function.parameters.extend(is_entry.then_some(copy));
                if runs_all {
                    argument = count_to(module, "invocation", module.modes.output_vertices.unwrap_or(1));
                }
            }
            _ => function.parameters.push(copy),
        }
        arguments.push(argument);
    }
    let call = module.call(work, &arguments);
    let call = module.statement(StmtKind::Evaluate(call));
    function.body.push(
        counters.into_iter().rev().fold(call, |body, (counter, count)| counter.repeat(module, count, vec![body])),
    );
    let result: Option<ExprId> = result.map(|all| own_invocation.map_or(all, |own| module.index(all, own)));
    function.result = result.map_or(TypeId::VOID, |result| module.ty(result));
    function.body.push(module.statement(StmtKind::Return(result)));
    module.functions.push(function)
}
