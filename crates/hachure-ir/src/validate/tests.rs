use hachure_source::{Span, Symbols};

use super::validate;
use crate::{BinaryOp, Effects, Function, FunctionKind, Item, Module, Stage, StmtKind, Storage, TypeId};

/// The fault in a module whose entry point has the statements that `build` returns.
fn fault(build: impl FnOnce(&mut Module) -> Vec<StmtKind>) -> String {
    let mut module = Module::new(Stage::Compute, Symbols::default(), 0);
    let name = module.symbols.intern("main");
    let entry = module.functions.push(Function::new(name, FunctionKind::Plain, vec![], TypeId::VOID, Span::NONE));
    module.entry = Some(entry);
    module[entry].body = build(&mut module).into_iter().map(|kind| module.statement(kind)).collect();
    module.items.push(Item::Function(entry));
    validate(&module).expect_err("the module is broken")
}

#[test]
fn a_local_ends_with_its_scope() {
    let fault = fault(|module| {
        let one = module.int(1);
        let local = module.temporary(one);
        let inner = StmtKind::Scope(vec![module.statement(StmtKind::Declare(local))]);
        vec![inner, StmtKind::assign(module.variable(local), one)]
    });
    assert_eq!(fault, "in `main`: `value`: the variable is not in scope");
}

#[test]
fn conversions_are_explicit() {
    let fault = fault(|module| {
        let (one, half) = (module.int(1), module.float(0.5));
        vec![StmtKind::Evaluate(module.binary(BinaryOp::Add, one, half))]
    });
    assert!(fault.contains("`(1 + 0.5)`") && fault.ends_with("(int, float)"), "{fault}");
}

#[test]
fn an_input_is_not_written_to() {
    let fault = fault(|module| {
        let name = module.symbols.intern("given");
        let input = module.generate(name, TypeId::INT, Storage::Input);
        module.items.push(Item::Variable(input));
        vec![StmtKind::assign(module.variable(input), module.int(1))]
    });
    assert!(fault.contains("`given` is written to"), "{fault}");
}

#[test]
fn effects_stand_alone() {
    let fault = fault(|module| {
        let name = module.symbols.intern("advance");
        let advance = module.functions.push(Function::new(name, FunctionKind::Plain, vec![], TypeId::BOOL, Span::NONE));
        module[advance].effects = Effects::GLOBALS;
        module.items.push(Item::Function(advance));
        vec![StmtKind::branch(module.call(advance, &[]), vec![], vec![])]
    });
    assert!(fault.contains("`advance()` has effects"), "{fault}");
}

#[test]
fn nothing_recurses() {
    let fault =
        fault(|module| module.entry.map(|main| StmtKind::Evaluate(module.call(main, &[]))).into_iter().collect());
    assert_eq!(fault, "`main` is recursive");
}
