use hachure_source::{Symbol, Symbols};

use crate::{BinaryOp, ExprId, Module, Stage, Storage};

/// The last of `length` named constants, the first of which is 1, and each other what `next` makes of the one before.
fn chain(length: usize, mut next: impl FnMut(&mut Module, ExprId) -> ExprId) -> (Module, ExprId) {
    let mut module = Module::new(Stage::Compute, Symbols::default(), 0);
    let mut last = module.int(1);
    for _ in 1..length {
        let value = next(&mut module, last);
        let constant = module.generate(Symbol::EMPTY, module.ty(value), Storage::Constant);
        module[constant].initializer = Some(value);
        last = module.variable(constant);
    }
    (module, last)
}

#[test]
fn a_long_chain_that_names_each_constant_twice_takes_linear_time_and_little_stack() {
    let (module, last) = chain(50_000, |module, before| {
        let (mask, one) = (module.binary(BinaryOp::BitAnd, before, before), module.int(1));
        module.binary(BinaryOp::Add, mask, one)
    });
    assert_eq!(module.evaluate_integer(last), Some(50_000));
}

#[test]
fn a_huge_value_can_be_indexed_but_not_spelled_out() {
    let (mut module, mut last) = chain(40, |module, before| {
        let ty = module.types.array(module.ty(before), 2);
        module.construct(ty, &[before, before])
    });
    assert_eq!(module.fold(last), None);
    while !module.ty(last).is_scalar() {
        last = module.part(last, 1);
    }
    assert_eq!(module.evaluate_integer(last), Some(1));
}
