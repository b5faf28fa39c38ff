//! Geometry shaders.
//!
//! Which outputs a stream stands for is known only once the entry point is. Until then its methods are native calls.

use hachure_ir::{
    Editor, ExprFlags, ExprId, ExprKind, Exprs, Flags, FunctionId, Item, NativeForm, Op, Primitive, Rewrite, Stage,
    Stages, Stmt, StmtKind, Storage, Type, TypeId, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, Symbol, bail};

use crate::hlsl::{
    Parser,
    attributes::AttributeKind,
    entry::Plan,
    functions::Parameter,
    semantics::Side,
    types::{Traits, Ty, Value},
    wires::Wire,
    words::Modifiers,
};

const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);

const STREAMS: [(Primitive, &str); 3] = [
    (Primitive::Points, "PointStream"),
    (Primitive::LineStrip, "LineStream"),
    (Primitive::TriangleStrip, "TriangleStream"),
];

const INPUTS: [(Modifiers, Primitive); 5] = [
    (Modifiers::POINT, Primitive::Points),
    (Modifiers::LINE, Primitive::Lines),
    (Modifiers::TRIANGLE, Primitive::Triangles),
    (Modifiers::LINE_ADJACENCY, Primitive::LinesAdjacency),
    (Modifiers::TRIANGLE_ADJACENCY, Primitive::TrianglesAdjacency),
];

/// One of the entry point's streams.
struct Stream {
    parameter: VariableId,
    side: Side,
    wire: Wire,
}

