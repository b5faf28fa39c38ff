//! Reading types: modifiers, names with their arguments, and array dimensions.

use hachure_ir::{
    ArraySize, BufferForm, Dimension, ExprId, ExprKind, Scalar, Scalars, StructKind, TextureClass, TextureType, Type,
    TypeId,
};
use hachure_source::{Result, Span, TokenKind, bail};
use smallvec::SmallVec;

use super::{
    Parser,
    attributes::Annotations,
    names::Binding,
    templates::Argument,
    types::{Flavor, Traits, Ty},
    words::{Keyword, Modifiers, Object, Word},
};

/// Where the parser stands in relation to the angle brackets of template arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Angles {
    #[default]
    Outside,
    /// Directly inside them, so that `>` is no operator.
    Inside,
    /// Between the two halves of a `>>`.
    HalfClosed,
}

/// The modifiers that belong to the type, and not to what is declared.
const TYPE_MODIFIERS: [(Modifiers, Traits); 5] = [
    (Modifiers::CONST, Traits::CONST),
    (Modifiers::ROW_MAJOR, Traits::ROW_MAJOR),
    (Modifiers::COLUMN_MAJOR, Traits::COLUMN_MAJOR),
    (Modifiers::UNORM, Traits::UNORM),
    (Modifiers::SNORM, Traits::SNORM),
];

const RAY_FIELDS: &[(&str, TypeId)] =
    &[("Origin", TypeId::VEC3), ("TMin", TypeId::FLOAT), ("Direction", TypeId::VEC3), ("TMax", TypeId::FLOAT)];

