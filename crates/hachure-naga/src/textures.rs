//! Textures and images.

use hachure_ir::{
    Dimension, ExprId, ExprKind, Flags, ImageFormat, Op, Scalar, Stage, TextureCall, TextureClass, TextureOp,
    TextureType, TypeId, VariableId, fold::Value,
};
use hachure_source::Result;
use naga::{
    Expression, Handle, ImageClass, ImageDimension, ImageQuery, MathFunction, SampleLevel, Statement, StorageAccess,
    StorageFormat, SwizzleComponent, TypeInner,
};

use crate::{Converter, expressions::ResultIs, function::Body, intrinsics::atomic_function, types};

/// In the order of [`ImageFormat::ALL`].
#[rustfmt::skip]
const FORMATS: [Option<StorageFormat>; ImageFormat::ALL.len()] = {
    use StorageFormat::*;
    [
        Some(Rgba32Float), Some(Rgba16Float), Some(Rg32Float), Some(Rg16Float), Some(Rg11b10Ufloat), Some(R32Float),
        Some(R16Float), Some(Rgba16Unorm), Some(Rgb10a2Unorm), Some(Rgba8Unorm), Some(Rg16Unorm), Some(Rg8Unorm),
        Some(R16Unorm), Some(R8Unorm), Some(Rgba16Snorm), Some(Rgba8Snorm), Some(Rg16Snorm), Some(Rg8Snorm),
        Some(R16Snorm), Some(R8Snorm), Some(Rgba32Sint), Some(Rgba16Sint), Some(Rgba8Sint), Some(Rg32Sint),
        Some(Rg16Sint), Some(Rg8Sint), Some(R32Sint), Some(R16Sint), Some(R8Sint), Some(Rgba32Uint), Some(Rgba16Uint),
        Some(Rgb10a2Uint), Some(Rgba8Uint), Some(Rg32Uint), Some(Rg16Uint), Some(Rg8Uint), Some(R32Uint), Some(R16Uint),
        Some(R8Uint), None, Some(R64Uint),
    ]
};

/// The scalar that naga reads and writes the texels of `texture` as.
const fn texel_scalar(texture: TextureType) -> Scalar {
    match texture.scalar {
        Scalar::F16 => Scalar::F32,
        Scalar::I16 => Scalar::I32,
        Scalar::U16 => Scalar::U32,
        other => other,
    }
}

impl Converter<'_> {
    pub(crate) fn image_type(&mut self, id: VariableId, texture: TextureType) -> Result<Handle<naga::Type>> {
        let (variable, is_storage) = (&self.source[id], texture.class == TextureClass::Storage);
        let refuse = |what| Err(self.lacks(variable.span, what));
        let dim = match texture.dimension {
            Dimension::Buffer => return refuse("a texel buffer"),
            Dimension::Cube if is_storage => return refuse("a cube storage image"),
            _ if texture.multisampled && is_storage => return refuse("a multisampled storage image"),
            _ if texture.multisampled && texture.arrayed => return refuse("a multisampled array texture"),
            Dimension::D1 => ImageDimension::D1,
            Dimension::D3 => ImageDimension::D3,
            Dimension::Cube => ImageDimension::Cube,
            _ => ImageDimension::D2,
        };
        let class = if is_storage {
            let Some(format) = variable.qualifiers.format.and_then(|format| FORMATS[format as usize]) else {
                return refuse("a storage image of this format");
            };
            let mut access = StorageAccess::empty();
            access.set(StorageAccess::LOAD, !variable.is(Flags::WRITE_ONLY));
            access.set(StorageAccess::STORE, !variable.is(Flags::READ_ONLY) || variable.is(Flags::WRITE_ONLY));
            access.set(StorageAccess::ATOMIC, !self.facts[id].atomics.is_empty());
            ImageClass::Storage { format, access }
        } else if texture.shadow {
            ImageClass::Depth { multi: texture.multisampled }
        } else {
            ImageClass::Sampled { kind: types::scalar(texture.scalar).kind, multi: texture.multisampled }
        };
        Ok(self.insert(TypeInner::Image { dim, arrayed: texture.arrayed, class }, variable.span))
    }
}

