//! Parameters that are arrays of vertices or primitives: `input[i].normal` becomes `normal[i]`.

use hachure_ir::{
    Editor, ExprId, ExprKind, Exprs, Flags, FunctionId, Item, Rewrite, Stmt, StmtKind, Storage, TypeId, VariableId,
    Writes, for_each_statement,
};
use hachure_source::{Result, Symbol, bail};

use crate::hlsl::{
    Parser,
    functions::Parameter,
    semantics::Side,
    types::{Traits, Ty},
    wires::{Wire, WireKind},
};

/// The globals that stand for an array parameter, each of them an array.
pub(super) struct Arrayed {
    pub side: Side,
    /// That of one element.
    pub wire: Wire,
}

impl Parser<'_> {
    /// The type and number of the elements of `parameter`, which must be an array.
    pub(super) fn elements_of(&self, parameter: &Parameter) -> Result<(Ty, u32)> {
        let array = self.module.types.as_array(parameter.ty.id);
        let Some((element, count)) = array.and_then(|(element, size)| Some((element, size.count()?))) else {
            bail!(self.module[parameter.variable].span, "this parameter must be an array");
        };
        Ok((Ty { id: element, traits: parameter.ty.traits - Traits::PATCH - Traits::CONST, ..parameter.ty }, count))
    }

    /// Declares the globals for the array `parameter`, with `flags`.
    pub(super) fn connect_array(&mut self, parameter: &Parameter, storage: Storage, flags: Flags) -> Result<Arrayed> {
        let ((ty, count), mut side) = (self.elements_of(parameter)?, Side::new(storage));
        (side.arrayed, side.flags) = (Some(count), flags);
        let wire = self.connect_parameter(&mut side, &Parameter { ty, ..*parameter })?;
        Ok(Arrayed { side, wire })
    }

    /// Makes `function` read the globals where it read `parameter`. If it needs the array itself, this emits a copy.
    pub(super) fn read_array(
        &mut self,
        function: FunctionId,
        parameter: &Parameter,
        side: &Side,
        wire: &Wire,
    ) -> Result<()> {
        let (variable, (element, count)) = (parameter.variable, self.elements_of(parameter)?);
        self.module.span = self.module[variable].span;
        if element.id != wire.ty.id || side.arrayed.is_some_and(|available| count > available) {
            bail!(self.module.span, "this patch differs from the one that the entry point has");
        }
        let is_changed = Writes::of(self.module, &self.module[function].body).locals.contains(&variable);
        if !is_changed && self.is_only_indexed(function, variable) {
            return self.substitute(function, variable, side, wire);
        }
        let mut elements = Exprs::new();
        for vertex in 0..count {
            let vertex = self.module.uint(vertex);
            elements.push(self.read_wire(side, wire, Some(vertex))?);
        }
        let value = self.module.construct(parameter.ty.id, &elements);
        (self.module[variable].storage, self.module[variable].initializer) = (Storage::Local, Some(value));
        self.emit(StmtKind::Declare(variable));
        Ok(())
    }

    /// Makes `function` write the globals where it wrote the elements of `parameter`.
    pub(super) fn write_array(
        &mut self,
        function: FunctionId,
        parameter: VariableId,
        Arrayed { side, wire }: &Arrayed,
    ) -> Result<()> {
        if !self.is_only_indexed(function, parameter) {
            bail!(
                self.module[parameter].span,
                "this array of outputs can be translated only if it is used element by element"
            );
        }
        self.replace_statements(function, &mut |parser, statement| parser.copy_out_after_call(statement, parameter))?;
        self.replace_statements(function, &mut |parser, statement| {
            let StmtKind::Assign { target, value, .. } = statement.kind else { return Ok(Some(statement)) };
            let Some((part, vertex)) = parser.wire_at(target, parameter, wire) else { return Ok(Some(statement)) };
            let vertex =
                if matches!(part.kind, WireKind::Whole(_)) { vertex } else { parser.capture_unless_simple(vertex) };
            parser.write_wire(side, part, value, Some(vertex)).map(|()| None)
        })?;
        self.substitute(function, parameter, side, wire)?;
        let mut stray = None;
        for_each_statement(&self.module[function].body, &mut |statement| {
            if matches!(statement.kind, StmtKind::Assign { target, .. } if !self.is_place(target)) {
                stray = Some(statement.span);
            }
        });
        let Some(span) = stray else { return Ok(()) };
        bail!(span, "this output can be translated only if it is assigned as a whole")
    }

    fn capture_unless_simple(&mut self, index: ExprId) -> ExprId {
        if self.module.is_simple(index) { index } else { self.capture(index) }
    }

    /// The wire and the vertex, if `place` is an element of `array` or a member of one.
    fn wire_at<'w>(&self, place: ExprId, array: VariableId, element: &'w Wire) -> Option<(&'w Wire, ExprId)> {
        let (base, number) = match self.module[place].kind {
            ExprKind::Index(base, vertex) if self.module[base].kind == ExprKind::Variable(array) => {
                return Some((element, vertex));
            }
            ExprKind::Index(base, index) => (base, self.module.evaluate_integer(index)? as usize),
            ExprKind::Member(base, number) => (base, number as usize),
            _ => return None,
        };
        let (Wire { kind: WireKind::Parts(parts), .. }, vertex) = self.wire_at(base, array, element)? else {
            return None;
        };
        Some((parts.get(number)?, vertex))
    }

    /// Gives a call that writes to parts of `array` temporaries to write to, and assigns those afterwards.
    fn copy_out_after_call(&mut self, statement: Stmt, array: VariableId) -> Result<Option<Stmt>> {
        let call = match statement.kind {
            StmtKind::Evaluate(call) => Some(call),
            StmtKind::Declare(id) => self.module[id].initializer,
            _ => None,
        };
        let mut places = Exprs::new();
        call.into_iter().for_each(|call| self.module.for_each_written_argument(call, |place| places.push(place)));
        places.retain(|place| self.module.root_variable(*place) == Some(array));
        let Some(call) = call.filter(|_| !places.is_empty()) else { return Ok(Some(statement)) };
        let mut copies = Vec::new();
        for place in places {
            let ty = self.module.ty(place);
            let copy = self.local("output", ty);
            copies.push((place, self.module.variable(copy)));
        }
        let mut arguments = Exprs::new();
        let or_copy = |argument| copies.iter().find(|it| it.0 == argument).map_or(argument, |it| it.1);
        self.module.for_each_operand(self.module[call].kind, |argument| arguments.push(or_copy(argument)));
        let (arguments, ty) = (self.module.list(&arguments), self.module.ty(call));
        let kind = match self.module[call].kind {
            ExprKind::Call(function, _) => ExprKind::Call(function, arguments),
            ExprKind::Intrinsic(op, _) => ExprKind::Intrinsic(op, arguments),
            _ => bail!(statement.span, "this call can't write to an output directly"),
        };
        let call = self.module.rebuild(call, kind, ty);
        if let StmtKind::Declare(id) = statement.kind {
            self.module[id].initializer = Some(call);
            self.emit(statement.kind);
        } else {
            self.emit(StmtKind::Evaluate(call));
        }
        copies.into_iter().for_each(|(place, copy)| self.emit(StmtKind::assign(place, copy)));
        Ok(None)
    }

    fn is_only_indexed(&self, function: FunctionId, array: VariableId) -> bool {
        let mut indexed = 0;
        self.module.walk_block(&self.module[function].body, &mut |expr| {
            let is_it = |base: ExprId| self.module[base].kind == ExprKind::Variable(array);
            indexed += u32::from(matches!(self.module[expr].kind, ExprKind::Index(base, _) if is_it(base)));
        });
        indexed == self.uses(function)[array.index()].all
    }

    fn substitute(&mut self, function: FunctionId, array: VariableId, side: &Side, wire: &Wire) -> Result<()> {
        let vertex = self.module.generate(Symbol::EMPTY, TypeId::UINT, Storage::Local);
        let placeholder = self.module.variable(vertex);
        let element = self.read_wire(side, wire, Some(placeholder))?;
        self.rewrite_function(function, &mut Elements { array, vertex, element })
    }

    /// Rewrites `function` alone, whether or not it is among the items.
    pub(in crate::hlsl) fn rewrite_function(&mut self, function: FunctionId, pass: &mut impl Rewrite) -> Result<()> {
        let items = std::mem::replace(&mut self.module.items, vec![Item::Function(function)]);
        let result = self.module.rewrite(pass);
        self.module.items = items;
        result
    }
}

/// Replaces each element of `array` by `element`, which is written in terms of `vertex`.
struct Elements {
    array: VariableId,
    vertex: VariableId,
    element: ExprId,
}

impl Rewrite for Elements {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        match editor[expr].kind {
            ExprKind::Index(base, index) if editor[base].kind == ExprKind::Variable(self.array) => {
                editor.visit(&mut Put(self.vertex, index), self.element)
            }
            ExprKind::Member(base, at) if matches!(editor[base].kind, ExprKind::Construct(_)) => {
                Ok(editor.member(base, at))
            }
            _ => Ok(expr),
        }
    }
}

/// Puts an expression in the place of a variable.
struct Put(VariableId, ExprId);

impl Rewrite for Put {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        Ok(if editor[expr].kind == ExprKind::Variable(self.0) { self.1 } else { expr })
    }
}
