//! Declares each buffer in a form that the target has, with the same bytes, and rewrites the code that uses it.

use hachure_ir::{
    BinaryOp, Constructs, Editor, ExprId, ExprKind, Exprs, Item, Loop, LoopKind, MatrixOrder, Module, Op, Packing,
    Rewrite, Scalars, ShaderModel, Stmt, StmtKind, StructId, StructKind, Target, Type, TypeId, VariableId,
    intrinsic::Traits, layout::Rules,
};
use hachure_source::{Result, bail};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{
    declare::{Declared, Source},
    fit::{Fitter, Shape},
    place::{At, Place},
    words::{Address, apply, reinterpret},
};
use crate::{Lowering, resources::items};

pub fn run(lowering: &mut Lowering) -> Result<()> {
    refuse_references(lowering)?;

    let (module, target) = (&mut *lowering.module, lowering.target);
    let sources = module.globals().filter_map(|id| Source::of(module, id));
    let sources: SmallVec<[Source; 4]> = sources.filter(|source| !source.is_native(module, target)).collect();
    let lowers_bytes =
        module.usage.has_intrinsic(Op::BytesAt) && !matches!(target, Target::Hlsl(model) if model >= ShaderModel::V6_2);
    if sources.is_empty() && !lowers_bytes {
        return Ok(());
    }
    let mut fitter = Fitter::new(target);
    let mut buffers: Vec<_> = sources.iter().map(|it| (it.variable, it.declare(module, target, &mut fitter))).collect();
    buffers.retain(|(id, declared)| declared.as_ref().is_none_or(|declared| declared.variable != *id));
    if buffers.is_empty() && !lowers_bytes {
        return Ok(());
    }
    buffers.sort_by_key(|&(id, _)| id);
    let mut pass = Repack { buffers, target, lowers_bytes, is_discarded: false, write_backs: Vec::new() };
    module.rewrite(&mut pass)?;
    let mut unlisted: FxHashSet<StructId> = fitter.mirrors.into_values().flatten().collect();
    items::expand(module, |module, item, items| {
        let Some(declared) = (if let Item::Variable(id) = item { pass.declared(id) } else { None }) else {
            return items.push(item);
        };
        if let Some(declared) = declared {
            unlisted.extend(declared.contents);
            let mut structs = Vec::new();
            list_structs(module, module[declared.variable].ty, &mut unlisted, &mut structs);
            let above = module.comments.start_of_last_run(items);
            items.splice(above..above, structs);
            items.push(Item::Variable(declared.variable));
        }
    });
    Ok(())
}

/// Lists the structs inside a `ty` that are still `unlisted`, each after those that it needs.
fn list_structs(module: &Module, ty: TypeId, unlisted: &mut FxHashSet<StructId>, items: &mut Vec<Item>) {
    let Type::Struct(id) = module.types.innermost_type(ty) else { return };
    let due = unlisted.take(&id);
    if due.is_some() || module[id].is_block() {
        module[id].members.iter().for_each(|member| list_structs(module, member.ty, unlisted, items));
        items.extend(due.map(Item::Struct));
    }
}

fn refuse_references(lowering: &Lowering) -> Result<()> {
    let mut structs = lowering.module.structs.iter();
    match structs.find(|(_, it)| matches!(it.kind, StructKind::Referenced { .. })) {
        Some((_, block)) if !matches!(lowering.target, Target::Vulkan | Target::Spirv) => {
            Err(lowering.unsupported(block.span, "a buffer reference", Target::Vulkan))
        }
        _ => Ok(()),
    }
}

struct Repack {
    /// The source's buffers with what they have become, in the order of their handles.
    buffers: Vec<(VariableId, Option<Declared>)>,
    target: Target,
    /// Whether the source's [`Op::BytesAt`]s are to become words, or in HLSL loads of scalars and vectors.
    lowers_bytes: bool,
    /// Whether the present statement drops the value of its call.
    is_discarded: bool,
    /// The places that the present statement's call writes to, each with the local that it is given instead.
    write_backs: Vec<(Place, ExprId)>,
}

