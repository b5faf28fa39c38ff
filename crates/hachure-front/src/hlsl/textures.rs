//! The methods and subscripts of textures, and Direct3D 9's lookup functions.

use hachure_ir::{
    BinaryOp, Dimension, ExprId, ExprKind, Exprs, Op, Operands, Scalar, Shape, Stage, Stages, Storage, TextureCall,
    TextureClass, TextureOp, TextureType, Type, TypeId,
};
use hachure_source::{Result, Span, Symbol, TokenKind, WordTable, bail};

use super::{
    Parser,
    types::{Access, Flavor, Traits, Ty, Value},
};

/// What the last component of the coordinate means to `tex2D` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegacyLookup {
    /// There is none. Two gradients may follow.
    Plain,
    Bias,
    Level,
    Projected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// Takes these operands after the coordinate, and then optionally an offset, the least level and a status.
    Sample(Operands),
    CompareAtLevelZero,
    /// Gathers this component, comparing or not.
    Gather(u8, Operands),
    /// This component of the IR's level of detail.
    LevelOfDetail(u8),
    Load,
    SubpassLoad,
    Dimensions,
    SamplePosition,
}

#[rustfmt::skip]
static METHODS: WordTable<Method, 64> = {
    use {Method::*, Operands as O};
    const NONE: Operands = O::empty();
    const ROWS: &[(&str, Method)] = &[
        ("Sample", Sample(NONE)), ("SampleBias", Sample(O::BIAS)), ("SampleLevel", Sample(O::LEVEL)),
        ("SampleGrad", Sample(O::GRADIENT_X)), ("SampleCmp", Sample(O::COMPARE)), ("SampleCmpLevelZero", CompareAtLevelZero),
        ("SampleCmpLevel", Sample(O::COMPARE.union(O::LEVEL))), ("SampleCmpBias", Sample(O::COMPARE.union(O::BIAS))),
        ("SampleCmpGrad", Sample(O::COMPARE.union(O::GRADIENT_X))),
        ("Gather", Gather(0, NONE)), ("GatherRed", Gather(0, NONE)), ("GatherGreen", Gather(1, NONE)),
        ("GatherBlue", Gather(2, NONE)), ("GatherAlpha", Gather(3, NONE)), ("GatherCmp", Gather(0, O::COMPARE)),
        ("GatherCmpRed", Gather(0, O::COMPARE)), ("GatherCmpGreen", Gather(1, O::COMPARE)),
        ("GatherCmpBlue", Gather(2, O::COMPARE)), ("GatherCmpAlpha", Gather(3, O::COMPARE)),
        ("CalculateLevelOfDetail", LevelOfDetail(0)), ("CalculateLevelOfDetailUnclamped", LevelOfDetail(1)),
        ("Load", Load), ("SubpassLoad", SubpassLoad), ("GetDimensions", Dimensions), ("GetSamplePosition", SamplePosition),
    ];
    WordTable::new(ROWS)
};

/// The arguments of a method that have yet to be used.
type Rest<'a> = std::slice::Iter<'a, Value>;

