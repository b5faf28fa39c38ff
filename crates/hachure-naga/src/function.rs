//! Functions, and the bookkeeping of one that is being built.

use hachure_ir::{Direction, FunctionId, Module, Storage, TypeId, VariableId};
use hachure_source::{Diagnostic, Result, Span};
use naga::{
    AddressSpace, Expression, Handle, Statement, TypeInner,
    diagnostic_filter::{
        DiagnosticFilter, DiagnosticFilterNode, FilterableTriggeringRule, Severity, StandardFilterableTriggeringRule,
    },
};

use crate::{Converter, Home, entry::Results};

/// A function that is being built.
pub(crate) struct Body<'a, 'b> {
    pub(crate) converter: &'a mut Converter<'b>,
    pub(crate) source: &'b Module,
    pub(crate) function: naga::Function,
    /// The block that statements go to.
    block: naga::Block,
    /// How many expressions have been evaluated or need not be.
    settled: usize,
    /// The place that is blamed for what is built next.
    pub(crate) span: Span,
    pub(crate) loops: usize,
    pub(crate) result: TypeId,
    /// What the entry point returns.
    pub(crate) results: Option<Results>,
}

impl Converter<'_> {
    /// Converts every function after those that it calls, as naga demands.
    pub(crate) fn all_functions(&mut self) -> Result<()> {
        let source = self.source;
        let mut is_seen = vec![false; source.functions.len()];
        for first in source.definitions().filter(|&id| source.entry != Some(id)) {
            let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[first.index()], true)).then_some(first));
            while let Some(&id) = path.last() {
                match self.facts.callees[id.index()].pop() {
                    Some(callee) => {
                        path.extend((!std::mem::replace(&mut is_seen[callee.index()], true)).then_some(callee))
                    }
                    None => {
                        let function = self.plain_function(id)?;
                        self.functions[id.index()] =
                            Some(self.out.functions.append(function, crate::span(source[id].span)));
                        path.pop();
                    }
                }
            }
        }
        source.entry.map_or(Ok(()), |entry| self.entry_point(entry))?;
        // GLSL and HLSL leave it to the author that derivatives are taken where they make sense.
        if self.has_derivatives && self.has_branches {
            let triggering_rule =
                FilterableTriggeringRule::Standard(StandardFilterableTriggeringRule::DerivativeUniformity);
            let node = DiagnosticFilterNode {
                inner: DiagnosticFilter { new_severity: Severity::Off, triggering_rule },
                parent: None,
            };
            let leaf = Some(self.out.diagnostic_filters.append(node, naga::Span::UNDEFINED));
            self.out.diagnostic_filter_leaf = leaf;
            self.out.functions.iter_mut().for_each(|(_, function)| function.diagnostic_filter_leaf = leaf);
            self.out.entry_points.iter_mut().for_each(|entry| entry.function.diagnostic_filter_leaf = leaf);
        }
        Ok(())
    }

    fn plain_function(&mut self, id: FunctionId) -> Result<naga::Function> {
        let mut body = Body::new(self, id);
        let declared = &body.source[id];
        body.function.name = body.converter.name(declared.name);
        if declared.result != TypeId::VOID {
            body.function.result = Some(naga::FunctionResult { ty: body.ty(declared.result)?, binding: None });
        }
        for &parameter in &declared.parameters {
            let variable = &body.source[parameter];
            body.span = variable.span;
            let mut ty = body.ty(variable.ty)?;
            let is_in = variable.storage == Storage::Parameter(Direction::In);
            if !is_in {
                ty = body
                    .converter
                    .insert(TypeInner::Pointer { base: ty, space: AddressSpace::Function }, variable.span);
            }
            let argument = body.argument(body.converter.name(variable.name), ty, None);
            if is_in {
                body.bind(parameter, argument)?;
            } else {
                body.converter.homes[parameter.index()] = Home::Pointer(argument);
            }
        }
        body.finish(id)
    }
}

impl<'a, 'b> Body<'a, 'b> {
    pub(crate) fn new(converter: &'a mut Converter<'b>, id: FunctionId) -> Self {
        let source = converter.source;
        let (function, block) = Default::default();
        Self {
            converter,
            source,
            function,
            block,
            settled: 0,
            span: source[id].span,
            loops: 0,
            result: source[id].result,
            results: None,
        }
    }

    /// Adds the function's statements to what has been built so far.
    pub(crate) fn finish(mut self, id: FunctionId) -> Result<naga::Function> {
        let source = self.source;
        self.statements(&source[id].body)?;
        let returns = self.block.last().is_some_and(always_returns);
        if !returns && self.function.result.is_some() {
            self.leave(None)?;
        }
        self.evaluate();
        Ok(naga::Function { body: self.block, ..self.function })
    }

    #[cold]
    pub(crate) fn lacks(&self, what: &str) -> Box<Diagnostic> {
        self.converter.lacks(self.span, what)
    }

    pub(crate) fn ty(&mut self, ty: TypeId) -> Result<Handle<naga::Type>> {
        self.converter.ty(ty, self.span)
    }

