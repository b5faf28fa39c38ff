//! The one walk over the code, which hands each construct that HLSL says differently to the file that knows it.

use hachure_ir::{
    AssignStyle, BinaryOp, Editor, ExprId, ExprKind, ExprList, Exprs, FunctionId, Op, Rewrite, Scalar, Scalars,
    ShaderModel, Stmt, StmtKind, Storage, Swizzle, Target, TextureOp, TypeId, VariableId, intrinsic::Traits,
};
use hachure_source::Result;
use smallvec::SmallVec;

use super::{
    Model, arguments, control, entry, entry::Entry, intrinsics, literals, memory, texture_arrays, textures,
    users::Users,
};

pub(super) struct Code<'a> {
    pub(super) model: Model,
    pub(super) entry: &'a Entry,
    pub(super) users: &'a Users,
    /// The initializer of the local being declared, where a constructor can stay as a list in braces.
    pub(super) initializer: Option<ExprId>,
    /// The function that constructs each struct, by its index.
    pub(super) constructors: Vec<Option<FunctionId>>,
    /// The variables of the latest `for` loops.
    pub(super) counters: SmallVec<[VariableId; 8]>,
    overloads: literals::Overloads,
}

impl Rewrite for Code<'_> {
    #[inline]
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        match editor[expr].kind {
            ExprKind::Literal(_) => Ok(Some(expr)),
            ExprKind::Variable(id) => match self.entry.value_of(id) {
                Some(value) => Ok(Some(value)),
                None => self.whole_array(editor, expr),
            },
            ExprKind::Index(base, index) => match self.entry.arrayed(editor, base) {
                Some((array, port)) => {
                    let index = editor.visit(self, index)?;
                    let index = as_unsigned(editor, index).unwrap_or(index);
                    Ok(Some(entry::element(editor, array, index, port)))
                }
                None => Ok(None),
            },
            ExprKind::Construct(_) if self.initializer.take() == Some(expr) => self.braces(editor, expr).map(Some),
            _ => Ok(None),
        }
    }

    #[inline]
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let ty = editor.ty(expr);
        match editor[expr].kind {
            ExprKind::Swizzle(base, swizzle) => Ok(narrow(editor, expr, base, swizzle)),
            ExprKind::Convert(value) if ty == TypeId::UINT => Ok(as_unsigned(editor, value).unwrap_or(expr)),
            ExprKind::Index(base, index) if as_unsigned(editor, index).is_some() => {
                let index = as_unsigned(editor, index).unwrap_or(index);
                let expr = editor.index(base, index);
                self.expression(editor, expr)
            }
            // DXC's SPIR-V drops a store to an indexed swizzle.
            ExprKind::Index(base, index) if matches!(editor[base].kind, ExprKind::Swizzle(..)) => {
                let component =
                    editor.evaluate_integer(index).filter(|&it| (0..editor.ty(base).rows().into()).contains(&it));
                Ok(component.map_or(expr, |component| editor.part(base, component as u32)))
            }
            ExprKind::Binary(op, left, right) => Ok(operator(editor, expr, op, left, right)),
            ExprKind::Index(base, _) | ExprKind::Member(base, _) if !editor.ty(base).is_numeric() => {
                match memory::bytes_at(editor, expr) {
                    Some(place) => memory::load(editor, self.model, place),
                    None => self.part_of_aggregate(editor, expr, base),
                }
            }
            ExprKind::Construct(_) | ExprKind::Select(..) if !ty.is_numeric() => self.aggregate(editor, expr),
            ExprKind::Length(array) => memory::length(editor, self.model, array),
            ExprKind::Intrinsic(op, arguments) => {
                intrinsics::lower(editor, self, expr, op, arguments).map(|call| literals::call(editor, call))
            }
            ExprKind::Native(..) => Ok(literals::call(editor, expr)),
            ExprKind::Texture(..) if self.model.0 < ShaderModel::V5_1 => texture_arrays::lower(editor, self, expr),
            ExprKind::Texture(..) => textures::lower(editor, self.model, expr),
            ExprKind::Call(function, list) => Ok(self.call(editor, expr, function, list)),
            _ => Ok(expr),
        }
    }

    #[inline]
    fn enter_statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        let (root, declared) = match statement.kind {
            StmtKind::Declare(id) => {
                self.initializer = editor[id].initializer;
                (self.initializer, Some(id))
            }
            StmtKind::Evaluate(expr) => (Some(expr), None),
            StmtKind::Loop(ref it) => {
                // Forgetting one costs no more than a choice that FXC would have folded.
                if self.counters.len() >= 32 {
                    self.counters.remove(0);
                }
                let declared = |it: &Stmt| if let StmtKind::Declare(id) = it.kind { Some(id) } else { None };
                self.counters.extend(it.init.iter().filter_map(declared).take(1));
                (None, None)
            }
            StmtKind::Assign { target, value, .. } if !matches!(editor[target].kind, ExprKind::Variable(_)) => {
                return Ok((!memory::store(editor, self, target, value)?).then_some(statement));
            }
            _ => (None, None),
        };
        let Some(call) = root.filter(|&root| editor[root].has_effects()) else { return Ok(Some(statement)) };
        match editor[call].kind {
            ExprKind::Intrinsic(op, _) if op.is(Traits::ATOMIC) => memory::atomic(editor, self, call, declared)?,
            ExprKind::Texture(TextureOp::Atomic(_), ..) => memory::atomic(editor, self, call, declared)?,
            _ => return arguments::copy_out(editor, self, statement, call),
        }
        Ok(None)
    }

    #[inline]
    fn statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<()> {
        match statement.kind {
            StmtKind::Return(None) if editor.function == Some(self.entry.function) => self.entry.leave(editor),
            // What is left of an operation that became statements.
            StmtKind::Evaluate(expr) if !editor[expr].has_effects() => {}
            StmtKind::Switch { .. } => {
                self.model.require(ShaderModel::V4_0, statement.span, "`switch`")?;
                control::switch(editor, statement);
            }
            StmtKind::Assign { mut target, value, mut style } => {
                let mut value = self.list_to_value(editor, value);
                if let ExprKind::Convert(field) = editor[target].kind {
                    (target, value) = (
                        field,
                        as_unsigned(editor, value).unwrap_or_else(|| editor.convert_implicitly(value, Scalar::U32)),
                    );
                }
                // DXC's SPIR-V breaks on `v.zx++`.
                if style != AssignStyle::Plain && !editor.ty(target).is_scalar() {
                    style = AssignStyle::Compound;
                }
                statement.kind = StmtKind::Assign { target, value, style };
                if control::needs_branches(editor, self.model, target) {
                    control::store(editor, target, value);
                } else {
                    editor.push(statement);
                }
            }
            StmtKind::Return(Some(value)) => {
                let value = self.list_to_value(editor, value);
                editor.emit(StmtKind::Return(Some(value)));
            }
            _ => editor.push(statement),
        }
        Ok(())
    }
}

