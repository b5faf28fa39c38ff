//! Places inside repacked buffers: stepping into them, loading from them and storing to them.

use hachure_ir::{
    Editor, ExprId, ExprKind, Exprs, Module, Op, Packing, StmtKind, Storage, Swizzle, TypeId, layout::Rules,
};
use hachure_source::Result;

use super::{
    fit::{Field, Shape},
    words::Address,
};
use crate::statements::Counter;

/// An array is copied by a loop if it is larger than this many bytes.
const MOST_UNROLLED: u32 = 128;

/// A part of a buffer.
#[derive(Clone)]
pub struct Place {
    /// Its type in the source.
    pub ty: TypeId,
    pub at: At,
}

#[derive(Clone)]
pub enum At {
    Typed(ExprId, Shape),
    Words(Address),
    /// It has no bytes.
    Nowhere,
}

impl Place {
    /// The `ty` that is stored in `expr`.
    pub fn typed(module: &mut Module, ty: TypeId, expr: ExprId, shape: Shape) -> Self {
        match shape {
            Shape::Wrapped(inner) => {
                let contents = module.member(expr, 0);
                Self::typed(module, ty, contents, Shape::clone(&inner))
            }

            _ => Self { ty, at: At::Typed(expr, shape) },
        }
    }

    pub fn member(self, module: &mut Module, index: u32) -> Self {
        let ty = module.members(self.ty)[index as usize].ty;
        let at = match self.at {
            At::Typed(base, Shape::Struct(fields)) => match fields[index as usize].clone() {
                Field::Typed(member, shape) => At::Typed(module.member(base, member), shape),
                Field::Words { member, offset, rules } => {
                    At::Words(Address::new(module.member(base, member), offset, rules))
                }
                Field::Absent => At::Nowhere,
            },
            At::Typed(buffer, Shape::Bytes(members)) => {
                let placed = members[index as usize];
                At::Words(Address::new(buffer, placed.offset, placed.rules))
            }
            At::Typed(base, shape) => At::Typed(module.member(base, index), shape),
            At::Words(mut address) => {
                address.member(module, self.ty, index);
                At::Words(address)
            }
            At::Nowhere => At::Nowhere,
        };
        Self { ty, at }
    }

    pub fn index(mut self, module: &mut Module, index: ExprId) -> Self {
        let ty = module.types.element(self.ty).unwrap_or(TypeId::VOID);
        match &mut self.at {
            At::Typed(base, shape) => {
                let shape = if let Shape::Array(element) = shape { Shape::clone(element) } else { Shape::Same };
                let element = module.index(*base, index);
                return Self::typed(module, ty, element, shape);
            }
            At::Words(address) => address.index(module, self.ty, index),
            At::Nowhere => {}
        }
        Self { ty, ..self }
    }

    pub fn swizzle(mut self, module: &mut Module, swizzle: Swizzle) -> Self {
        match &mut self.at {
            At::Typed(base, _) => *base = module.swizzle(*base, swizzle),
            At::Words(address) => address.swizzle(self.ty, swizzle),
            At::Nowhere => {}
        }
        Self { ty: self.ty.with_size(swizzle.components().len() as u8), ..self }
    }

    fn part(&self, module: &mut Module, at: u32) -> Self {
        if module.types.as_struct(self.ty).is_some() {
            return self.clone().member(module, at);
        }
        let index = module.int(at as i32);
        self.clone().index(module, index)
    }

    /// The length of an array whose size isn't fixed.
    pub fn length(&self, module: &mut Module) -> ExprId {
        match &self.at {
            At::Typed(array, _) => module.add(ExprKind::Length(*array), TypeId::INT),
            At::Words(address) => address.length(module, self.ty),
            At::Nowhere => module.int(0),
        }
    }

    /// An expression for it that can be read and assigned, if there is one.
    pub fn as_place(&self, module: &mut Module) -> Option<ExprId> {
        match &self.at {
            At::Typed(expr, Shape::Same) => Some(*expr),
            At::Words(address) => address.as_place(module, self.ty),
            _ => None,
        }
    }

