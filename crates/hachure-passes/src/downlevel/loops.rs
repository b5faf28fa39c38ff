//! Loops.

use hachure_ir::{
    AssignStyle, BinaryOp, Block, Constructs, ExprId, Loop, LoopKind, Module, Stmt, StmtKind, Storage, TypeId,
};

/// `for (int i = 0; i < count; i++)`, around what `body` makes of `i`. Every target has loops of this form.
pub(crate) fn counted_loop(module: &mut Module, count: u32, body: impl FnOnce(&mut Module, ExprId) -> Block) -> Stmt {
    let name = module.symbols.intern("i");
    let counter = module.generate(name, TypeId::INT, Storage::Local);
    module[counter].initializer = Some(module.int(0));
    let (index, count, one) = (module.variable(counter), module.int(count as i32), module.int(1));
    let next = module.binary(BinaryOp::Add, index, one);
    module.usage.constructs |= Constructs::LOOP;
    let counted = Loop {
        kind: LoopKind::For,
        init: vec![module.statement(StmtKind::Declare(counter))],
        test: Vec::new(),
        condition: Some(module.binary(BinaryOp::Less, index, count)),
        body: body(module, index),
        step: vec![module.statement(StmtKind::Assign { target: index, value: next, style: AssignStyle::Postfix })],
        hint: None,
    };
    module.statement(StmtKind::Loop(Box::new(counted)))
}