impl Repack {
    fn declared(&self, id: VariableId) -> Option<&Option<Declared>> {
        self.buffers.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| &self.buffers[at].1)
    }

    /// Where `expr` is now, if it is part of a buffer that has changed.
    fn locate(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<Place>> {
        let ty = editor.ty(expr);
        let base = match editor[expr].kind {
            ExprKind::Variable(id) => {
                return Ok(self.declared(id).map(|declared| match declared {
                    Some(declared) => {
                        let variable = editor.variable(declared.variable);
                        Place::typed(editor, ty, variable, declared.shape.clone())
                    }
                    None => Place { ty, at: At::Nowhere },
                }));
            }
            ExprKind::Intrinsic(Op::BytesAt, list) if self.lowers_bytes => {
                return self.locate_bytes(editor, editor[list][0], editor[list][1], ty).map(Some);
            }
            ExprKind::Intrinsic(Op::NonUniform, list) if editor.types.as_struct(ty).is_some() => editor[list][0],
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
            _ => return Ok(None),
        };
        let Some(base) = self.locate(editor, base)? else { return Ok(None) };
        Ok(Some(match editor[expr].kind {
            ExprKind::Member(_, index) => base.member(editor, index),
            ExprKind::Swizzle(_, swizzle) => base.swizzle(editor, swizzle),
            ExprKind::Index(_, index) => {
                let index = editor.visit(self, index)?;
                base.index(editor, index)
            }
            _ => base,
        }))
    }

    fn locate_bytes(&mut self, editor: &mut Editor<'_>, buffer: ExprId, offset: ExprId, ty: TypeId) -> Result<Place> {
        let is_hlsl = self.target.is_hlsl();
        let memory = if is_hlsl { buffer } else { editor.member(buffer, 0) };
        // A matrix by itself has HLSL's default order.
        let rules = Rules { order: MatrixOrder::RowMajor, ..Rules::new(Packing::Structured) };
        let mut address = Address::new(editor.visit(self, memory)?, 0, rules);
        let offset = editor.visit(self, offset)?;
        if is_hlsl || editor.layout(ty, rules).alignment < 4 {
            address.advance(editor, offset, 1);
        } else {
            let word = apply(editor, BinaryOp::Divide, offset, 4);
            address.advance(editor, word, 4);
        }
        Ok(Place { ty, at: At::Words(address) })
    }

    /// Rewrites a call that writes to its arguments. One with no place of its own gets a local, which is stored afterwards.
    fn call(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let mut written = Exprs::new();
        editor.for_each_written_argument(expr, |argument| written.push(argument));
        let mut arguments = Exprs::new();
        editor.for_each_operand(editor[expr].kind, |argument| arguments.push(argument));
        for argument in &mut arguments {
            let place = if written.contains(argument) { self.locate(editor, *argument)? } else { None };
            *argument =
                match place {
                    None => editor.visit(self, *argument)?,
                    Some(Place { at: At::Typed(place, Shape::Same), .. }) => place,
                    Some(mut place) => {
                        place.hold_indices(editor, |editor, index| {
                            if editor[index].is_constant() { index } else { editor.capture(index) }
                        });
                        let value = place.clone().load(editor)?;
                        let local = editor.capture(value);
                        self.write_backs.push((place, local));
                        local
                    }
                };
        }
        Ok(Some(editor.rebuild_with(expr, &arguments)))
    }

    /// Rewrites an atomic, whose word may be of another type than its operands.
    fn atomic(&mut self, editor: &mut Editor<'_>, op: Op, mut arguments: Exprs) -> Result<Option<ExprId>> {
        let Some(place) = self.locate(editor, arguments[0])? else { return Ok(None) };
        let word = match &place.at {
            At::Words(address) => address.atomic_place(editor, place.ty),
            _ => place.clone().load(editor)?,
        };
        for operand in &mut arguments[1..] {
            *operand = editor.visit(self, *operand)?;
        }
        let stored = editor.ty(word);
        arguments[0] = word;
        if stored == place.ty {
            return Ok(Some(editor.intrinsic_of(op, &arguments, stored)));
        }
        if stored.scalar().map(|it| it.bits()) != place.ty.scalar().map(|it| it.bits()) {
            let (ty, stored) = (editor.describe(place.ty), editor.describe(stored));
            bail!(
                editor.span,
                "the target holds this buffer as `{stored}`s, and has no atomic for a `{ty}` among them"
            );
        }
        let is_float_sum = op == Op::AtomicAdd && place.ty.is_of(Scalars::FLOATS);
        let before = if is_float_sum || matches!(op, Op::AtomicMin | Op::AtomicMax) {
            exchange_until_unchanged(editor, op, word, arguments[1])?
        } else {
            arguments[1..].iter_mut().for_each(|operand| *operand = reinterpret(editor, *operand, stored));
            let call = editor.intrinsic_of(op, &arguments, stored);
            if self.is_discarded {
                return Ok(Some(call));
            }
            editor.capture(call)
        };
        Ok(Some(reinterpret(editor, before, place.ty)))
    }
}

