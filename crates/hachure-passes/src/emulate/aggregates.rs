//! `==` and `!=` on whole vectors, matrices, structs and arrays.

use hachure_ir::{
    BinaryOp, Direction, ExprId, Function, FunctionId, FunctionKind, Module, Op, StmtKind, Storage, TypeId, UnaryOp,
};
use hachure_source::Result;

use super::{Builder, Key, Site};
use crate::statements::Counter;

/// The most parts that are compared in one expression.
const MOST_CHAINED: u32 = 4;

pub(super) fn compare(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let is_equal = site.key == Key::Operator(BinaryOp::Equal);
    if site.first.is_vector() {
        let (each, reduce) = if is_equal { (Op::Equal, Op::All) } else { (Op::NotEqual, Op::Any) };
        let components = builder.editor.intrinsic(each, &site.arguments);
        return Ok(builder.editor.intrinsic(reduce, &[components]));
    }
    let define = |module: &mut Module, _| Ok(define_equals(module, site.first));
    let equal = builder.call_helper("equals", &site.arguments, TypeId::BOOL, define)?;
    Ok(if is_equal { equal } else { builder.editor.unary(UnaryOp::Not, equal) })
}

fn define_equals(module: &mut Module, ty: TypeId) -> FunctionId {
    let parameters = ["a", "b"].map(|name| {
        let name = module.symbols.intern(name);
        module.generate(name, ty, Storage::Parameter(Direction::In))
    });
    let [a, b] = parameters.map(|parameter| module.variable(parameter));
    let fail_if_unequal = |module: &mut Module, left, right| {
        let (differ, no) = (module.binary(BinaryOp::NotEqual, left, right), module.bool(false));
        module.statement(StmtKind::branch(differ, vec![module.statement(StmtKind::Return(Some(no)))], Vec::new()))
    };
    let (count, mut body, mut result) = (module.part_count(ty), Vec::new(), None);
    if count > MOST_CHAINED && module.types.as_array(ty).is_some() {
        let counter = Counter::new(module);
        let (left, right) = (module.index(a, counter.index), module.index(b, counter.index));
        let test = fail_if_unequal(module, left, right);
        body.push(counter.repeat(module, count, vec![test]));
    } else {
        for at in 0..count {
            let (left, right) = (module.part(a, at), module.part(b, at));
            if count > MOST_CHAINED {
                body.push(fail_if_unequal(module, left, right));
            } else {
                let equal = module.binary(BinaryOp::Equal, left, right);
                result = Some(result.map_or(equal, |earlier| module.binary(BinaryOp::And, earlier, equal)));
            }
        }
    }
    let result = result.unwrap_or_else(|| module.bool(true));
    body.push(module.statement(StmtKind::Return(Some(result))));
    let name = module.symbols.intern("equals");
    let function = Function::new(name, FunctionKind::Generated, parameters.to_vec(), TypeId::BOOL, module.span);
    module.functions.push(Function { body, ..function })
}
