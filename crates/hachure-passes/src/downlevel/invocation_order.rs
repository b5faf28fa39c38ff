//! What only HLSL says about how invocations are scheduled: rasterizer-ordered resources, and the size of a wave.

use hachure_ir::{Flags, FunctionKind, Item, Op, Stage, StmtKind, Switch};
use hachure_source::{Diagnostic, Result};

use crate::Lowering;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let Some(entry) = module.entry.filter(|_| !lowering.target.is_hlsl()) else { return Ok(()) };
    if let Some(size) = module.modes.subgroup_size.take() {
        let message = format!("`{}` can't state the size of a subgroup", lowering.target);
        let note = format!("have the host require a size of {size} when it makes the pipeline");
        lowering.warnings.push(*Diagnostic::warning(module[entry].span, message).with_note(note));
    }
    let ordered: Vec<_> = module.globals().filter(|&id| module[id].is(Flags::RASTER_ORDERED)).collect();
    if ordered.is_empty() || module.stage != Stage::Fragment {
        return Ok(());
    }
    let reached = module.reached();
    let Some(&used) = ordered.iter().find(|&&id| reached.variable(id)) else { return Ok(()) };
    for id in ordered {
        module[id].qualifiers.flags.toggle(Flags::RASTER_ORDERED);
        module[id].qualifiers.flags.insert(Flags::COHERENT);
    }

    // The whole shader becomes one critical section. It moves to a function, so that a `return` can't skip the end.
    let mut inner = module[entry].clone();
    (inner.name, inner.kind) = (module.symbols.intern("inRasterOrder"), FunctionKind::Generated);
    let inner = module.functions.push(inner);
    module
        .items
        .iter_mut()
        .filter(|item| **item == Item::Function(entry))
        .for_each(|item| *item = Item::Function(inner));
    module.items.push(Item::Function(entry));
    module.span = module[used].span;
    let calls =
        [module.intrinsic(Op::BeginInterlock, &[]), module.call(inner, &[]), module.intrinsic(Op::EndInterlock, &[])];
    module[entry].body = calls.map(|call| module.statement(StmtKind::Evaluate(call))).into();
    module.modes.switches.push(Switch::PixelInterlockOrdered);
    Ok(())
}