    /// Puts each index that leads here in a temporary, as far as `hold` does.
    pub fn hold_indices(&mut self, editor: &mut Editor<'_>, hold: impl Fn(&mut Editor<'_>, ExprId) -> ExprId) {
        let replace = &mut |editor: &mut Editor<'_>, index| {
            let held = hold(editor, index);
            if let Some(temporary) = editor.root_variable(held).filter(|_| held != index) {
                editor[temporary].name = editor.symbols.intern("index");
            }
            held
        };
        match &mut self.at {
            At::Typed(expr, _) => *expr = map_indices(editor, *expr, replace),
            At::Words(address) => {
                address.memory = map_indices(editor, address.memory, replace);
                address.terms.iter_mut().for_each(|(index, _)| *index = replace(editor, *index));
            }
            At::Nowhere => {}
        }
    }

    /// The length, if this is an array that a loop should copy.
    fn looped(&self, module: &Module) -> Option<u32> {
        let count = module.types.as_array(self.ty)?.1.count()?;
        // There can be any number of empty structs in no bytes at all.
        let size = module.layout(self.ty, Rules::new(Packing::Scalar)).size;
        (size > MOST_UNROLLED || size == 0).then_some(count)
    }

    /// Its value.
    pub fn load(mut self, editor: &mut Editor<'_>) -> Result<ExprId> {
        // A word in a row takes its index twice: for the row, and for the component.
        let is_in_row = matches!(&self.at, At::Words(address) if address.word_type(editor).is_vector());
        if !is_in_row && let Some(place) = self.as_place(editor) {
            return Ok(place);
        }
        if is_in_row || self.ty.scalar().is_none_or(|scalar| scalar.bits() != 32) || !self.ty.is_scalar() {
            self.hold_indices(editor, |editor, index| editor.bind(index));
        }
        match &self.at {
            At::Nowhere => return Ok(editor.zero(self.ty)),
            At::Words(address) if is_leaf(editor, self.ty) => return address.load(editor, self.ty),
            _ => {}
        }
        if let Some(count) = self.looped(editor) {
            let copy = editor.local("elements", self.ty);
            repeat(editor, count, |editor, index| {
                let value = self.clone().index(editor, index).load(editor)?;
                let element = editor.index(copy, index);
                editor.emit(StmtKind::assign(element, value));
                Ok(())
            })?;
            return Ok(copy);
        }
        let parts: Exprs =
            (0..editor.part_count(self.ty)).map(|at| self.part(editor, at).load(editor)).collect::<Result<_>>()?;
        Ok(if parts.is_empty() { editor.zero(self.ty) } else { editor.construct(self.ty, &parts) })
    }

    /// Assigns `value` to it.
    pub fn store(mut self, editor: &mut Editor<'_>, mut value: ExprId) -> Result<()> {
        // It may take several statements, and the later ones must not see what the earlier ones wrote.
        if !self.ty.is_scalar() || self.ty.scalar().is_some_and(|it| it.bits() > 32) {
            self.hold_indices(editor, steady);
            value = steady(editor, value);
        }
        self.store_parts(editor, value)
    }

    fn store_parts(&self, editor: &mut Editor<'_>, value: ExprId) -> Result<()> {
        match &self.at {
            At::Nowhere => {}
            At::Typed(place, Shape::Same) => editor.emit(StmtKind::assign(*place, value)),
            At::Words(address) if is_leaf(editor, self.ty) => address.store(editor, value)?,
            _ => match self.looped(editor) {
                Some(count) => repeat(editor, count, |editor, index| {
                    let element = editor.index(value, index);
                    self.clone().index(editor, index).store_parts(editor, element)
                })?,
                None => {
                    for at in 0..editor.part_count(self.ty) {
                        let part = editor.part(value, at);
                        self.part(editor, at).store_parts(editor, part)?;
                    }
                }
            },
        }
        Ok(())
    }
}

fn is_leaf(module: &Module, ty: TypeId) -> bool {
    !ty.is_matrix() && module.types.as_array(ty).is_none() && module.types.as_struct(ty).is_none()
}

/// An expression for `value` that is cheap to repeat, and that no write to a buffer changes.
fn steady(editor: &mut Editor<'_>, value: ExprId) -> ExprId {
    let mut is_in_buffer =
        |part: ExprId| matches!(editor[part].kind, ExprKind::Variable(id) if editor[id].storage == Storage::Buffer);
    if editor.any(value, &mut is_in_buffer) { editor.capture(value) } else { editor.bind(value) }
}

fn map_indices(
    editor: &mut Editor<'_>,
    path: ExprId,
    replace: &mut impl FnMut(&mut Editor<'_>, ExprId) -> ExprId,
) -> ExprId {
    let kind = match editor[path].kind {
        ExprKind::Member(base, index) => ExprKind::Member(map_indices(editor, base, replace), index),
        ExprKind::Swizzle(base, swizzle) => ExprKind::Swizzle(map_indices(editor, base, replace), swizzle),
        ExprKind::Index(base, index) => {
            let base = map_indices(editor, base, replace);
            // The mark has to stay where the buffer is used.
            if let ExprKind::Intrinsic(op @ Op::NonUniform, arguments) = editor[index].kind {
                let inner = replace(editor, editor[arguments][0]);
                let ty = editor.ty(inner);
                ExprKind::Index(base, editor.intrinsic_of(op, &[inner], ty))
            } else {
                ExprKind::Index(base, replace(editor, index))
            }
        }
        kind => kind,
    };
    let ty = editor.ty(path);
    if kind == editor[path].kind { path } else { editor.add(kind, ty) }
}

/// Emits `for (int i = 0; i < count; i++)` around what `body` emits.
fn repeat(editor: &mut Editor<'_>, count: u32, body: impl FnOnce(&mut Editor<'_>, ExprId) -> Result<()>) -> Result<()> {
    let counter = Counter::new(editor);
    let body = editor.nested(|editor| body(editor, counter.index))?;
    let repeated = counter.repeat(editor, count, body);
    editor.push(repeated);
    Ok(())
}