    /// Adds an expression, which is evaluated before the next statement.
    pub(crate) fn add(&mut self, expression: Expression) -> Handle<Expression> {
        use Expression::*;
        let needs_no_evaluation = matches!(
            expression,
            Literal(_)
                | Constant(_)
                | ZeroValue(_)
                | FunctionArgument(_)
                | GlobalVariable(_)
                | LocalVariable(_)
                | CallResult(_)
                | AtomicResult { .. }
                | SubgroupBallotResult
                | SubgroupOperationResult { .. }
        );
        if needs_no_evaluation {
            self.evaluate();
            self.settled += 1;
        }
        self.function.expressions.append(expression, crate::span(self.span))
    }

    /// Evaluates the expressions that wait for it.
    fn evaluate(&mut self) {
        if self.settled < self.function.expressions.len() {
            self.block
                .push(Statement::Emit(self.function.expressions.range_from(self.settled)), crate::span(self.span));
            self.settled = self.function.expressions.len();
        }
    }

    pub(crate) fn push(&mut self, statement: Statement) {
        self.evaluate();
        self.block.push(statement, crate::span(self.span));
    }

    /// Collects what `fill` builds as a block of its own.
    pub(crate) fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<naga::Block> {
        self.evaluate();
        let outer = std::mem::take(&mut self.block);
        fill(self)?;
        self.evaluate();
        Ok(std::mem::replace(&mut self.block, outer))
    }

    pub(crate) fn branch(
        &mut self,
        condition: Handle<Expression>,
        accept: impl FnOnce(&mut Self) -> Result<()>,
        reject: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.converter.has_branches = true;
        let statement = Statement::If { condition, accept: self.nested(accept)?, reject: self.nested(reject)? };
        self.push(statement);
        Ok(())
    }

    pub(crate) fn store(&mut self, pointer: Handle<Expression>, value: Handle<Expression>) {
        self.push(Statement::Store { pointer, value });
    }

    pub(crate) fn argument(
        &mut self,
        name: Option<String>,
        ty: Handle<naga::Type>,
        binding: Option<naga::Binding>,
    ) -> Handle<Expression> {
        self.function.arguments.push(naga::FunctionArgument { name, ty, binding });
        self.add(Expression::FunctionArgument(self.function.arguments.len() as u32 - 1))
    }

    /// A pointer to a new variable.
    pub(crate) fn local(&mut self, name: Option<String>, ty: TypeId) -> Result<Handle<Expression>> {
        let local = naga::LocalVariable { name, ty: self.ty(ty)?, init: None };
        let local = self.function.local_variables.append(local, crate::span(self.span));
        Ok(self.add(Expression::LocalVariable(local)))
    }

    /// Gives a variable memory in this function.
    pub(crate) fn allocate(&mut self, id: VariableId) -> Result<Handle<Expression>> {
        let pointer = self.local(self.converter.name(self.source[id].name), self.source[id].ty)?;
        self.converter.homes[id.index()] = Home::Pointer(pointer);
        Ok(pointer)
    }

    /// Gives a variable its first value. One that never gets another is only a name for it.
    pub(crate) fn bind(&mut self, id: VariableId, value: Handle<Expression>) -> Result<()> {
        // naga's own front end would fold a named constant into its uses, and then reject what they make of it.
        let is_constant = self.source[id].initializer.is_some_and(|value| self.source[value].is_constant());
        if self.converter.facts[id].is_written || is_constant {
            let pointer = self.allocate(id)?;
            self.initialize(pointer, value);
            return Ok(());
        }
        self.name(value, self.converter.name(self.source[id].name));
        self.converter.homes[id.index()] = Home::Value(value);
        Ok(())
    }

    /// Has a value that is about to be evaluated written as a `let`.
    pub(crate) fn name(&mut self, value: Handle<Expression>, name: Option<String>) {
        if let Some(name) = name.filter(|_| value.index() >= self.settled) {
            self.function.named_expressions.insert(value, name);
        }
    }

    /// Stores the first value of a new variable, in its declaration if that comes to the same.
    pub(crate) fn initialize(&mut self, pointer: Handle<Expression>, value: Handle<Expression>) {
        match (&self.function.expressions[pointer], &self.function.expressions[value]) {
            (&Expression::LocalVariable(local), Expression::Literal(_)) if self.loops == 0 => {
                self.function.local_variables[local].init = Some(value);
            }
            _ => self.store(pointer, value),
        }
    }

    /// Returns from the function, with zero if it needs a value and there is none.
    pub(crate) fn leave(&mut self, mut value: Option<Handle<Expression>>) -> Result<()> {
        if self.results.is_some() {
            value = self.gather_results()?;
        } else if value.is_none() && self.result != TypeId::VOID {
            let ty = self.ty(self.result)?;
            value = Some(self.add(Expression::ZeroValue(ty)));
        }
        self.push(Statement::Return { value });
        Ok(())
    }
}

fn always_returns(statement: &Statement) -> bool {
    let ends_so = |block: &naga::Block| block.last().is_some_and(always_returns);
    match statement {
        Statement::Return { .. } => true,
        Statement::If { accept, reject, .. } => ends_so(accept) && ends_so(reject),
        _ => false,
    }
}