/// A texture and a place in it.
struct Site {
    texture: TextureType,
    image: Handle<Expression>,
    coordinate: Handle<Expression>,
    array_index: Option<Handle<Expression>>,
}

impl Body<'_, '_> {
    pub(crate) fn texture(&mut self, expr: ExprId, result: ResultIs) -> Result<Option<Handle<Expression>>> {
        let source = self.source;
        let call = source.texture_call(expr).ok_or_else(|| self.lacks("this"))?;
        let (image, sampler) = match source[call.texture].kind {
            ExprKind::Intrinsic(Op::Combine, halves) => (source[halves][0], Some(source[halves][1])),
            _ => (call.texture, None),
        };
        let texture = source.types.as_texture(source.ty(image)).ok_or_else(|| self.lacks("this texture"))?;
        if call.sparse_texel.is_some() || call.min_level.is_some() {
            return Err(self.lacks("sparse residency, or a clamp on the level of detail"));
        }
        let image = self.value(image)?;
        let Some(coordinate) = call.coordinate.filter(|_| call.op != TextureOp::LevelOfDetail) else {
            return self.query(call, texture, image).map(Some);
        };
        let site = self.site(texture, image, coordinate)?;
        let Site { coordinate, array_index, .. } = site;
        let operand = call.value.map(|value| self.typed(value)).transpose()?;
        let operand = operand.map(|(value, ty)| self.convert(value, ty, texel_scalar(texture)));
        let texel = match (call.op, sampler, operand) {
            (TextureOp::Sample | TextureOp::Gather, Some(sampler), _) => self.sample(call, &site, sampler)?,
            (TextureOp::Store, _, Some(value)) => {
                self.push(Statement::ImageStore { image, coordinate, array_index, value });
                return Ok(None);
            }
            (TextureOp::Atomic(op), _, Some(value)) => {
                let fun =
                    atomic_function(op.on_memory()).ok_or_else(|| self.lacks("an atomic exchange on an image"))?;
                self.push(Statement::ImageAtomic { image, coordinate, array_index, fun, value });
                return if result == ResultIs::Used {
                    Err(self.lacks("the result of an atomic on an image"))
                } else {
                    Ok(None)
                };
            }
            _ => {
                let sample = call.sample.map(|sample| self.value(sample)).transpose()?;
                let level = texture.has_levels().then(|| self.value_or_zero(call.level)).transpose()?;
                self.add(Expression::ImageLoad { image, coordinate, array_index, sample, level })
            }
        };
        let (ty, natural) = (source.ty(expr), TypeId::vector(texel_scalar(texture), 4));
        let is_bare_depth = texture.shadow && call.op != TextureOp::Gather && ty.is_vector();
        let texel = if is_bare_depth {
            let [zero, one] = [0.0, 1.0].map(|value| self.add(Expression::Literal(naga::Literal::F32(value))));
            self.compose(natural, vec![texel, zero, zero, one])?
        } else {
            texel
        };
        Ok(Some(self.convert(texel, natural, ty.scalar().unwrap_or(Scalar::F32))))
    }

    fn value_or_zero(&mut self, expr: Option<ExprId>) -> Result<Handle<Expression>> {
        match expr {
            Some(expr) => self.value(expr),
            None => self.number(0, TypeId::INT),
        }
    }

    fn site(&mut self, texture: TextureType, image: Handle<Expression>, coordinate: ExprId) -> Result<Site> {
        let (whole, ty) = self.typed(coordinate)?;
        if !texture.arrayed {
            return Ok(Site { texture, image, coordinate: whole, array_index: None });
        }
        let coordinate = self.swizzle(whole, &[0, 1, 2][..texture.axes().into()]);
        let layer = self.part(whole, texture.axes().into());
        let array_index =
            Some(if ty.scalar().is_some_and(Scalar::is_float) { self.nearest_integer(layer) } else { layer });
        Ok(Site { texture, image, coordinate, array_index })
    }

    fn nearest_integer(&mut self, arg: Handle<Expression>) -> Handle<Expression> {
        let rounded = self.add(Expression::Math { fun: MathFunction::Round, arg, arg1: None, arg2: None, arg3: None });
        self.convert(rounded, TypeId::FLOAT, Scalar::I32)
    }

