//! Turns counters into atomics on storage blocks, where the target lacks them: OpenGL's `atomic_uint`s, and the hidden
//! counters of HLSL's structured buffers.

use std::collections::BTreeMap;

use hachure_ir::{
    BinaryOp, BindingClass, BufferForm, Editor, ExprId, ExprKind, Item, Member, Module, Op, Origin, Packing,
    Qualifiers, Rewrite, Stmt, StmtKind, Storage, StructKind, Target, Type, TypeId, UnaryOp, VariableId,
};
use hachure_source::Result;

use super::loose;
use crate::{
    Lowering,
    resources::{items, suffixed},
};

const HIDDEN: [Op; 4] = [Op::IncrementCounter, Op::DecrementCounter, Op::Append, Op::Consume];

/// The operations on an `atomic_uint` that take the operands of an atomic as they are.
const ATOMICS: [(Op, Op); 8] = [
    (Op::CounterAdd, Op::AtomicAdd),
    (Op::CounterMin, Op::AtomicMin),
    (Op::CounterMax, Op::AtomicMax),
    (Op::CounterAnd, Op::AtomicAnd),
    (Op::CounterOr, Op::AtomicOr),
    (Op::CounterXor, Op::AtomicXor),
    (Op::CounterExchange, Op::AtomicExchange),
    (Op::CounterCompareExchange, Op::AtomicCompareExchange),
];

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let hidden = !lowering.target.is_hlsl() && HIDDEN.iter().any(|&op| module.usage.has_intrinsic(op));
    let atomic = !matches!(lowering.target, Target::Glsl(_))
        && (module.usage.has_intrinsic(Op::MemoryBarrierAtomicCounter)
            || module.types.iter().any(|(_, ty)| ty == Type::AtomicCounter));
    if !hidden && !atomic {
        return Ok(());
    }
    if atomic {
        gather_atomic_counters(module);
    }
    let mut pass = Counters { hidden: BTreeMap::new(), is_discarded: false };
    module.rewrite(&mut pass)?;
    items::expand(module, |_, item, items| {
        items.push(item);
        if let Item::Variable(id) = item {
            items.extend(pass.hidden.get(&id).copied().map(Item::Variable));
        }
    });
    Ok(())
}

/// Makes one storage block of the counters of each binding, at their offsets.
fn gather_atomic_counters(module: &mut Module) {
    let mut buffers: BTreeMap<u32, Vec<VariableId>> = BTreeMap::new();
    for id in module.globals().filter(|&id| module.types.innermost_type(module[id].ty) == Type::AtomicCounter) {
        buffers.entry(module[id].qualifiers.binding.unwrap_or(0)).or_default().push(id);
    }
    for (binding, mut counters) in buffers {
        counters.sort_by_key(|&id| module[id].qualifiers.offset);
        for &id in &counters {
            module[id].ty = module.types.with_innermost(module.variables[id].ty, TypeId::UINT);
        }
        let block = loose::gather(module, &counters, &format!("Counters{binding}"), Packing::Std430, Storage::Buffer);
        module[block].qualifiers.binding = Some(binding);
        module[block].qualifiers.binding_class = BindingClass::OpenGl;
    }
}

struct Counters {
    /// The block that holds each structured buffer's counter.
    hidden: BTreeMap<VariableId, VariableId>,
    /// Whether the present statement drops the value of its call.
    is_discarded: bool,
}

impl Counters {
    /// The place of a structured buffer's counter.
    fn hidden_counter(&mut self, module: &mut Module, buffer: ExprId) -> ExprId {
        let Some((buffer, indices)) = items::subscripts(module, buffer) else { return buffer };
        let counter = *self.hidden.entry(buffer).or_insert_with(|| {
            let (name, span) = (suffixed(module, module[buffer].name, "counter"), module[buffer].span);
            let members = vec![Member::new(module.symbols.intern("count"), TypeId::UINT, span)];
            let block_name = suffixed(module, name, "block");
            let (block, ty) =
                module.add_struct(block_name, StructKind::Buffer(Packing::Std430, BufferForm::Members), members);
            let ty = module.types.with_innermost(module.variables[buffer].ty, ty);
            let counter = module.generate(name, ty, Storage::Buffer);
            module[block].source_name = name;
            module[counter].qualifiers =
                Qualifiers { set: module[buffer].qualifiers.set, ..module[counter].qualifiers };
            (module[counter].origin, module[counter].span) = (Some(Origin::CounterOf(buffer)), span);
            counter
        });
        let block = items::subscripted(module, counter, &indices);
        module.member(block, 0)
    }
}

fn add(module: &mut Module, counter: ExprId, amount: u32) -> ExprId {
    let amount = module.uint(amount);
    module.intrinsic_of(Op::AtomicAdd, &[counter, amount], TypeId::UINT)
}

/// Takes 1 from a counter, and yields the new count.
fn decrement(editor: &mut Editor<'_>, counter: ExprId) -> ExprId {
    let before = add(editor, counter, u32::MAX);
    let (before, one) = (editor.capture(before), editor.uint(1));
    editor.binary(BinaryOp::Subtract, before, one)
}

fn element(module: &mut Module, buffer: ExprId, index: ExprId) -> ExprId {
    let elements = module.member(buffer, 0);
    module.index(elements, index)
}

impl Rewrite for Counters {
    fn enter_statement(&mut self, _: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        self.is_discarded = matches!(statement.kind, StmtKind::Evaluate(_));
        Ok(Some(statement))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ExprKind::Intrinsic(op, list) = editor[expr].kind else { return Ok(loose::as_member(editor, expr)) };
        let arguments = editor.arguments(list);
        let counter = match arguments.first() {
            Some(&buffer) if HIDDEN.contains(&op) => self.hidden_counter(editor, buffer),
            Some(&counter) => counter,
            None if op == Op::MemoryBarrierAtomicCounter => return Ok(editor.intrinsic(Op::MemoryBarrierBuffer, &[])),
            None => return Ok(expr),
        };
        Ok(match op {
            Op::CounterRead => counter,
            Op::CounterIncrement | Op::IncrementCounter => add(editor, counter, 1),
            Op::CounterDecrement | Op::DecrementCounter | Op::Consume if self.is_discarded => {
                add(editor, counter, u32::MAX)
            }
            Op::CounterDecrement | Op::DecrementCounter => decrement(editor, counter),
            Op::CounterSubtract => {
                let amount = editor.unary(UnaryOp::Negate, arguments[1]);
                editor.intrinsic_of(Op::AtomicAdd, &[counter, amount], TypeId::UINT)
            }
            Op::Consume => {
                let index = decrement(editor, counter);
                element(editor, arguments[0], index)
            }
            Op::Append => {
                let index = add(editor, counter, 1);
                let index = editor.capture(index);
                let place = element(editor, arguments[0], index);
                editor.emit(StmtKind::assign(place, arguments[1]));
                place
            }
            _ => match ATOMICS.iter().find(|(own, _)| *own == op) {
                Some(&(_, atomic)) => editor.intrinsic_of(atomic, &arguments, TypeId::UINT),
                None => expr,
            },
        })
    }

    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        if !matches!(statement.kind, StmtKind::Evaluate(value) if !editor[value].has_effects()) {
            editor.push(statement);
        }
        Ok(())
    }
}