impl<'a> Code<'a> {
    pub(super) fn new(model: Model, entry: &'a Entry, users: &'a Users) -> Self {
        Self {
            model,
            entry,
            users,
            initializer: None,
            constructors: Vec::new(),
            counters: SmallVec::new(),
            overloads: Default::default(),
        }
    }

    /// Makes the arguments of a call fit to be passed: no lists, and no literals that leave the overload in doubt.
    pub(super) fn call(
        &mut self,
        editor: &mut Editor<'_>,
        call: ExprId,
        function: FunctionId,
        list: ExprList,
    ) -> ExprId {
        let mut arguments = editor.arguments(list);
        for argument in &mut arguments {
            let value = self.list_to_value(editor, *argument);
            *argument = self.overloads.argument(editor, function, value);
        }
        if arguments[..] == editor[list] { call } else { editor.call(function, &arguments) }
    }

    /// The values of all the vertices, if `expr` is an arrayed input.
    fn whole_array(&self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let Some((array, port)) = self.entry.arrayed(editor, expr) else { return Ok(None) };
        if editor[port.variable].storage == Storage::Output {
            return Err(self.model.lacks(editor.span, "the outputs of all vertices as one array", Target::Vulkan));
        }
        let (ty, last) = (editor.ty(expr), super::stages::input_vertices(editor) - 1);
        let elements: Exprs = (0..editor.part_count(ty))
            .map(|index| {
                let index = editor.int(index.min(last) as i32);
                entry::element(editor, array, index, port)
            })
            .collect();
        let elements = editor.list(&elements);
        Ok(Some(editor.add(ExprKind::Construct(elements), ty)))
    }
}

/// The `uint` that `value` was converted from, if it is an `int` such as a system value.
#[inline]
fn as_unsigned(editor: &Editor<'_>, value: ExprId) -> Option<ExprId> {
    match editor[value].kind {
        ExprKind::Convert(inner) if editor.ty(value) == TypeId::INT && editor.ty(inner) == TypeId::UINT => Some(inner),
        _ => None,
    }
}

/// Undoes the widening of a texel or system value, where a swizzle picks only what was there before.
fn narrow(editor: &mut Editor<'_>, expr: ExprId, base: ExprId, swizzle: Swizzle) -> ExprId {
    let ExprKind::Construct(parts) = editor[base].kind else { return expr };
    let (picked, first) = (swizzle.components(), editor[parts][0]);
    let size = editor.ty(first).rows();
    if picked.windows(2).all(|pair| pair[0] + 1 == pair[1]) && (picked[0] >= size || picked.len() == size.into()) {
        editor.components(base, picked[0], picked.len() as u8)
    } else if picked.iter().all(|&component| component < size) {
        editor.swizzle(first, swizzle)
    } else {
        expr
    }
}

fn operator(editor: &mut Editor<'_>, expr: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
    if let Some(typed) = literals::narrow(editor, expr, op, left, right) {
        return typed;
    }
    let ty = editor.ty(expr);
    let Some(scalar) = ty.scalar().filter(|scalar| scalar.is_signed()) else { return expr };
    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) && editor.ty(right).is_of(Scalars::UNSIGNED) {
        // An unsigned count would make an unsigned value of a literal, and in FXC of anything.
        let count = editor.convert(right, scalar);
        let shift = editor.binary(op, left, count);
        return literals::wrapping(editor, shift, op, left, count);
    }
    literals::wrapping(editor, expr, op, left, right)
}

/// Whether `op` takes its arguments as HLSL's function of that name does.
pub(super) fn is_spelled_by_printer(op: Op) -> bool {
    !op.row().hlsl.is_empty() || (Op::LessThan..=Op::NotEqual).contains(&op)
}