    fn is_zero(&mut self, expr: ExprId) -> bool {
        matches!(self.converter.evaluate(expr), Some(Value::Numeric(it)) if it.components.iter().all(|part| part.as_f64() == 0.0))
    }

    fn sample(&mut self, call: TextureCall, site: &Site, sampler: ExprId) -> Result<Handle<Expression>> {
        let &Site { texture, image, coordinate, array_index } = site;
        let gather = (call.op == TextureOp::Gather).then(|| {
            let component = call.component.and_then(|it| self.source.evaluate_integer(it)).filter(|_| !texture.shadow);
            SwizzleComponent::from_index(component.unwrap_or(0) as u32)
        });
        if gather.is_none() && !texture.scalar.is_float() {
            return Err(self.lacks("sampling a texture of integers"));
        }
        let offset = match call.offset.map(|offset| self.converter.evaluate(offset)) {
            Some(Some(offset)) => Some(self.constant(&offset)?),
            Some(None) => return Err(self.lacks("a texel offset that isn't constant")),
            None => None,
        };
        let level = self.level(call, texture)?;
        self.converter.has_derivatives |= matches!(level, SampleLevel::Auto | SampleLevel::Bias(_));
        let (sampler, depth_ref) = (self.value(sampler)?, call.compare.map(|depth| self.value(depth)).transpose()?);
        Ok(self.add(Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge: false,
        }))
    }

    fn level(&mut self, call: TextureCall, texture: TextureType) -> Result<SampleLevel> {
        let is_automatic = self.source.stage == Stage::Fragment && call.op == TextureOp::Sample;
        let bias = call.bias.filter(|&bias| !self.is_zero(bias));
        let level = match (call.level, call.gradient_x.zip(call.gradient_y), bias) {
            (Some(level), ..) if self.is_zero(level) => SampleLevel::Zero,
            (_, Some((x, y)), _) if self.is_zero(x) && self.is_zero(y) => SampleLevel::Zero,
            (None, None, None) if is_automatic => SampleLevel::Auto,
            (None, None, None) => SampleLevel::Zero,
            _ if call.op == TextureOp::Gather => return Err(self.lacks("a gather from a level other than the first")),
            (Some(level), ..) if texture.shadow && call.compare.is_none() => {
                SampleLevel::Exact(self.value(level).map(|level| self.nearest_integer(level))?)
            }
            _ if texture.shadow => return Err(self.lacks("a look-up of depths with a level, a bias or gradients")),
            (Some(level), ..) => SampleLevel::Exact(self.value(level)?),
            (_, Some((x, y)), _) => SampleLevel::Gradient { x: self.value(x)?, y: self.value(y)? },
            (.., Some(bias)) if is_automatic => SampleLevel::Bias(self.value(bias)?),
            (.., Some(bias)) => SampleLevel::Exact(self.value(bias)?),
        };
        // naga would write a float for this zero, where WGSL wants an integer.
        if level == SampleLevel::Zero && texture.shadow && call.compare.is_none() && call.op == TextureOp::Sample {
            return self.number(0, TypeId::INT).map(SampleLevel::Exact);
        }
        Ok(level)
    }

    fn query(
        &mut self,
        call: TextureCall,
        texture: TextureType,
        image: Handle<Expression>,
    ) -> Result<Handle<Expression>> {
        let ask = |this: &mut Self, query| {
            let expr = this.add(Expression::ImageQuery { image, query });
            this.add(Expression::As { expr, target: naga::Scalar::I32 })
        };
        let query = match call.op {
            TextureOp::Levels => ImageQuery::NumLevels,
            TextureOp::Samples => ImageQuery::NumSamples,
            TextureOp::Size => ImageQuery::Size {
                level: call.level.filter(|_| texture.has_levels()).map(|it| self.value(it)).transpose()?,
            },
            TextureOp::LevelOfDetail => return Err(self.lacks("a query of the level of detail")),
            _ => return Err(self.lacks("a subpass input")),
        };
        let answer = ask(self, query);
        if call.op != TextureOp::Size || !texture.arrayed {
            return Ok(answer);
        }
        let layers = ask(self, ImageQuery::NumLayers);
        self.compose(TypeId::vector(Scalar::I32, texture.size_components()), vec![answer, layers])
    }
}
