//! Overloads that HLSL can't tell apart. It compares arguments by their components, so to it a `float4`, a `float2x2`,
//! a `float[4]` and a struct of four floats are much the same.

use hachure_ir::{FunctionId, Module, Scalar, Type, TypeId};
use hachure_source::{Result, Symbol};
use smallvec::SmallVec;

use crate::Lowering;

/// A type as overload resolution sees it: its first scalar, and how many components it has.
type Flat = (Option<Scalar>, u32);

fn flatten(module: &Module, ty: TypeId) -> Flat {
    match module.types.get(ty) {
        Type::Numeric(scalar, _) => (Some(scalar), ty.components().into()),
        Type::Array(element, size) => {
            let (scalar, count) = flatten(module, element);
            (scalar, count.saturating_mul(size.count().unwrap_or(1)))
        }
        Type::Struct(id) => module[id].members.iter().fold((None, 0), |(first, total), member| {
            let (scalar, count) = flatten(module, member.ty);
            (first.or(scalar), total.saturating_add(count))
        }),
        _ => (None, 1),
    }
}

/// Gives each such overload but the first a name of its own.
pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let module = &mut *lowering.module;
    let mut names: SmallVec<[(Symbol, FunctionId); 16]> =
        module.definitions().map(|id| (module[id].name, id)).collect();
    names.sort_unstable();
    for overloads in names.chunk_by(|left, right| left.0 == right.0).filter(|overloads| overloads.len() > 1) {
        let signature = |id: FunctionId| -> Vec<_> {
            module[id].parameters.iter().map(|&it| flatten(module, module[it].ty)).collect()
        };
        let mut signatures: Vec<_> = overloads.iter().map(|&(_, id)| (signature(id), id)).collect();
        signatures.sort_unstable();
        let mut number = 1;
        for pair in signatures.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (old, id) = (overloads[0].0, pair[1].1);
            let name = loop {
                number += 1;
                let name = format!("{}_{number}", module[old].trim_end_matches('_'));
                if module.symbols.get(&name).is_none() {
                    break name;
                }
            };
            module[id].name = module.symbols.intern(&name);
        }
    }
    Ok(())
}