impl Parser<'_> {
    /// The next token, if it is a modifier here. Most can be names too, but then no other word follows them.
    #[inline]
    pub(super) fn modifier(&self) -> Option<Modifiers> {
        let Word::Modifier(modifier) = self.word_at(0)? else { return None };
        let next = self.peek_at(1).kind;
        let before_attribute = next == TokenKind::LeftBracket && self.peek_at(2).kind == TokenKind::LeftBracket;
        (before_attribute || matches!(next, TokenKind::Identifier | TokenKind::ColonColon)).then_some(modifier)
    }

    #[inline]
    fn modifiers(&mut self, notes: &mut Annotations) -> Result<()> {
        if matches!(self.word_at(0), Some(Word::Modifier(_))) { self.present_modifiers(notes) } else { Ok(()) }
    }

    fn present_modifiers(&mut self, notes: &mut Annotations) -> Result<()> {
        while let Some(modifier) = self.modifier() {
            notes.modifiers |= modifier;
            self.advance();
            let attributes = self.attributes()?;
            self.annotate(&attributes, notes)?;
        }
        Ok(())
    }

    /// Reads a type with its modifiers, which are added to `notes`.
    pub(super) fn modified_type(&mut self, notes: &mut Annotations) -> Result<Ty> {
        self.modifiers(notes)?;
        let start = self.peek().span;
        let Some(mut ty) = self.try_type()? else {
            return Err(
                match self.peek().symbol().filter(|&name| self.keyword().is_none() && self.look_up(name).is_none()) {
                    Some(name) if self.module[name].contains("16_t") => {
                        self.undeclared(name, start).with_note("16-bit types need `--enable-16bit-types`")
                    }
                    Some(name) => self.unknown_name(name, start),
                    None => self.expected("a type"),
                },
            );
        };
        self.modifiers(notes)?;
        let (modifiers, innermost) = (notes.modifiers, self.module.types.innermost(ty.id));
        if modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR) {
            if !innermost.is_matrix() || modifiers.contains(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR) {
                bail!(start, "only a matrix can be `row_major` or `column_major`, and not both");
            }
            ty.traits -= Traits::ORDER;
        } else if innermost.is_matrix() && !ty.is(Traits::ORDER) && self.angles == Angles::Outside {
            // In DXC the pragma has no bearing on a template's argument, such as a structured buffer's element.
            ty.traits |= self.matrix_order;
        }
        if modifiers.intersects(Modifiers::UNORM | Modifiers::SNORM) && !innermost.is_of(Scalars::FLOATS) {
            bail!(start, "only floating-point types can be `unorm` or `snorm`");
        }
        for (_, traits) in TYPE_MODIFIERS.into_iter().filter(|&(modifier, _)| modifiers.contains(modifier)) {
            ty.traits |= traits;
        }
        Ok(ty)
    }

    /// Reads a type that declares nothing, as in a cast: `const float[4]`.
    pub(super) fn abstract_type(&mut self) -> Result<Ty> {
        let ty = self.modified_type(&mut Annotations::default())?;
        Ok(self.dimensions(ty)?.0)
    }

    /// Whether a type starts here, other than as a constructor or as the start of a longer name.
    pub(super) fn at_type(&mut self) -> Result<bool> {
        if self.modifier().is_some()
            || matches!(self.keyword(), Some(Keyword::Struct | Keyword::Enum | Keyword::Interface))
        {
            return Ok(true);
        }
        let start = self.position;
        let Some(ty) = self.try_type()? else { return Ok(false) };
        let is_constructor = self.at(TokenKind::LeftParen);
        self.type_ahead = Some((start, self.position, ty));
        self.position = start;
        Ok(!is_constructor)
    }

    /// Reads a type without modifiers, if one starts here.
    #[inline]
    pub(super) fn try_type(&mut self) -> Result<Option<Ty>> {
        if let Some((_, end, ty)) = self.type_ahead.take().filter(|ahead| ahead.0 == self.position) {
            self.position = end;
            return Ok(Some(ty));
        }
        let token = self.peek();
        let Some(name) = token.symbol() else {
            return if token.kind == TokenKind::ColonColon { self.declared_type() } else { Ok(None) };
        };
        match (self.words[name.index()], self.look_up(name)) {
            (Word::Keyword(keyword), _) => self.keyword_type(keyword),
            (_, Some(Binding::Type(_) | Binding::Namespace(_) | Binding::Template(_))) => self.declared_type(),
            (Word::Numeric(ty), None) => {
                self.advance();
                Ok(Some(ty))
            }
            (Word::Object(object), None) => {
                self.advance();
                self.object_type(object, token.span).map(Some)
            }
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn declared_type(&mut self) -> Result<Option<Ty>> {
        let start = self.position;
        let path = self.path()?;
        match path.binding {
            Some(Binding::Type(ty)) => return Ok(Some(ty)),
            Some(Binding::Template(_)) => bail!(path.span, "`{}` needs template arguments", &self.module[path.name]),
            _ => self.position = start,
        }
        Ok(None)
    }

    #[inline(never)]
    fn keyword_type(&mut self, keyword: Keyword) -> Result<Option<Ty>> {
        use Keyword::{Decltype, Enum, Interface, Struct, Typename, Unsigned, Void};
        if !matches!(keyword, Void | Struct | Interface | Enum | Typename | Unsigned | Decltype) {
            return Ok(None);
        }
        let span = self.advance().span;
        self.descend()?;
        let ty = match keyword {
            Struct | Interface => Some(self.record_type(keyword)?),
            Enum => Some(self.enumeration()?),
            Typename => self.declared_type()?,
            Decltype => Some(self.unevaluated(Self::parenthesized)?.ty),
            Unsigned => match self.try_type()?.unwrap_or(Ty::INT) {
                ty @ Ty { id, .. } if id.is_of(Scalars::INTEGERS) => {
                    id.scalar().map(|scalar| ty.with_id(id.with_scalar(scalar.unsigned())))
                }
                other => bail!(span, "`{}` can't be unsigned", self.describe(other)),
            },
            _ => Some(Ty::VOID),
        };
        self.ascend();
        Ok(ty)
    }

    #[inline(never)]
    fn object_type(&mut self, object: Object, span: Span) -> Result<Ty> {
        use Argument::{Number, Type as Of};
        let arguments = if self.at(TokenKind::Less) { self.template_arguments()? } else { Default::default() };
        let side = |count: i64| u8::try_from(count).ok().filter(|count| (1..=4).contains(count));
        let simple = match (object, &arguments[..]) {
            (Object::Vector, []) => return Ok(TypeId::VEC4.into()),
            (Object::Matrix, []) => return Ok(TypeId::matrix(Scalar::F32, 4, 4).into()),
            (Object::Vector | Object::Matrix, &[Of(element), ref sides @ ..])
                if element.id.is_scalar() && !element.is(Traits::SINGLE) =>
            {
                let side_at = |at: usize| sides.get(at).map_or(Some(4), |it| it.number().and_then(side));
                let shape = match (object, side_at(0), side_at(1), sides.len()) {
                    (Object::Vector, Some(size), _, ..2) => TypeId::vector(Scalar::F32, size),
                    (Object::Matrix, Some(rows), Some(columns), ..3) => TypeId::matrix(Scalar::F32, rows, columns),
                    _ => bail!(span, "a vector has one size and a matrix two, each from 1 to 4"),
                };
                let mut ty = element.with_id(element.shaped(shape).id);
                ty.traits.set(Traits::SINGLE, shape.is_scalar());
                return Ok(ty);
            }
            (Object::Texture(texture, traits), []) if texture.class != TextureClass::Storage => {
                return self.texture_type(texture, traits, TypeId::VEC4.into(), span);
            }
            (Object::Texture(texture, traits), &[Of(element), ref samples @ ..])
                if samples.len() <= usize::from(texture.multisampled) =>
            {
                return self.texture_type(texture, traits, element, span);
            }
            (Object::Buffer(form @ BufferForm::Bytes(_), traits), []) => {
                return Ok(Ty { traits, ..self.buffer_type(form, Ty::UINT).into() });
            }
            (Object::Buffer(form, traits), &[Of(element)]) if !matches!(form, BufferForm::Bytes(_)) => {
                self.require_complete(element, span)?;
                let needs_struct = matches!(form, BufferForm::Constant | BufferForm::TextureBuffer);
                if needs_struct && self.user_struct(element.id).is_none()
                    || self.module.is_opaque(element.id)
                    || self.is_unsized(element.id)
                {
                    bail!(span, "this kind of buffer can't hold a `{}`", self.describe(element));
                }
                return Ok(Ty { traits, ..self.buffer_type(form, element).into() });
            }
            (Object::Patch(traits), &[Of(element), Number(count @ 0..=32)]) => {
                let patch = self.array_of(element, ArraySize::Fixed(count.max(1) as u32), span)?;
                return Ok(Ty { traits: patch.traits | traits | Traits::CONST, ..patch });
            }
            (Object::Stream(primitive), &[Of(element)]) => return self.stream_type(primitive, element, span),
            (Object::RayQuery, &[Number(flags), ..]) => return Ok(self.ray_query_type(flags as u32)),
            (Object::Ray, []) => return Ok(self.predeclared_struct("RayDesc", RAY_FIELDS)),
            (Object::TriangleAttributes, []) => {
                let fields = [("barycentrics", TypeId::VEC2)];
                return Ok(self.predeclared_struct("BuiltInTriangleIntersectionAttributes", &fields));
            }
            (Object::EitherSampler, []) => match self.legacy_dimension() {
                Some(dimension) => {
                    let texture = TextureType::new(TextureClass::Combined, dimension);
                    return self.texture_type(texture, Traits::ANY_DIMENSION, TypeId::VEC4.into(), span);
                }
                None => Type::Sampler,
            },
            (Object::Sampler, []) => Type::Sampler,
            (Object::ComparisonSampler, []) => Type::ComparisonSampler,
            (Object::AccelerationStructure, []) => Type::AccelerationStructure,
            (Object::String, []) => Type::String,
            (Object::EffectTexture | Object::EffectState, _) => {
                bail!(span, "only an effect's global can have this type")
            }
            _ => bail!(span, "this type doesn't take these template arguments"),
        };
        Ok(self.module.types.intern(simple).into())
    }

    /// What a plain `sampler` samples, in a source that is written for Direct3D 9.
    fn legacy_dimension(&self) -> Option<Dimension> {
        let mentions = |stem: &str| {
            ["", "lod", "bias", "proj", "grad"]
                .iter()
                .any(|form| self.module.symbols.get(&[stem, form].concat()).is_some())
        };
        [("tex2D", Dimension::D2), ("texCUBE", Dimension::Cube), ("tex3D", Dimension::D3), ("tex1D", Dimension::D1)]
            .into_iter()
            .find_map(|(stem, dimension)| mentions(stem).then_some(dimension))
    }

    fn texture_type(&mut self, mut texture: TextureType, mut traits: Traits, element: Ty, span: Span) -> Result<Ty> {
        self.require_complete(element, span)?;
        let (count, mut flavor) = (self.scalar_count(element.id), element.flavor);
        let is_all = |&scalar: &Scalar| {
            !self.module.type_contains(element.id, &|part| {
                !matches!(part, Type::Struct(_) | Type::Array(..))
                    && !matches!(part, Type::Numeric(its, _) if its == scalar)
            })
        };
        let scalar = element.id.scalar().or_else(|| Scalar::ALL.into_iter().find(is_all));
        let Some(scalar) = scalar.filter(|_| (1..=4).contains(&count)) else {
            bail!(span, "a texel is one to four numbers of one type, not a `{}`", self.describe(element));
        };
        if !element.id.is_scalar() && !element.id.is_vector() {
            if texture.class == TextureClass::Storage {
                bail!(span, "a texel that can be written is a scalar or a vector, not a `{}`", self.describe(element));
            }
            flavor = Flavor::Texels(element.id);
        }
        (texture.scalar, texture.components) = (scalar, count as u8);
        if scalar == Scalar::Bool {
            texture.scalar = Scalar::U32;
            traits |= Traits::BOOL_TEXELS;
        }
        traits |= element.traits & (Traits::UNORM | Traits::SNORM | Traits::SINGLE);
        Ok(Ty { id: self.module.types.intern(Type::Texture(texture)), flavor, traits })
    }

    /// One of the structs that HLSL declares by itself, which is listed when it is first named.
    pub(super) fn predeclared_struct(&mut self, name: &str, fields: &[(&str, TypeId)]) -> Ty {
        let name = self.module.symbols.intern(name);
        let known = self.module.structs.iter().find(|(_, known)| known.name == name).map(|(id, _)| id);
        if let Some(id) = known {
            return self.module.types.intern(Type::Struct(id)).into();
        }
        let (id, ty) = self.add_record(name, StructKind::Global);
        for &(name, ty) in fields {
            let name = self.module.symbols.intern(name);
            self.add_field(id, self.new_member(name, ty.into(), self.module.span), ty.into(), Annotations::default());
        }
        self.records[id.index()].complete = true;
        self.module.items.insert(0, hachure_ir::Item::Struct(id));
        ty.into()
    }

    /// Reads any array dimensions after an `element`. Also returns the outermost length, if it names a constant.
    #[inline]
    pub(super) fn dimensions(&mut self, element: Ty) -> Result<(Ty, Option<ExprId>)> {
        if self.at(TokenKind::LeftBracket) { self.array_dimensions(element) } else { Ok((element, None)) }
    }

    fn array_dimensions(&mut self, mut ty: Ty) -> Result<(Ty, Option<ExprId>)> {
        let mut sizes = SmallVec::<[_; 2]>::new();
        while self.eat(TokenKind::LeftBracket) {
            let start = self.previous();
            let length = if self.at(TokenKind::RightBracket) { None } else { Some(self.unevaluated(Self::enclosed)?) };
            self.expect(TokenKind::RightBracket)?;
            let span = self.since(start);
            let size = match length {
                None => ArraySize::Runtime,
                Some(length) if length.ty.id.is_of(Scalars::FLOATS) => bail!(span, "an array's length is an integer"),
                Some(length) => match self.default_count(length.expr)? {
                    0 => bail!(span, "an array needs at least one element"),
                    count if self.module[length.expr].is_constant() => ArraySize::Fixed(count),
                    default => ArraySize::Specialized { length: length.expr, default },
                },
            };
            sizes.push((size, length.map(|length| length.expr), span));
        }
        for &(size, _, span) in sizes.iter().rev() {
            ty = self.array_of(ty, size, span)?;
        }
        let names_constant = |&length: &ExprId| {
            self.module[length].is_constant()
                && self.module.ty(length).is_of(Scalars::INTEGERS)
                && self.module.any(length, &mut |part| matches!(self.module[part].kind, ExprKind::Variable(_)))
        };
        Ok((ty, sizes[0].1.filter(names_constant)))
    }

    /// Takes the `>` that closes template arguments, which may be half of a `>>`.
    pub(super) fn close_angle(&mut self, outer: Angles) -> Result<()> {
        match self.angles {
            Angles::HalfClosed => self.position += 1,
            _ if outer == Angles::Inside && self.at(TokenKind::ShiftRight) => {
                self.angles = Angles::HalfClosed;
                return Ok(());
            }
            _ => drop(self.expect(TokenKind::Greater)?),
        }
        self.angles = outer;
        Ok(())
    }
}