impl Parser<'_> {
    /// Reads the rest of `texture.name`.
    pub(super) fn texture_member(
        &mut self,
        mut base: Value,
        texture: TextureType,
        name: Symbol,
        span: Span,
    ) -> Result<Value> {
        let (start, mark) = (self.module.span, self.mark());
        let picks_plane = match &self.module[name] {
            "mips" => texture.has_levels(),
            "sample" => texture.multisampled,
            _ => false,
        };
        if picks_plane && self.at(TokenKind::LeftBracket) {
            let (plane, coordinate) = (self.subscript()?, self.subscript()?);
            self.since(start);
            return self.texel(base, texture, coordinate, Some(plane));
        }
        let Some(&method) = METHODS.get(&self.module[name]).filter(|_| texture.class != TextureClass::Combined) else {
            return Err(self.no_member(base.ty, name, span));
        };
        let arguments = self.arguments()?;
        let values = self.settled(arguments, if method == Method::Dimensions { u64::MAX } else { 0 });
        base.expr = self.settle_place(base.expr, mark);
        self.since(start);
        let rest = &mut values.iter();
        let result = match method {
            Method::Load if texture.dimension != Dimension::Cube && texture.dimension != Dimension::Subpass => {
                self.load(base, texture, rest)
            }
            Method::SubpassLoad if texture.dimension == Dimension::Subpass => self.load_attachment(base, texture, rest),
            Method::Dimensions if texture.dimension != Dimension::Subpass => {
                self.texture_dimensions(base, texture, rest)
            }
            Method::SamplePosition if texture.multisampled => {
                self.next_as(rest, TypeId::INT).map(|_| self.untranslatable("a sample's position", TypeId::VEC2.into()))
            }
            Method::Sample(operands) if texture.has_levels() => self.sample(base, texture, operands, None, rest),
            Method::CompareAtLevelZero if texture.has_levels() => {
                let zero = self.module.float(0.0);
                self.sample(base, texture, Operands::COMPARE, Some(zero), rest)
            }
            Method::Gather(component, operands)
                if texture.has_levels() && matches!(texture.dimension, Dimension::D2 | Dimension::Cube) =>
            {
                self.gather(base, texture, component, operands, rest)
            }
            Method::LevelOfDetail(component) if texture.has_levels() => {
                self.level_of_detail(base, texture, component, rest)
            }
            _ => return Err(self.no_member(base.ty, name, span)),
        };
        let result = result.and_then(|value| if rest.len() > 0 { Err(self.wrong_arguments()) } else { Ok(value) });
        result.map_err(|error| self.name_the_call(error, name, &values))
    }

    /// The next argument, as a `ty`.
    pub(super) fn next_as(&mut self, rest: &mut Rest<'_>, ty: impl Into<Ty>) -> Result<ExprId> {
        let &value = rest.next().ok_or_else(|| self.wrong_arguments())?;
        self.coerce(value, ty)
    }

    fn optional(&mut self, rest: &mut Rest<'_>, is_allowed: bool, ty: TypeId) -> Result<Option<ExprId>> {
        (is_allowed && rest.len() > 0).then(|| self.next_as(rest, ty)).transpose()
    }

    /// Starts an operation with the sampler and the coordinate, which are the first two arguments.
    fn with_sampler(
        &mut self,
        op: TextureOp,
        base: Value,
        mut texture: TextureType,
        compares: bool,
        rest: &mut Rest<'_>,
    ) -> Result<TextureCall> {
        let wanted = if compares { Type::ComparisonSampler } else { Type::Sampler };
        let sampler = rest.next().filter(|sampler| self.module.types.get(sampler.ty.id) == wanted);
        let sampler = sampler.ok_or_else(|| self.wrong_arguments())?.expr;
        if compares && (texture.dimension == Dimension::D3 || !texture.scalar.is_float()) {
            bail!(self.module.span, "a `{}` with these texels can't compare depths", self.describe(base.ty));
        }
        (texture.class, texture.shadow) = (TextureClass::Combined, compares);
        let ty = self.module.types.intern(Type::Texture(texture));
        let mut call = TextureCall::new(op, self.module.intrinsic_of(Op::Combine, &[base.expr, sampler], ty));
        let size = if op == TextureOp::LevelOfDetail { texture.axes() } else { texture.coordinates() };
        call.coordinate = Some(self.next_as(rest, TypeId::vector(Scalar::F32, size))?);
        call.compare = compares.then(|| self.next_as(rest, TypeId::FLOAT)).transpose()?;
        Ok(call)
    }

    fn sample(
        &mut self,
        base: Value,
        texture: TextureType,
        has: Operands,
        level: Option<ExprId>,
        rest: &mut Rest<'_>,
    ) -> Result<Value> {
        let mut call = self.with_sampler(TextureOp::Sample, base, texture, has.contains(Operands::COMPARE), rest)?;
        let gradient = TypeId::vector(Scalar::F32, texture.axes());
        call.level = level;
        if has.contains(Operands::LEVEL) {
            call.level = Some(self.next_as(rest, TypeId::FLOAT)?);
        } else if has.contains(Operands::GRADIENT_X) {
            (call.gradient_x, call.gradient_y) =
                (Some(self.next_as(rest, gradient)?), Some(self.next_as(rest, gradient)?));
        } else if level.is_none() {
            self.needs_derivatives("sampling without a level or gradients");
            call.bias = has.contains(Operands::BIAS).then(|| self.next_as(rest, TypeId::FLOAT)).transpose()?;
        }
        call.offset = self.optional(rest, texture.dimension != Dimension::Cube, gradient.with_scalar(Scalar::I32))?;
        call.min_level = self.optional(rest, call.level.is_none(), TypeId::FLOAT)?;

        let texel = self.with_status(call, rest)?;
        if call.compare.is_some() { Ok(self.plain(texel)) } else { self.element(base, texture, texel) }
    }

    /// Adds `shift` to all of a coordinate but its layer.
    fn shifted(&mut self, coordinate: ExprId, mut shift: ExprId) -> ExprId {
        let ty = self.module.ty(coordinate);
        if self.module.ty(shift) != ty {
            let zero = self.module.zero(ty.component());
            shift = self.module.construct(ty, &[shift, zero]);
        }
        self.module.binary(BinaryOp::Add, coordinate, shift)
    }

    /// Builds `call`. If an argument is left, it is told whether the texels are resident.
    fn with_status(&mut self, call: TextureCall, rest: &mut Rest<'_>) -> Result<ExprId> {
        let plain = self.module.texture(call);
        let Some(&status) = rest.next() else { return Ok(plain) };
        let ty = self.module.ty(plain);
        let texel = self.local("texel", ty);
        let texel = self.module.variable(texel);
        let code = self.module.texture(TextureCall { sparse_texel: Some(texel), ..call });
        let code = self.hoist(code);
        self.store_output(status, code)?;
        Ok(texel)
    }

    /// The texture's element type, out of the four components of `texel`.
    fn element(&mut self, base: Value, texture: TextureType, texel: ExprId) -> Result<Value> {
        let mut expr = self.module.components(texel, 0, texture.components);
        if base.ty.is(Traits::BOOL_TEXELS) {
            expr = self.module.convert(expr, Scalar::Bool);
        }
        match base.ty.flavor {
            // DXC takes such a matrix by columns whatever order it states, and nothing says that it should.
            Flavor::Texels(whole)
                if self.module.type_contains(whole, &|part| {
                    matches!(part, Type::Numeric(_, Shape::Matrix { columns: 2, rows: 2 }))
                }) =>
            {
                Ok(self.untranslatable("a 2x2 matrix in a texel", whole.into()))
            }
            Flavor::Texels(whole) => self.assemble(whole.into(), [self.plain(expr)][..].into(), self.module.span),
            flavor => {
                Ok(Value::new(expr, Ty { id: self.module.ty(expr), flavor, traits: base.ty.traits & Traits::SINGLE }))
            }
        }
    }

    fn gather(
        &mut self,
        base: Value,
        texture: TextureType,
        component: u8,
        has: Operands,
        rest: &mut Rest<'_>,
    ) -> Result<Value> {
        let mut call = self.with_sampler(TextureOp::Gather, base, texture, has.contains(Operands::COMPARE), rest)?;
        let flavor = if matches!(base.ty.flavor, Flavor::Texels(_)) { Flavor::Plain } else { base.ty.flavor };
        let (offset, ty) = (TypeId::vector(Scalar::I32, 2), Ty::new(texture.texel(), flavor));
        if component > 0 {
            call.component = Some(self.module.int(component.into()));
        }
        if rest.len() < 4 || texture.dimension == Dimension::Cube {
            call.offset = self.optional(rest, texture.dimension != Dimension::Cube, offset)?;
            return Ok(Value::new(self.with_status(call, rest)?, ty));
        }
        // Each offset gives its own corner, where GLSL's four offsets all give the same one.
        (call.coordinate, call.compare) =
            (call.coordinate.map(|it| self.bind(it)), call.compare.map(|it| self.bind(it)));
        call.texture = self.pinned(call.texture);
        let mut corners = Exprs::new();
        for corner in 0..4 {
            call.offset = Some(self.next_as(rest, offset)?);
            let gathered = if corner == 3 { self.with_status(call, rest)? } else { self.module.texture(call) };
            corners.push(self.module.components(gathered, corner, 1));
        }
        Ok(Value::new(self.module.concatenate(&corners), ty))
    }

    fn level_of_detail(
        &mut self,
        base: Value,
        texture: TextureType,
        component: u8,
        rest: &mut Rest<'_>,
    ) -> Result<Value> {
        self.needs_derivatives("the level of detail");
        let call = self.with_sampler(TextureOp::LevelOfDetail, base, texture, false, rest)?;
        let levels = self.module.texture(call);
        Ok(Value::new(self.module.components(levels, component, 1), Ty::FLOAT))
    }

    /// A read of one texel, with no level or sample yet.
    fn fetch(base: Value, texture: TextureType, coordinate: ExprId) -> TextureCall {
        let op = if texture.class == TextureClass::Storage { TextureOp::Load } else { TextureOp::Fetch };
        TextureCall { coordinate: Some(coordinate), ..TextureCall::new(op, base.expr) }
    }

    fn load(&mut self, base: Value, texture: TextureType, rest: &mut Rest<'_>) -> Result<Value> {
        let size = texture.coordinates();
        let location = self.next_as(rest, TypeId::vector(Scalar::I32, size + u8::from(texture.has_levels())))?;
        let mut call = Self::fetch(base, texture, location);
        if texture.has_levels() {
            let splits = matches!(self.module[location].kind, ExprKind::Construct(parts)
                if self.module[parts].last().is_some_and(|&last| self.module.ty(last).is_scalar()));
            let location = if splits { location } else { self.bind(location) };
            call.coordinate = Some(self.module.components(location, 0, size));
            call.level = Some(self.module.components(location, size, 1));
        }
        call.sample = texture.multisampled.then(|| self.next_as(rest, TypeId::INT)).transpose()?;
        let takes_offset = texture.class == TextureClass::Separate && texture.dimension != Dimension::Buffer;
        call.offset = self.optional(rest, takes_offset, TypeId::vector(Scalar::I32, texture.axes()))?;
        if let Some(offset) = call.offset.take_if(|_| texture.multisampled) {
            call.coordinate = call.coordinate.map(|coordinate| self.shifted(coordinate, offset));
        }
        let texel = self.with_status(call, rest)?;
        self.element(base, texture, texel)
    }

    fn load_attachment(&mut self, base: Value, texture: TextureType, rest: &mut Rest<'_>) -> Result<Value> {
        self.only_in(Stages::of(&[Stage::Fragment]), "a subpass input", self.module.span);
        let sample = texture.multisampled.then(|| self.next_as(rest, TypeId::INT)).transpose()?;
        let texel = self.module.texture(TextureCall { sample, ..TextureCall::new(TextureOp::Load, base.expr) });
        self.element(base, texture, texel)
    }

    /// `texture[coordinate]`, of the level or sample `plane`, or else of the first.
    pub(super) fn texel(
        &mut self,
        base: Value,
        texture: TextureType,
        coordinate: Value,
        plane: Option<Value>,
    ) -> Result<Value> {
        if matches!(texture.dimension, Dimension::Cube | Dimension::Subpass) || texture.class == TextureClass::Combined
        {
            bail!(self.module.span, "a `{}` can't be indexed", self.describe(base.ty));
        }
        let wanted = TypeId::vector(Scalar::I32, texture.coordinates());
        if coordinate.ty.id.components() != wanted.components() {
            return Err(self.cannot_convert(coordinate, wanted.into()));
        }
        let coordinate = self.coerce(coordinate, wanted)?;
        let mut call = Self::fetch(base, texture, coordinate);
        if texture.has_levels() || texture.multisampled {
            let plane = Some(match plane {
                Some(plane) => self.coerce(plane, Ty::INT)?,
                None => self.module.int(0),
            });
            (call.sample, call.level) = if texture.multisampled { (plane, None) } else { (None, plane) };
        }
        let texel = self.module.texture(call);
        let access = if texture.class == TextureClass::Storage { Access::Write } else { Access::Read };
        Ok(Value { access, ..self.element(base, texture, texel)? })
    }

    fn texture_dimensions(&mut self, base: Value, texture: TextureType, rest: &mut Rest<'_>) -> Result<Value> {
        let count = texture.size_components();
        let names_level = texture.has_levels() && rest.len() == usize::from(count) + 2;
        let level = match texture.has_levels() {
            _ if names_level => Some(self.next_as(rest, Ty::INT)?),
            true => Some(self.module.int(0)),
            false => None,
        };
        let size = self.module.texture(TextureCall { level, ..TextureCall::new(TextureOp::Size, base.expr) });
        let size = if count > 1 { self.named("size", size) } else { size };
        let mut results: Exprs = (0..count).map(|at| self.module.components(size, at, 1)).collect();
        if names_level || texture.multisampled {
            let op = if names_level { TextureOp::Levels } else { TextureOp::Samples };
            results.push(self.module.texture(TextureCall::new(op, base.expr)));
        }
        self.store_outputs(&results, rest)
    }

    /// Stores each of `results` in the next argument.
    pub(super) fn store_outputs(&mut self, results: &[ExprId], rest: &mut Rest<'_>) -> Result<Value> {
        if rest.len() != results.len() {
            return Err(self.wrong_arguments());
        }
        rest.zip(results).try_for_each(|(&target, &result)| self.store_output(target, result))?;
        Ok(self.nothing())
    }

    /// `tex2D` or one of its kin.
    pub(super) fn legacy_lookup(
        &mut self,
        dimension: Dimension,
        form: LegacyLookup,
        values: &[Value],
    ) -> Result<Value> {
        let texture = TextureType::new(TextureClass::Combined, dimension);
        let (ty, axes) = (self.module.types.intern(Type::Texture(texture)), texture.axes());
        let mut call = TextureCall::new(TextureOp::Sample, self.legacy_sampler(values[0], ty)?);
        let (rest, vector) = (&mut values[1..].iter(), TypeId::vector(Scalar::F32, axes));
        if form == LegacyLookup::Plain {
            call.coordinate = Some(self.next_as(rest, vector)?);
            (call.gradient_x, call.gradient_y) =
                (self.optional(rest, true, vector)?, self.optional(rest, true, vector)?);
        } else {
            let whole = self.next_as(rest, TypeId::VEC4)?;
            let whole =
                if matches!(self.module[whole].kind, ExprKind::Construct(_)) { whole } else { self.bind(whole) };
            let (mut coordinate, last) = (self.module.components(whole, 0, axes), self.module.components(whole, 3, 1));
            match form {
                LegacyLookup::Bias => call.bias = Some(last),
                LegacyLookup::Level => call.level = Some(last),
                _ => coordinate = self.module.binary(BinaryOp::Divide, coordinate, last),
            }
            call.coordinate = Some(coordinate);
        }
        if call.level.or(call.gradient_x).is_none() {
            self.needs_derivatives("sampling without a level or gradients");
        }
        Ok(Value::new(self.module.texture(call), TypeId::VEC4.into()))
    }

    /// `sampler` as a `ty`. A global that is declared as a plain `sampler` is whatever it is first used as.
    fn legacy_sampler(&mut self, sampler: Value, ty: TypeId) -> Result<ExprId> {
        match self.module[sampler.expr].kind {
            ExprKind::Variable(id)
                if sampler.ty.is(Traits::ANY_DIMENSION) && self.module[id].storage == Storage::Uniform =>
            {
                let is_used = |expr: ExprId| self.module[expr].kind == ExprKind::Variable(id) && expr != sampler.expr;
                if self.module[id].ty != ty && (0..self.module.expression_count()).map(ExprId::new).any(is_used) {
                    return Err(self.wrong_arguments());
                }
                self.module[id].ty = ty;
                Ok(self.module.variable(id))
            }
            _ if sampler.ty.id == ty => Ok(sampler.expr),
            _ => Err(self.wrong_arguments()),
        }
    }
}
