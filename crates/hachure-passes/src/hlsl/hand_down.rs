//! Passes parameters of the entry point on to the functions that use them: a stream or a patch can't be a static.

use hachure_ir::{ExprKind, FunctionId, Module, VariableId};
use hachure_source::Result;

/// Gives each function a parameter for each of the `parameters` of `entry` that it or its callees name.
pub(super) fn run(module: &mut Module, entry: FunctionId, parameters: &[VariableId]) -> Result<()> {
    if parameters.is_empty() || module.definitions().nth(1).is_none() {
        return Ok(());
    }
    let mut needs = vec![0u32; module.functions.len()];
    let mut callers = vec![Vec::new(); module.functions.len()];
    let mut pending: Vec<_> = module.definitions().filter(|&id| id != entry).collect();
    for &function in &pending {
        module.walk_block(&module[function].body, &mut |expr| match module[expr].kind {
            ExprKind::Variable(id) => {
                needs[function.index()] |= parameters.iter().position(|&it| it == id).map_or(0, |at| 1 << at);
            }
            ExprKind::Call(callee, _) => callers[callee.index()].push(function),
            _ => {}
        });
    }
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee.index()] {
            if needs[callee.index()] & !needs[caller.index()] != 0 {
                needs[caller.index()] |= needs[callee.index()];
                pending.push(caller);
            }
        }
    }
    if needs.iter().all(|&set| set == 0) {
        return Ok(());
    }

    let mut copies = vec![Vec::new(); module.functions.len()];
    for function in module.functions.ids() {
        for (_, &original) in parameters.iter().enumerate().filter(|(at, _)| needs[function.index()] & 1 << at != 0) {
            let copy = module.generate(module[original].name, module[original].ty, module[original].storage);
            module[function].parameters.push(copy);
            copies[function.index()].push((original, copy));
        }
    }
    module.map_expressions(|editor, expr| {
        let own = editor.function.map_or(&[][..], |function| &copies[function.index()]);
        let local = |id| own.iter().find(|&&(original, _)| original == id).map_or(id, |&(_, copy)| copy);
        Ok(match editor[expr].kind {
            ExprKind::Variable(id) if local(id) != id => editor.variable(local(id)),
            ExprKind::Call(callee, list) if needs[callee.index()] != 0 => {
                let mut arguments = editor.arguments(list);
                arguments.extend(copies[callee.index()].iter().map(|&(original, _)| editor.variable(local(original))));
                editor.call(callee, &arguments)
            }
            _ => expr,
        })
    })
}