/// Emits an atomic that depends on the type of `operand` as a loop of comparisons on `word`, and returns the old word.
fn exchange_until_unchanged(editor: &mut Editor<'_>, op: Op, word: ExprId, operand: ExprId) -> Result<ExprId> {
    let (stored, ty, operand) = (editor.ty(word), editor.ty(operand), editor.capture(operand));
    let (seen, expected) = (editor.capture(word), editor.local("expected", stored));
    let body = editor.nested(|editor| {
        editor.emit(StmtKind::assign(expected, seen));
        let old = reinterpret(editor, expected, ty);
        let new = match op {
            Op::AtomicMin => editor.intrinsic(Op::Min, &[old, operand]),
            Op::AtomicMax => editor.intrinsic(Op::Max, &[old, operand]),
            _ => editor.binary(BinaryOp::Add, old, operand),
        };
        let new = reinterpret(editor, new, stored);
        let exchange = editor.intrinsic_of(Op::AtomicCompareExchange, &[word, expected, new], stored);
        let found = editor.capture(exchange);
        editor.emit(StmtKind::assign(seen, found));
        Ok(())
    })?;
    let (condition, (init, test, step)) = (Some(editor.binary(BinaryOp::NotEqual, seen, expected)), Default::default());
    editor.usage.constructs |= Constructs::LOOP;
    editor.emit(StmtKind::Loop(Box::new(Loop {
        kind: LoopKind::DoWhile,
        init,
        test,
        condition,
        body,
        step,
        hint: None,
    })));
    Ok(seen)
}

impl Rewrite for Repack {
    fn sees_plain_arithmetic(&self) -> bool {
        false
    }

    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        match editor[expr].kind {
            ExprKind::Length(array) => Ok(self.locate(editor, array)?.map(|array| array.length(editor))),
            ExprKind::Intrinsic(op, list) if op.is(Traits::ATOMIC) => self.atomic(editor, op, editor.arguments(list)),
            _ if editor[expr].has_effects() => self.call(editor, expr),
            _ => self.locate(editor, expr)?.map(|place| place.load(editor)).transpose(),
        }
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<Option<Stmt>> {
        self.is_discarded = matches!(statement.kind, StmtKind::Evaluate(_));
        let StmtKind::Assign { target, value, .. } = &mut statement.kind else { return Ok(Some(statement)) };
        let Some(place) = self.locate(editor, *target)? else { return Ok(Some(statement)) };
        *value = editor.visit(self, *value)?;
        match place.as_place(editor) {
            Some(place) => {
                *target = place;
                editor.push(statement);
            }
            None => place.store(editor, *value)?,
        }
        Ok(None)
    }

    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        if !matches!(statement.kind, StmtKind::Evaluate(value) if !editor[value].has_effects()) {
            editor.push(statement);
        }
        self.write_backs.drain(..).try_for_each(|(place, local)| place.store(editor, local))
    }
}
