//! Calls of the user's functions: choosing an overload, and passing arguments in and out.

use hachure_ir::{Direction, Exprs, FunctionId};
use hachure_source::{Diagnostic, Result, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    Parser, intrinsics,
    names::{Binding, Overload, Overloads, Path},
    templates::Argument,
    types::{Access, Value, Values},
};
use crate::shared::{
    Mark,
    overload::{self, Choice},
};

/// One more than a template can lose by, to an overload whose conversions cost the same.
pub const TEMPLATE_RANKS: u64 = 16;

/// Operands in order, each with the point after the statements that were hoisted out of it.
#[derive(Default)]
pub struct Arguments {
    pub values: Values,
    marks: SmallVec<[Mark; 6]>,
}

impl Arguments {
    pub fn push(&mut self, value: Value, mark: Mark) {
        self.values.push(value);
        self.marks.push(mark);
    }
}

/// The overloads that can take the arguments of a call, each with the total cost of converting them.
type Candidates = SmallVec<[(FunctionId, u64); 4]>;

fn best(candidates: &Candidates) -> Choice<&(FunctionId, u64)> {
    overload::choose(candidates, |ours, theirs| ours < theirs)
}

impl Parser<'_> {
    /// Reads `(a, b, c)`.
    pub(super) fn arguments(&mut self) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        self.for_each_argument(|mark, value| arguments.push(value, mark))?;
        Ok(arguments)
    }

    /// Reads `(a, b, c)`, and calls `take` on each argument with the point after it.
    #[inline]
    pub(super) fn for_each_argument(&mut self, mut take: impl FnMut(Mark, Value)) -> Result<()> {
        let outer = std::mem::take(&mut self.angles);
        self.expect(TokenKind::LeftParen)?;
        // A call takes twice the stack that other nesting does.
        self.descend()?;
        self.descend()?;
        let first = self.position;
        while self.at_argument(first)? {
            let value = self.assignment()?;
            take(self.mark(), value);
        }
        self.ascend();
        self.ascend();
        self.angles = outer;
        Ok(())
    }

    /// The values as they were when each was read. Those whose bit is set in `outputs` are places.
    #[inline]
    pub(super) fn settled(&mut self, arguments: Arguments, outputs: u64) -> Values {
        let Arguments { mut values, marks } = arguments;
        if marks.first().is_some_and(|&first| first != self.mark()) {
            let mut exprs: Exprs = values.iter().map(|value| value.expr).collect();
            self.settle_all(&mut exprs, &marks, |at| outputs >> at.min(63) & 1 != 0);
            values.iter_mut().zip(exprs).for_each(|(value, expr)| value.expr = expr);
        }
        values
    }

    /// Reads the arguments of a call of one of `overloads`, which are methods of `object` if there is one.
    pub(super) fn call(&mut self, path: Path, overloads: Overloads, mut object: Option<Value>) -> Result<Value> {
        let is_bare = self.module.span == path.span && !self.at(TokenKind::Less);
        let is_template = self.names.overloads(overloads).any(|overload| matches!(overload, Overload::Template(_)));
        let stated =
            if is_template && self.at(TokenKind::Less) { self.template_arguments()? } else { Default::default() };
        let mark = self.mark();
        let arguments = self.arguments()?;
        let span = self.since(path.span);
        let candidates = self.candidates(overloads, &stated, &arguments.values)?;
        self.module.span = span;
        let best = match best(&candidates) {
            Choice::Best(&best) | Choice::Ambiguous(&best) => Some(best),
            Choice::None => None,
        };
        let is_method = best.is_some_and(|(function, _)| self.callables[function.index()].this.is_some());
        let name = &self.module[path.name];
        let is_built_in = intrinsics::takes(name, &arguments.values) || best.is_none() && intrinsics::is_legacy(name);
        if is_built_in && is_bare && !is_method && object.is_none() {
            if let Some((function, _)) = best.filter(|&(_, cost)| cost < TEMPLATE_RANKS) {
                let warning = Diagnostic::warning(path.span, "as in DXC, this calls the built-in function");
                let unused = self.module[function].span;
                self.report(warning.with_label(unused, "and not this one"));
            }
            return self.intrinsic(path.name, path.span, arguments);
        }
        let function = self.require_overload(&candidates, path, overloads, &arguments.values)?;
        let values = self.settled_for(function, arguments);
        if let Some(object) = &mut object {
            object.expr = self.settle_place(object.expr, mark);
        }
        self.invoke(function, object.or(self.this), &values)
    }

    /// Reads a call of a function that isn't in scope: a built-in one, or one in the namespace of an argument's struct.
    pub(super) fn call_undeclared(&mut self, path: Path) -> Result<Value> {
        let arguments = self.arguments()?;
        let span = self.since(path.span);
        let beside =
            |value: &Value| self.look_up_in(Some(self.names.parent(self.record(value.ty.id)?.space?)?), path.name);
        let Some(Binding::Functions(overloads)) = arguments.values.iter().find_map(beside) else {
            return self.intrinsic(path.name, path.span, arguments);
        };
        let candidates = self.candidates(overloads, &[], &arguments.values)?;
        self.module.span = span;
        let function = self.require_overload(&candidates, path, overloads, &arguments.values)?;
        let values = self.settled_for(function, arguments);
        self.invoke(function, None, &values)
    }

    fn settled_for(&mut self, function: FunctionId, arguments: Arguments) -> Values {
        let parameters = self.callables[function.index()].parameters.iter().enumerate();
        let outputs =
            parameters.filter(|(_, it)| it.direction != Direction::In).fold(0, |bits, (at, _)| bits | 1 << at.min(63));
        self.settled(arguments, outputs)
    }

    /// Calls the method that overloads `operator`. The other operands were read after `mark`.
    pub(super) fn call_operator(
        &mut self,
        operator: TokenKind,
        mut object: Value,
        mark: Mark,
        rest: &[Value],
    ) -> Result<Value> {
        let (span, name) = (self.module.span, self.operator_symbol(operator));
        let space = self.record(object.ty.id).and_then(|record| record.space);
        let Some((name, Binding::Functions(overloads))) =
            name.zip(space).and_then(|(name, space)| Some((name, self.look_up_in(Some(space), name)?)))
        else {
            bail!(span, "`{}` has no operator `{}`", self.describe(object.ty), operator.text());
        };
        let candidates = self.candidates(overloads, &[], rest)?;
        let function = self.require_overload(&candidates, Path { name, span, binding: None }, overloads, rest)?;
        object.expr = self.settle_place(object.expr, mark);
        self.module.span = span;
        self.invoke(function, Some(object), rest)
    }

    fn candidates(&mut self, overloads: Overloads, stated: &[Argument], values: &[Value]) -> Result<Candidates> {
        let mut candidates = Candidates::new();
        for overload in self.names.overloads(overloads).collect::<SmallVec<[_; 8]>>() {
            // Other things being equal, a plain function beats a template.
            let (function, handicap) = match overload {
                Overload::Function(function) => (Some(function).filter(|_| stated.is_empty()), 0),
                Overload::Template(template) => {
                    (self.instantiate_function(template, stated, values)?, self.templates.generality(template))
                }
            };
            let Some((function, cost)) = function.and_then(|it| Some((it, self.call_cost(it, values)?))) else {
                continue;
            };
            let candidate = (function, cost.saturating_mul(TEMPLATE_RANKS).saturating_add(handicap));
            // A template that is declared twice has the same instance both times.
            if matches!(overload, Overload::Function(_)) || !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        Ok(candidates)
    }

    fn call_cost(&self, function: FunctionId, values: &[Value]) -> Option<u64> {
        let parameters = &self.callables[function.index()].parameters;
        if parameters.get(values.len()..)?.iter().any(|parameter| parameter.default.is_none()) {
            return None;
        }
        parameters.iter().zip(values).try_fold(0_u64, |total, (parameter, value)| {
            let inwards = || self.conversion_cost(value.ty, parameter.ty);
            let outwards = || self.conversion_cost(parameter.ty, value.ty);
            let is_base = self.levels_to_base(value.ty.id, parameter.ty.id).is_some();
            let is_cut =
                value.ty.id.is_vector() && !parameter.ty.id.is_matrix() && parameter.ty.id.rows() < value.ty.id.rows();
            let cost = match parameter.direction {
                Direction::In => inwards()?,
                _ if is_base => inwards()?,
                Direction::Out => outwards()?,
                Direction::InOut if is_cut => return None,
                Direction::InOut => inwards()?.max(outwards()?),
            };
            Some(total.saturating_add(cost))
        })
    }

    fn require_overload(
        &self,
        candidates: &Candidates,
        path: Path,
        overloads: Overloads,
        values: &[Value],
    ) -> Result<FunctionId> {
        let (problem, verb) = match best(candidates) {
            Choice::Best(&(function, _)) => return Ok(function),
            Choice::Ambiguous(_) => ("several overloads of", "suit"),
            Choice::None => ("no overload of", "takes"),
        };
        let (name, types) = (&self.module[path.name], self.describe_all(values));
        let mut error = Diagnostic::error(self.module.span, format!("{problem} `{name}` {verb} `({types})`"));
        for overload in self.names.overloads(overloads).take(4) {
            if let Overload::Function(function) = overload {
                error = error.with_label(self.module[function].span, "one is declared here");
            }
        }
        Err(error)
    }

    #[cold]
    pub(super) fn describe_all(&self, values: &[Value]) -> String {
        values.iter().map(|value| self.describe(value.ty)).collect::<Vec<_>>().join(", ")
    }

    /// Calls `function`. An argument that isn't a place of its parameter's type goes out by way of a temporary.
    pub(super) fn invoke(&mut self, function: FunctionId, object: Option<Value>, values: &[Value]) -> Result<Value> {
        let span = self.module.span;
        self.prepare_call(function)?;
        self.module.span = span;
        let (mut operands, mut copies) = (Exprs::new(), SmallVec::<[(Value, Value); 2]>::new());
        if let Some((this, class)) = self.callables[function.index()].this {
            let Some(object) = object.filter(|object| self.levels_to_base(object.ty.id, class.id).is_some()) else {
                bail!(span, "this method needs an object");
            };
            let object = self.cast(object, class)?;
            let needs_copy = self.module[this].is_copied_out() && object.access == Access::Read;
            operands.push(if needs_copy { self.capture(object.expr) } else { object.expr });
        }
        for at in 0..self.callables[function.index()].parameters.len() {
            let parameter = &self.callables[function.index()].parameters[at];
            let (variable, ty, direction, default) =
                (parameter.variable, parameter.ty, parameter.direction, parameter.default);
            let Some(mut value) = values.get(at).copied() else {
                operands.extend(
                    default.map(|default| if direction == Direction::In { default } else { self.capture(default) }),
                );
                continue;
            };
            if direction == Direction::In {
                operands.push(self.coerce(value, ty)?);
                continue;
            }
            if self.levels_to_base(value.ty.id, ty.id).is_some() {
                value = self.cast(value, ty)?;
            }
            // A global resource may be passed as `inout`, though nothing comes back to it.
            let is_resource =
                value.access == Access::Read && self.module.is_opaque(ty.id) && direction == Direction::InOut;
            if !is_resource {
                self.require_writable(value)?;
            }
            if !is_resource && value.ty.id == ty.id && self.is_place(value.expr) {
                operands.push(value.expr);
                continue;
            }
            let first = (direction == Direction::InOut).then(|| self.coerce(value, ty)).transpose()?;
            let name = self.module[variable].name;
            let copy = self.module.generate(name, ty.id, hachure_ir::Storage::Local);
            self.module[copy].initializer = first;
            self.emit(hachure_ir::StmtKind::Declare(copy));
            let copy = self.module.variable(copy);
            operands.push(copy);
            copies.extend((!is_resource).then_some((value, Value::new(copy, ty))));
        }
        let call = self.module.call(function, &operands);
        let result = self.hoist(call);
        for (target, copy) in copies {
            let converted = self.coerce(copy, target.ty)?;
            self.write(target.expr, converted);
        }
        Ok(Value::new(result, self.callables[function.index()].result))
    }
}
