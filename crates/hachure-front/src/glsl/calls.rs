//! Calls of the shader's functions and of built-in ones.

use hachure_ir::{
    AssignStyle, Availability, BinaryOp, Direction, ExprId, ExprKind, Exprs, Flags, FunctionId, Op, Scalar, Stage,
    Storage, Switch, TextureFunction, Type, TypeId, UnaryOp,
    intrinsic::{Instance, Signature, Traits},
};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    aliases::{self, Alias},
    expressions::Operand,
    features,
    parser::{Binding, Parser, Word},
};
use crate::shared::{
    Mark,
    overload::{self, Choice},
};

/// The arguments of a call, each with the mark that was taken after it.
#[derive(Default)]
pub struct Arguments {
    pub operands: SmallVec<[Operand; 4]>,
    pub types: SmallVec<[TypeId; 4]>,
    marks: SmallVec<[Mark; 4]>,
}

/// What it costs to convert each argument for one overload: 0 for an exact match, and more for worse.
type Costs = SmallVec<[u32; 8]>;

/// Whether one overload is no worse than another for any argument, and better for one.
fn beat(ours: &Costs, theirs: &Costs) -> bool {
    ours != theirs && ours.iter().zip(theirs).all(|(ours, theirs)| ours <= theirs)
}

/// A parameter's type and direction. `VOID` takes any type as it is.
pub type Parameter = (TypeId, Direction);

/// An overload of a built-in function.
#[derive(Clone, Copy)]
struct Overload {
    op: Op,
    signature: &'static Signature,
    instance: Instance,
}

impl Overload {
    fn parameters(self) -> impl Iterator<Item = Parameter> + Clone {
        self.signature.parameters.iter().map(move |pattern| (pattern.ty(self.instance), pattern.direction))
    }
}