impl Parser<'_> {
    /// The type of a stream of `primitive`s, whose vertices are `element`s.
    pub(in crate::hlsl) fn stream_type(&mut self, primitive: Primitive, element: Ty, span: Span) -> Result<Ty> {
        self.require_complete(element, span)?;
        if self.module.is_opaque(element.id) {
            bail!(span, "a `{}` can't be a vertex", self.describe(element));
        } else if self.function.is_some() {
            self.only_in(GEOMETRY, "streams", span);
        }
        let name = self.module.symbols.intern(STREAMS.iter().find(|it| it.0 == primitive).map_or("", |it| it.1));
        Ok(element.with_id(self.module.types.intern(Type::Native { name, element: Some(element.id), count: None })))
    }

    /// The primitive and the type of the vertices, if `ty` is a stream.
    fn as_stream(&self, ty: TypeId) -> Option<(Primitive, TypeId)> {
        let Type::Native { name, element, .. } = self.module.types.get(ty) else { return None };
        Some((STREAMS.iter().find(|it| it.1 == &self.module[name])?.0, element?))
    }

    pub(super) fn stream_method(&mut self, stream: Value, name: Symbol, values: &[Value]) -> Result<Value> {
        let span = self.module.span;
        let (method, vertex) = match (self.as_stream(stream.ty.id), &self.module[name], values) {
            (Some((_, element)), "Append", &[vertex]) => {
                ("Append", Some(self.coerce(vertex, stream.ty.with_id(element))?))
            }
            (Some(_), "RestartStrip", []) => ("RestartStrip", None),
            (_, name, _) => bail!(span, "a stream has no method `{name}` that takes `({})`", self.describe_all(values)),
        };
        self.only_in(GEOMETRY, "streams", span);
        let operands: Exprs = std::iter::once(stream.expr).chain(vertex).collect();
        let call = self.module.at(span).native(NativeForm::Method, method, &operands, TypeId::VOID, ExprFlags::EFFECTS);
        Ok(Value::new(self.hoist(call), Ty::VOID))
    }

    pub(super) fn make_geometry_entry(&mut self, entry: FunctionId) -> Result<()> {
        let most = self.required_attribute(entry, AttributeKind::MaxVertexCount, "maxvertexcount")?;
        self.module.modes.output_vertices = Some(self.count_within(most, 0..=1024)?);
        if let Some(count) = self.attribute_of(entry, AttributeKind::Instance) {
            self.module.modes.invocations = Some(self.count_within(count, 1..=32)?);
        }
        let (mut plan, mut plain, mut outputs, mark) = (Plan::default(), Vec::new(), Vec::new(), self.mark());
        for parameter in self.callables[entry.index()].parameters.clone() {
            let mut stated = INPUTS.iter().filter(|it| parameter.notes.modifiers.contains(it.0));
            if self.as_stream(parameter.ty.id).is_some() {
                outputs.push(parameter);
            } else if let Some(&(_, primitive)) = stated.next() {
                self.connect_primitive(entry, &parameter, primitive)?;
            } else if parameter.ty.is(Traits::INPUT_PATCH) {
                let primitive = self.primitive_for_patch(&parameter)?;
                self.connect_primitive(entry, &parameter, primitive)?;
            } else {
                plain.push(parameter);
            }
        }
        let has_plain_outputs = plain.iter().any(|it| it.direction != hachure_ir::Direction::In);
        if self.module.modes.input_primitive.is_none() {
            bail!(
                self.module[entry].span,
                "a geometry shader needs a `point`, `line`, `triangle`, `lineadj` or `triangleadj` parameter"
            );
        } else if has_plain_outputs || self.module[entry].result != TypeId::VOID {
            bail!(self.module[entry].span, "a geometry shader's only outputs are its streams");
        }
        self.plan_parameters(&mut plan, entry, &plain)?;
        let prologue = self.take(mark);
        self.connect_streams(entry, &outputs)?;
        self.carry_out(plan, entry, prologue)
    }

    /// Only Direct3D hands a geometry shader patches. A primitive with as many vertices stands in.
    fn primitive_for_patch(&mut self, patch: &Parameter) -> Result<Primitive> {
        let (span, points) = (self.module[patch.variable].span, self.elements_of(patch)?.1);
        let Some(&(_, primitive)) = INPUTS.iter().find(|it| it.1.vertices() == points) else {
            bail!(span, "a patch of {points} points can't be translated: no primitive has as many vertices");
        };
        self.report(Diagnostic::warning(span, format!("the host must draw `{}` instead of patches", primitive.word())));
        Ok(primitive)
    }

    fn connect_primitive(&mut self, entry: FunctionId, parameter: &Parameter, primitive: Primitive) -> Result<()> {
        let (span, vertices) = (self.module[parameter.variable].span, primitive.vertices());
        if self.elements_of(parameter)?.1 != vertices {
            bail!(span, "this primitive has {vertices} vertices, so the array must have as many");
        } else if self.module.modes.input_primitive.replace(primitive).is_some_and(|other| other != primitive) {
            bail!(span, "an earlier parameter states another primitive");
        }
        let arrayed = self.connect_array(parameter, Storage::Input, Flags::empty())?;
        self.read_array(entry, parameter, &arrayed.side, &arrayed.wire)
    }

    /// Declares the outputs for the stream `parameters`, and takes streams out of all functions.
    fn connect_streams(&mut self, entry: FunctionId, parameters: &[Parameter]) -> Result<()> {
        let (mut streams, earlier) = (Vec::new(), self.module.variables.len());
        self.module.modes.output_primitive = Some(Primitive::Points);
        for (parameter, number) in parameters.iter().zip(0..) {
            let Some((primitive, element)) = self.as_stream(parameter.ty.id) else { continue };
            if number == 4 || parameters.len() > 1 && primitive != Primitive::Points {
                bail!(self.module[parameter.variable].span, "a geometry shader has one stream, or up to 4 of points");
            }
            self.module.modes.output_primitive = Some(primitive);
            let (mut side, first) = (Side::new(Storage::Output), self.module.variables.len());
            let wire =
                self.connect_parameter(&mut side, &Parameter { ty: parameter.ty.with_id(element), ..*parameter })?;
            for id in self.module.variables.ids().skip(first) {
                self.module[id].qualifiers.stream = (parameters.len() > 1).then_some(number);
            }
            streams.push(Stream { parameter: parameter.variable, side, wire });
        }
        let outer = self.module.entry.replace(entry);
        let reached = self.module.reached();
        self.module.entry = outer;
        let helpers: Vec<_> = self.module.definitions().filter(|&id| reached.function(id)).collect();
        let mut is_emitted_elsewhere = false;
        for &function in helpers.iter().chain([&entry]) {
            self.rewrite_function(function, &mut WithoutStreams)?;
            self.replace_statements(function, &mut |parser, statement| parser.stream_statement(statement, &streams))?;
            let mut parameters = std::mem::take(&mut self.module[function].parameters);
            let count = parameters.len();
            parameters.retain(|&id| self.as_stream(self.module[id].ty).is_none());
            is_emitted_elsewhere |= function != entry && parameters.len() < count;
            self.module[function].parameters = parameters;
            self.module.summarize_effects(function);
        }
        if is_emitted_elsewhere {
            self.module.items.sort_by_key(|item| !matches!(item, Item::Variable(id) if id.index() >= earlier));
        }
        Ok(())
    }

    fn stream_statement(&mut self, statement: Stmt, streams: &[Stream]) -> Result<Option<Stmt>> {
        let is_stream = |ty: TypeId| self.as_stream(ty).is_some();
        let operands = match statement.kind {
            StmtKind::Declare(id) if is_stream(self.module[id].ty) => return Ok(None),
            StmtKind::Assign { target, .. } if is_stream(self.module.ty(target)) => return Ok(None),
            StmtKind::Evaluate(call) => match self.module[call].kind {
                ExprKind::Native(_, _, operands) => self.module.arguments(operands),
                _ => return Ok(Some(statement)),
            },
            _ => return Ok(Some(statement)),
        };
        // A function that is handed a stream must be able to tell which by its type.
        let named = streams.iter().position(|it| self.module[operands[0]].kind == ExprKind::Variable(it.parameter));
        let mut alike =
            (0..streams.len()).filter(|&at| self.module[streams[at].parameter].ty == self.module.ty(operands[0]));
        let Some(number) = named.or_else(|| alike.next().filter(|_| alike.next().is_none())) else {
            bail!(statement.span, "this can't be translated, since its type doesn't tell which stream it is");
        };
        if let Some(&vertex) = operands.get(1) {
            self.write_wire(&streams[number].side, &streams[number].wire, vertex, None)?;
        }
        let ops = if operands.len() > 1 {
            [Op::EmitVertex, Op::EmitStreamVertex]
        } else {
            [Op::EndPrimitive, Op::EndStreamPrimitive]
        };
        let number: Exprs = (streams.len() > 1).then(|| self.module.int(number as i32)).into_iter().collect();
        let call = self.module.intrinsic_of(ops[number.len()], &number, TypeId::VOID);
        Ok(Some(self.module.statement(StmtKind::Evaluate(call))))
    }
}

/// Takes the streams out of the arguments of calls.
struct WithoutStreams;

impl Rewrite for WithoutStreams {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ExprKind::Call(function, arguments) = editor[expr].kind else { return Ok(expr) };
        let mut kept = editor.arguments(arguments);
        kept.retain(|argument| !matches!(editor.types.get(editor.ty(*argument)), Type::Native { .. }));
        Ok(if kept.len() < arguments.len() { editor.call(function, &kept) } else { expr })
    }
}
