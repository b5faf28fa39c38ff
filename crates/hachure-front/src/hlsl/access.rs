//! Reaching into values: fields, swizzles, elements and methods.

use hachure_ir::{ArraySize, BufferForm, ExprId, Exprs, Letters, Op, StructId, Swizzle, Type};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    Parser,
    names::{Binding, Path},
    types::{Access, Field, Traits, Ty, Value},
    words::Keyword,
};

impl Parser<'_> {
    /// Reads what follows a `.`. The whole expression began at `start`.
    pub(super) fn member(&mut self, base: Value, start: Span) -> Result<Value> {
        if let (Some(name), false) = (self.peek().symbol(), self.peek_at(1).kind == TokenKind::ColonColon)
            && self.keyword().is_none()
        {
            let span = self.advance().span;
            if base.ty.id.is_vector() {
                self.since(start);
                return self.swizzle(base, name, span);
            } else if let Some(id) = self.user_struct(base.ty.id)
                && let Some(&field) = self.records[id.index()].field(name)
            {
                self.since(start);
                return Ok(self.field(base, field));
            }
            self.position -= 1;
        }
        self.any_member(base, start)
    }

    /// Like [`Self::member`], which settles only the commonest cases by itself.
    #[inline(never)]
    fn any_member(&mut self, base: Value, start: Span) -> Result<Value> {
        let mut base = self.contents(base);
        self.eat_keyword(Keyword::Template);
        while self.peek_at(1).kind == TokenKind::ColonColon {
            let (name, span) = self.name()?;
            match self.look_up(name) {
                Some(Binding::Type(ty)) if self.levels_to_base(base.ty.id, ty.id).is_some() => {
                    base = self.cast(base, ty)?
                }
                _ => bail!(span, "`{}` is not a base of `{}`", &self.module[name], self.describe(base.ty)),
            }
            self.advance();
        }
        let (name, span) = if self.eat_keyword(Keyword::Operator) { self.operator_name()? } else { self.name()? };
        self.since(start);
        match self.module.types.get(base.ty.id) {
            Type::Numeric(..) if base.ty.id.is_matrix() => self.matrix_swizzle(base, name, span),
            Type::Numeric(..) => self.swizzle(base, name, span),
            Type::Struct(id) if !self.module[id].is_block() => {
                let record = &self.records[id.index()];
                if let Some(&field) = record.field(name) {
                    return Ok(self.field(base, field));
                }
                let path =
                    Path { name, span, binding: record.space.and_then(|space| self.look_up_in(Some(space), name)) };
                match path.binding {
                    Some(Binding::Field(class)) => self.inherited_field(base, class, name),
                    Some(Binding::Functions(methods)) => self.call(path, methods, Some(base)),
                    Some(_) => self.named_value(path),
                    None => Err(self.no_member(base.ty, name, span)),
                }
            }
            Type::Array(_, ArraySize::Fixed(count)) if base.ty.is(Traits::PATCH) && &self.module[name] == "Length" => {
                Ok(Value::new(self.module.uint(count), Ty::UINT))
            }
            Type::Texture(texture) => self.texture_member(base, texture, name, span),
            Type::Struct(_) => self.buffer_method(base, name, span),
            Type::Native { .. } | Type::RayQuery => {
                let arguments = self.arguments()?;
                let arguments = self.settled(arguments, 0);
                self.since(start);
                self.stage_method(base, name, &arguments)
            }
            _ => Err(self.no_member(base.ty, name, span)),
        }
    }

    #[cold]
    pub(super) fn no_member(&self, ty: Ty, name: Symbol, span: Span) -> Box<Diagnostic> {
        self.missing_member(ty.id, &format!("`{}`", self.describe(ty)), name, span)
    }

    #[inline]
    pub(super) fn field(&mut self, base: Value, field: Field) -> Value {
        let mut expr = self.module.member(base.expr, field.member);
        if let (Some(bits), Some(scalar)) = (field.bits, field.ty.id.scalar()) {
            let word = self.module.convert(expr, scalar);
            let operands = [word, self.module.int(bits.offset.into()), self.module.int(bits.width.into())];
            expr = self.module.intrinsic_of(Op::BitfieldExtract, &operands, field.ty.id);
        }
        Value { expr, ty: field.ty, access: if field.ty.is(Traits::CONST) { Access::Read } else { base.access } }
    }

    /// The field `name` of `class`, in an object of that class or of one derived from it.
    pub(super) fn inherited_field(&mut self, object: Value, class: StructId, name: Symbol) -> Result<Value> {
        let ty = self.module.types.intern(Type::Struct(class));
        match (self.levels_to_base(object.ty.id, ty), self.records[class.index()].field(name).copied()) {
            (Some(_), Some(field)) => self.cast(object, ty.into()).map(|base| self.field(base, field)),
            _ => Err(self.no_member(object.ty, name, self.module.span)),
        }
    }

    fn swizzle(&mut self, base: Value, name: Symbol, span: Span) -> Result<Value> {
        let fits = |swizzle: &Swizzle| {
            swizzle.letters != Letters::Texture && swizzle.components().iter().all(|&at| at < base.ty.id.rows())
        };
        let Some(swizzle) = Swizzle::parse(&self.module[name]).filter(fits) else {
            return Err(self.no_member(base.ty, name, span));
        };
        let expr = self.module.swizzle(base.expr, swizzle);
        let access = if swizzle.repeats() { Access::Read } else { base.access };
        Ok(Value { expr, ty: base.ty.sized(swizzle.components().len() as u8), access })
    }

    /// `_m00_m11`, or `_11_22`.
    fn matrix_swizzle(&mut self, base: Value, name: Symbol, span: Span) -> Result<Value> {
        let text = &self.module[name];
        let entry = |text: &str| match (text.as_bytes(), self.module[name].starts_with("_m")) {
            (&[b'm', row, column], true) => Some((row.wrapping_sub(b'0'), column.wrapping_sub(b'0'))),
            (&[row, column], false) => Some((row.wrapping_sub(b'1'), column.wrapping_sub(b'1'))),
            _ => None,
        };
        let fits = |&(row, column): &(u8, u8)| row < base.ty.id.columns() && column < base.ty.id.rows();
        let entries: Option<SmallVec<[(u8, u8); 4]>> =
            text.strip_prefix('_').and_then(|text| text.split('_').map(|text| entry(text).filter(fits)).collect());
        let Some(entries) = entries.filter(|entries| entries.len() <= 4) else {
            return Err(self.no_member(base.ty, name, span));
        };
        let repeats = (1..entries.len()).any(|at| entries[..at].contains(&entries[at]));
        let runs: SmallVec<[_; 4]> = entries.chunk_by(|a, b| a.0 == b.0).collect();
        let matrix = match runs.len() {
            1 => base.expr,
            _ if self.is_place(base.expr) => self.pinned(base.expr),
            _ => self.bind(base.expr),
        };
        let pick = |run: &&[(u8, u8)]| {
            let (row, columns) = (self.module.part(matrix, run[0].0.into()), run.iter().map(|entry| entry.1));
            self.module.swizzle(row, Swizzle::new(&columns.collect::<SmallVec<[u8; 4]>>()))
        };
        let parts: Exprs = runs.iter().map(pick).collect();
        let access = if repeats { Access::Read } else { base.access };
        Ok(Value { expr: self.module.concatenate(&parts), ty: base.ty.sized(entries.len() as u8), access })
    }

    /// `base[index]`.
    pub(super) fn index(&mut self, base: Value, index: Value) -> Result<Value> {
        if let Some(texture) = self.module.types.as_texture(base.ty.id) {
            return self.texel(base, texture, index, None);
        }
        let index = self.as_index(index)?;
        if let Some((BufferForm::Structured(access), element)) = self.as_buffer(base.ty.id) {
            return Ok(self.buffer_element(base.expr, index, element, access));
        }
        let element = match self.module.types.element(base.ty.id) {
            Some(element) => element,
            None if base.ty.is(Traits::SINGLE) => base.ty.id,
            None => bail!(self.module.span, "a `{}` can't be indexed", self.describe(base.ty)),
        };
        let mut ty = Ty { id: element, traits: base.ty.traits - Traits::PATCH, ..base.ty };
        if base.ty.id.is_numeric() {
            ty.traits = if base.ty.id.is_matrix() && element.is_scalar() { Traits::SINGLE } else { Traits::empty() };
        }
        self.check_bounds(base, index)?;
        let expr = if element == base.ty.id { base.expr } else { self.module.index(base.expr, index) };
        Ok(Value { expr, ty, access: base.access })
    }

    fn check_bounds(&mut self, base: Value, index: ExprId) -> Result<()> {
        let Some(at) = self.module[index].is_constant().then(|| self.module.evaluate_integer(index)).flatten() else {
            return Ok(());
        };
        let count = match self.module.types.as_array(base.ty.id) {
            Some((_, ArraySize::Fixed(count))) => count,
            Some(_) => u32::MAX,
            None => self.module.part_count(base.ty.id).max(1),
        };
        if !(0..i64::from(count)).contains(&at) {
            bail!(self.module[index].span, "the index {at} is outside a `{}`", self.describe(base.ty));
        }
        Ok(())
    }
}