impl Parser<'_> {
    /// Reads the parentheses of a call.
    #[inline]
    pub fn arguments(&mut self) -> Result<Arguments> {
        self.expect(TokenKind::LeftParen)?;
        let mut arguments = Arguments::default();
        if self.peek_at(1).kind == TokenKind::RightParen && self.word(self.peek()) == Word::Type(TypeId::VOID) {
            self.advance();
        }
        let first = self.position;
        while self.at_argument(first)? {
            let operand = self.assignment()?;
            arguments.operands.push(operand);
            arguments.types.push(self.module.ty(operand.expr));
            arguments.marks.push(self.mark());
        }
        Ok(arguments)
    }

    /// The arguments as they were when each was read. Those that `is_written` are checked as places.
    #[inline]
    pub fn argument_values(&mut self, arguments: &mut Arguments, is_written: impl Fn(usize) -> bool) -> Result<Exprs> {
        let mut values = Exprs::new();
        for (at, &operand) in arguments.operands.iter().enumerate() {
            if is_written(at) {
                self.check_writable(operand, self.module[operand.expr].span)?;
            }
            values.push(if is_written(at) { operand.expr } else { self.read(operand)? });
        }
        self.settle_all(&mut values, &arguments.marks, is_written);
        Ok(values)
    }

    /// Converts the arguments for their parameters, lets `build` make the call, and converts back what it wrote.
    pub fn finish_call(
        &mut self,
        mut arguments: Arguments,
        parameters: &[Parameter],
        span: Span,
        build: impl FnOnce(&mut Self, &mut Exprs) -> Result<ExprId>,
    ) -> Result<ExprId> {
        let mut values = self.argument_values(&mut arguments, |at| parameters[at].1 != Direction::In)?;
        let mut copies = Vec::new();
        for (value, &(ty, direction)) in values.iter_mut().zip(parameters) {
            if ty == TypeId::VOID || ty == self.module.ty(*value) {
                continue;
            } else if direction == Direction::In {
                *value = self.convert(*value, ty)?;
            } else {
                let local = self.local("argument", ty);
                copies.push((*value, self.module.variable(local)));
                *value = self.module.variable(local);
            }
        }
        self.module.span = span;
        let call = build(self, &mut values)?;
        let result = self.hoist(call);
        for (place, local) in copies {
            let value = self.convert(local, self.module.ty(place))?;
            self.assign(place, value, AssignStyle::Plain);
        }
        Ok(self.limit_depth(result))
    }

    /// What it costs to pass each argument, if all can be passed.
    fn costs(&self, arguments: &[TypeId], parameters: impl Iterator<Item = Parameter>) -> Option<Costs> {
        let cost = |(&argument, (ty, direction))| match direction {
            _ if ty == TypeId::VOID => Some(0),
            Direction::In => self.cost(argument, ty),
            Direction::Out => self.cost(ty, argument),
            Direction::InOut => (argument == ty).then_some(0),
        };
        arguments.iter().zip(parameters).map(cost).collect()
    }

    fn parameters_of(&self, id: FunctionId) -> impl Iterator<Item = Parameter> {
        self.module[id].parameters.iter().map(|&parameter| match self.module[parameter].storage {
            Storage::Parameter(direction) => (self.module[parameter].ty, direction),
            _ => (self.module[parameter].ty, Direction::In),
        })
    }

    /// Reads a call, from the function's name on.
    pub fn call(&mut self, name: Symbol) -> Result<ExprId> {
        let start = self.advance().span;
        let arguments = self.arguments()?;
        let span = self.since(start);
        let types = &arguments.types[..];
        let mut candidates = SmallVec::<[(FunctionId, Costs); 2]>::new();
        if let Some(binding) = self.scopes.get(name) {
            if !matches!(binding, Binding::Function(_)) && self.at_least(120, 100) {
                bail!(start, "`{}` is not a function here", &self.module[name]);
            }
            let same_count = self.overloads(name).filter(|&id| self.module[id].parameters.len() == types.len());
            candidates.extend(same_count.filter_map(|id| Some((id, self.costs(types, self.parameters_of(id))?))));
            if let Some(&(id, _)) = candidates.iter().find(|(_, costs)| costs.iter().all(|&cost| cost == 0)) {
                return self.call_function(id, None, arguments, span);
            }
        }
        let ops = aliases::ops(&self.module[name]);
        if let Some(exact) = ops.iter().find_map(|&op| self.exact_overload(op, types)) {
            return self.call_built_in(exact, arguments, span);
        }
        match overload::choose(&candidates, beat) {
            Choice::Best(&(id, _)) if candidates.len() == 1 || self.has(&features::INT_TO_UINT) => {
                return self.call_function(id, None, arguments, span);
            }
            Choice::None => {}
            _ => {
                let error = Diagnostic::error(
                    span,
                    format!("this call of `{}` could mean more than one overload", &self.module[name]),
                );
                return Err(candidates
                    .iter()
                    .take(4)
                    .fold(error, |error, &(id, _)| error.with_label(self.module[id].span, "this one")));
            }
        }
        if let Some(function) = TextureFunction::from_name(&self.module[name]) {
            return self.texture_call(function, name, arguments, span);
        } else if let Some(alias) = aliases::look_up(&self.module[name]) {
            return self.call_alias(alias, name, arguments, span);
        } else if ops[..] == [Op::DebugPrint]
            && self.has(&Op::DebugPrint.row().signatures[0].availability)
            && !types.is_empty()
        {
            let parameters = vec![(TypeId::VOID, Direction::In); types.len()];
            return self.finish_call(arguments, &parameters, span, |parser, values| {
                Ok(parser.module.intrinsic_of(Op::DebugPrint, values, TypeId::VOID))
            });
        }
        match self.converting_overload(&ops, types) {
            Some(overload) => self.call_built_in(overload, arguments, span),
            None => Err(self.no_overload(name, &ops, types, span)),
        }
    }

    /// Reads the arguments after a subroutine uniform.
    pub fn subroutine_call(&mut self, id: FunctionId, uniform: ExprId, start: Span) -> Result<ExprId> {
        let arguments = self.arguments()?;
        let span = self.since(start);
        if arguments.types.len() != self.module[id].parameters.len()
            || self.costs(&arguments.types, self.parameters_of(id)).is_none()
        {
            return Err(Diagnostic::error(span, "these arguments don't suit the subroutine")
                .with_label(self.module[id].span, "its type"));
        }
        self.call_function(id, Some(uniform), arguments, span)
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        uniform: Option<ExprId>,
        arguments: Arguments,
        span: Span,
    ) -> Result<ExprId> {
        let parameters: SmallVec<[Parameter; 8]> = self.parameters_of(id).collect();
        self.finish_call(arguments, &parameters, span, |parser, values| {
            for (&value, &parameter) in values.iter().zip(&parser.module[id].parameters) {
                let lost = || {
                    (parser.flags_of(value) & (Flags::MEMORY - Flags::RESTRICT))
                        - parser.module[parameter].qualifiers.flags
                };
                if parser.module.types.as_texture(parser.module.ty(value)).is_some() && !lost().is_empty() {
                    bail!(parser.module[value].span, "this image has a memory qualifier that the parameter lacks");
                }
            }
            values.insert_many(0, uniform);
            Ok(parser.module.call(id, values))
        })
    }

    /// Like [`Self::has`], for a function. A workgroup that is arranged for derivatives has those of fragment shaders.
    #[inline]
    pub fn offers(&self, function: &Availability) -> bool {
        let is_arranged = |it: &Switch| matches!(it, Switch::DerivativeGroupQuads | Switch::DerivativeGroupLinear);
        self.has(function)
            || function.stages.has(Stage::Fragment)
                && self.module.modes.switches.iter().any(is_arranged)
                && function.holds(self.dialect, &self.extensions)
    }

    #[inline]
    fn exact_overload(&self, op: Op, types: &[TypeId]) -> Option<Overload> {
        op.row().signatures.iter().find_map(|signature| {
            let instance = signature.exact(types).filter(|_| self.offers(&signature.availability))?;
            Some(Overload { op, signature, instance })
        })
    }

    fn converting_overload(&self, ops: &[Op], types: &[TypeId]) -> Option<Overload> {
        let mut candidates = SmallVec::<[(Overload, Costs); 4]>::new();
        for (op, signature) in
            ops.iter().flat_map(|&op| op.row().signatures.iter().map(move |signature| (op, signature)))
        {
            let Some(mut instance) = signature.instance(types).filter(|_| self.offers(&signature.availability)) else {
                continue;
            };
            for scalar in Scalar::ALL.into_iter().filter(|&scalar| signature.scalars.has(scalar)) {
                instance.scalar = scalar;
                let overload = Overload { op, signature, instance };
                if let Some(costs) = self.costs(types, overload.parameters())
                    && !candidates.iter().any(|(other, _)| other.parameters().eq(overload.parameters()))
                {
                    candidates.push((overload, costs));
                }
            }
        }
        if let Choice::Best(&(overload, _)) = overload::choose(&candidates, beat) { Some(overload) } else { None }
    }

    fn call_built_in(&mut self, overload: Overload, mut arguments: Arguments, span: Span) -> Result<ExprId> {
        let Overload { op, signature, instance } = overload;
        if matches!(op, Op::TraceRay | Op::ExecuteCallable)
            && let Some(last) = arguments.operands.last_mut()
        {
            *last = self.payload_at(last.expr, op)?;
        }
        let parameters: SmallVec<[Parameter; 8]> = overload.parameters().collect();
        self.finish_call(arguments, &parameters, span, |parser, values| {
            for (at, (&value, pattern)) in values.iter().zip(signature.parameters).enumerate() {
                let (ty, span) = (parser.module.ty(value), parser.module[value].span);
                if pattern.constant && !parser.module[value].is_constant_or_specialized() {
                    bail!(span, "this argument must be constant");
                } else if pattern.is_other()
                    && other_parameter(op, at).is_some_and(|wanted| wanted != parser.module.types.get(ty))
                {
                    bail!(span, "`{}` can't take {} here", op.row().glsl, parser.describe(ty));
                }
            }
            if op.is(Traits::ATOMIC | Traits::EFFECTS)
                || matches!(op, Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset)
            {
                parser.check_special_call(op, values, span)?;
            }
            let ty = if op == Op::NonUniform { parser.module.ty(values[0]) } else { signature.result.ty(instance) };
            Ok(parser.module.intrinsic_of(op, values, ty))
        })
    }

    fn check_special_call(&mut self, op: Op, values: &[ExprId], span: Span) -> Result<()> {
        let storage =
            values.first().and_then(|&first| self.module.root_variable(first)).map(|id| self.module[id].storage);
        match op {
            _ if op.is(Traits::ATOMIC)
                && !matches!(storage, None | Some(Storage::Buffer | Storage::Shared | Storage::TaskPayload)) =>
            {
                bail!(span, "an atomic function works on a buffer or on shared memory")
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                let is_swizzled = matches!(self.module[values[0]].kind, ExprKind::Swizzle(..));
                if storage != Some(Storage::Input) || is_swizzled && !self.at_least(440, u16::MAX) {
                    bail!(span, "only an input can be interpolated");
                }
            }
            Op::Barrier if self.stage() == Stage::TessControl => {
                let in_main = self.function.is_some_and(|id| &self.module[self.module[id].name] == "main");
                if !in_main || self.scopes.depth() > 1 || self.has_returned() {
                    bail!(
                        span,
                        "a tessellation control shader calls `barrier` in `main`, outside control flow and before any `return`"
                    );
                }
            }
            Op::EmitStreamVertex | Op::EndStreamPrimitive
                if !matches!(self.module.evaluate_integer(values[0]), Some(0..4)) =>
            {
                bail!(span, "a stream is a number from 0 to 3")
            }
            _ => {}
        }
        Ok(())
    }

    /// The payload or callable data whose location is the constant `location`.
    fn payload_at(&mut self, location: ExprId, op: Op) -> Result<Operand> {
        let kinds = match op {
            Op::TraceRay => [Storage::RayPayload, Storage::IncomingRayPayload],
            _ => [Storage::CallableData, Storage::IncomingCallableData],
        };
        let wanted = self.module.evaluate_integer(location);
        let is_there = |id: hachure_ir::VariableId| {
            kinds.contains(&self.module[id].storage)
                && wanted.is_some()
                && self.module[id].qualifiers.location.map(i64::from) == wanted
        };
        let found = self.module.globals().find(|&id| is_there(id));
        match found {
            Some(id) => Ok(Operand { expr: self.module.variable(id), is_place: true }),
            None => bail!(self.module[location].span, "this is not the constant location of any payload"),
        }
    }

    fn call_alias(&mut self, alias: &Alias, name: Symbol, arguments: Arguments, span: Span) -> Result<ExprId> {
        self.require(&alias.availability, &format!("`{}`", &self.module[name]), span)?;
        let Some((parameter, result)) = alias
            .typed(&arguments.types)
            .filter(|&(it, _)| arguments.types.iter().all(|&ty| self.cost(ty, it).is_some()))
        else {
            return Err(self.no_overload(name, &[], &arguments.types, span));
        };
        let parameters = vec![(parameter, Direction::In); arguments.types.len()];
        self.finish_call(arguments, &parameters, span, |parser, values| {
            Ok(match alias.kind {
                aliases::Kind::Not => parser.module.unary(UnaryOp::Not, values[0]),
                aliases::Kind::ComponentProduct => parser.module.binary(BinaryOp::Multiply, values[0], values[1]),
                aliases::Kind::FixedTransform => parser.fixed_transform(span)?,
                aliases::Kind::Vote(op) => parser.module.intrinsic_of(op, values, result),
                aliases::Kind::Noise => {
                    parser.impurities += 1;
                    parser.module.zero(result)
                }
                _ => parser.module.intrinsic_of(Op::Bitcast, values, result),
            })
        })
    }

    #[cold]
    pub fn no_overload(&self, name: Symbol, ops: &[Op], types: &[TypeId], span: Span) -> Box<Diagnostic> {
        let text = &self.module[name];
        let list = |types: &mut dyn Iterator<Item = TypeId>| {
            types.map(|ty| self.module.describe(ty)).collect::<Vec<_>>().join(", ")
        };
        let signatures = || ops.iter().flat_map(|op| op.row().signatures);
        let is_known = self.scopes.get(name).is_some()
            || TextureFunction::from_name(text).is_some()
            || aliases::look_up(text).is_some();
        match (signatures().find(|it| it.exact(types).is_some()), signatures().next()) {
            (Some(signature), _) => {
                return self.unavailable(
                    &signature.availability,
                    &format!("`{text}({})`", list(&mut types.iter().copied())),
                    span,
                );
            }
            (None, None) if !is_known => return self.unknown(name, span),
            _ => {}
        }
        let mut error =
            Diagnostic::error(span, format!("no overload of `{text}` takes ({})", list(&mut types.iter().copied())));
        for id in self.overloads(name).take(4) {
            error = error.with_label(
                self.module[id].span,
                format!("this one takes ({})", list(&mut self.parameters_of(id).map(|(ty, _)| ty))),
            );
        }
        let near = signatures().filter(|it| self.offers(&it.availability)).filter_map(|signature| {
            let mut instance = signature.instance(types)?;
            let mut scalars = [instance.scalar, Scalar::F32, Scalar::I32, Scalar::U32, Scalar::Bool].into_iter();
            instance.scalar = scalars.find(|&scalar| signature.scalars.has(scalar))?;
            Some(format!(
                "there is `{text}({})`",
                list(&mut signature.parameters.iter().map(|pattern| pattern.ty(instance)))
            ))
        });
        error.notes.extend(near.take(3));
        error.notes.dedup();
        error
    }
}

/// The type of an argument that a built-in function's signature leaves unnamed, where only one will do.
fn other_parameter(op: Op, index: usize) -> Option<Type> {
    match (op, index) {
        (Op::TraceRay, 0) | (Op::QueryInitialize, 1) => Some(Type::AccelerationStructure),
        (Op::DebugPrint, 0) => Some(Type::String),
        (_, 0) if op >= Op::QueryInitialize => Some(Type::RayQuery),
        (_, 0) if (Op::CounterRead..=Op::CounterCompareExchange).contains(&op) => Some(Type::AtomicCounter),
        _ => None,
    }
}
