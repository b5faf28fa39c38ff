//! Calls of texture and image functions, whose parameters follow from the type of their first argument.

use hachure_ir::{
    AtomicOp, Availability, Dimension, Direction, ExprId, Extension, Flags, ImageFormat, Operands, Scalar, Stage,
    Takes, TextureCall, TextureClass, TextureFunction, TextureOp, TextureType, TypeId,
};
use hachure_source::{Result, Span, Symbol, bail};
use smallvec::SmallVec;

use super::{
    calls::{Arguments, Parameter},
    features,
    parser::Parser,
};

/// The parameters after the texture, and the form of the coordinate.
#[derive(Default)]
struct Overload {
    parameters: SmallVec<[(Operands, TypeId); 6]>,
    /// A last parameter that may be left out.
    optional: Option<(Operands, TypeId)>,
    form: Operands,
}

const SHADOW_LOD: Availability = Availability::with(&[Extension::EXT_texture_shadow_lod]);

impl Parser<'_> {
    pub fn texture_call(
        &mut self,
        function: &TextureFunction,
        name: Symbol,
        arguments: Arguments,
        span: Span,
    ) -> Result<ExprId> {
        if !self.offers(&function.availability) {
            let error = self.unavailable(&function.availability, &format!("`{}`", &self.module[name]), span);
            // Drivers go on taking the old names after their removal.
            if function.availability.excludes(self.dialect) && !self.is_vulkan() {
                self.liberty(error)?
            } else {
                return Err(error);
            }
        }
        let types = &arguments.types;
        let texture =
            types.first().and_then(|&ty| self.module.types.as_texture(ty)).filter(|&it| self.takes(function, it));
        let overload = texture.and_then(|texture| self.texture_overload(function, texture, types.get(1).copied()));
        let (Some(texture), Some(mut overload)) = (texture, overload) else {
            return Err(self.no_overload(name, &[], types, span));
        };
        overload.parameters.extend(overload.optional.filter(|_| types.len() == overload.parameters.len() + 2));
        let parameter = |&(flag, ty): &(Operands, TypeId)| {
            (ty, if flag == Operands::SPARSE_TEXEL { Direction::Out } else { Direction::In })
        };
        let parameters: SmallVec<[Parameter; 8]> =
            [(types[0], Direction::In)].into_iter().chain(overload.parameters.iter().map(parameter)).collect();
        if parameters.len() != types.len()
            || types.iter().zip(&parameters).any(|(&ty, &(wanted, _))| self.cost(ty, wanted).is_none())
        {
            let wanted: Vec<_> = parameters.iter().map(|&(ty, _)| self.module.describe(ty)).collect();
            return Err(self.no_overload(name, &[], types, span).with_note(format!(
                "there is `{}({})`",
                &self.module[name],
                wanted.join(", ")
            )));
        }
        self.finish_call(arguments, &parameters, span, |parser, values| {
            let mut call = TextureCall { form: overload.form, ..TextureCall::new(function.op, values[0]) };
            for (flag, slot) in call.slots() {
                *slot = overload.parameters.iter().position(|&(other, _)| other == flag).map(|at| values[at + 1]);
            }
            parser.check_texture_operands(function, &call, span)?;
            if texture.class == TextureClass::Storage {
                parser.check_image_access(&call, texture, span)?;
            }
            let result = parser.module.at(span).texture(call);
            let is_old_shadow = texture.shadow && matches!(function.takes, Takes::Only(_)) && !parser.is_es();
            Ok(if is_old_shadow { parser.luminance(result) } else { result })
        })
    }

    /// What the old comparing functions yield under OpenGL's default depth texture mode.
    fn luminance(&mut self, depth: ExprId) -> ExprId {
        let (colour, one) = (self.module.splat(depth, TypeId::VEC3), self.module.float(1.0));
        self.module.construct(TypeId::VEC4, &[colour, one])
    }

    fn takes(&self, function: &TextureFunction, texture: TextureType) -> bool {
        let is_subpass = texture.dimension == Dimension::Subpass;
        match (function.takes, texture.class) {
            (Takes::Only(only), _) if texture.dimension == Dimension::External => {
                only == TextureType { dimension: Dimension::D2, ..texture }
            }
            (Takes::Only(only), _) => only == texture,
            (Takes::Subpasses, _) => is_subpass,
            (Takes::Images, class) => class == TextureClass::Storage,
            (_, TextureClass::Separate) => {
                let needs_no_sampler =
                    matches!(function.op, TextureOp::Fetch | TextureOp::Size | TextureOp::Levels | TextureOp::Samples);
                let is_allowed = texture.dimension == Dimension::Buffer
                    || self.extensions.has(Extension::EXT_samplerless_texture_functions);
                needs_no_sampler && is_allowed && !is_subpass
            }
            (_, class) => class == TextureClass::Combined,
        }
    }

    /// The overload of `function` for a texture, if it has one. `second` is the type of the argument after that.
    fn texture_overload(
        &mut self,
        function: &TextureFunction,
        texture: TextureType,
        second: Option<TypeId>,
    ) -> Option<Overload> {
        use {Dimension::*, Operands as O};
        let TextureType { dimension, multisampled, shadow, arrayed, .. } = texture;
        let (floats, ints) = (|size| TypeId::vector(Scalar::F32, size), |size| TypeId::vector(Scalar::I32, size));
        let named = |flag| function.named.contains(flag);
        let is_filtered = !multisampled && dimension != Buffer;
        let mut overload = Overload { form: function.named & O::PROJECTIVE, ..Overload::default() };
        let mut add = |present: bool, flag, ty| overload.parameters.extend(present.then_some((flag, ty)));
        let exists = match function.op {
            TextureOp::Sample => {
                let is_apart = shadow && texture.coordinates() == 4;
                let size = match (named(O::PROJECTIVE), shadow) {
                    (true, _) if shadow || second.is_some_and(|ty| ty.rows() == 4) => 4,
                    (true, _) => (texture.coordinates() + 1).min(4),
                    (false, true) => (texture.coordinates() + 1).clamp(3, 4),
                    (false, false) => texture.coordinates(),
                };
                add(true, O::COORDINATE, floats(size));
                add(is_apart, O::COMPARE, TypeId::FLOAT);
                add(named(O::LEVEL), O::LEVEL, TypeId::FLOAT);
                add(named(O::GRADIENT_X), O::GRADIENT_X, floats(texture.axes()));
                add(named(O::GRADIENT_X), O::GRADIENT_Y, floats(texture.axes()));
                overload.form.set(O::COMPARE_IN_COORDINATE, shadow && !is_apart);
                let is_full = shadow && arrayed && dimension != D1 && !self.has(&SHADOW_LOD);
                let takes_bias = !named(O::LEVEL) && !named(O::GRADIENT_X) && dimension != Rectangle && !is_full;
                overload.optional = takes_bias.then_some((O::BIAS, TypeId::FLOAT));
                let lacks_level =
                    dimension == Rectangle || is_full || shadow && dimension == Cube && !self.has(&SHADOW_LOD);
                is_filtered
                    && !(named(O::PROJECTIVE) && (arrayed || dimension == Cube))
                    && !(named(O::LEVEL) && lacks_level)
                    && !(named(O::GRADIENT_X) && is_apart)
                    && !(is_full && self.is_es() && function.named == O::OFFSET)
            }
            TextureOp::Gather => {
                add(true, O::COORDINATE, floats(texture.coordinates()));
                add(shadow, O::COMPARE, TypeId::FLOAT);
                overload.optional = (!shadow).then_some((O::COMPONENT, TypeId::INT));
                is_filtered && matches!(dimension, D2 | Cube | Rectangle)
            }
            TextureOp::Fetch | TextureOp::Load | TextureOp::Store | TextureOp::Atomic(_) => {
                add(dimension != Subpass, O::COORDINATE, ints(texture.coordinates()));
                add(multisampled, O::SAMPLE, TypeId::INT);
                add(texture.has_levels(), O::LEVEL, TypeId::INT);
                add(
                    function.op == TextureOp::Atomic(AtomicOp::CompareExchange),
                    O::COMPARE,
                    TypeId::of(texture.scalar),
                );
                add(matches!(function.op, TextureOp::Atomic(_)), O::VALUE, TypeId::of(texture.scalar));
                add(function.op == TextureOp::Store, O::VALUE, texture.texel());
                function.op != TextureOp::Fetch || !shadow && dimension != Cube && (is_filtered || !named(O::OFFSET))
            }
            TextureOp::Size => {
                add(texture.has_levels(), O::LEVEL, TypeId::INT);
                true
            }
            TextureOp::LevelOfDetail => {
                add(true, O::COORDINATE, floats(texture.axes()));
                texture.has_levels()
            }
            TextureOp::Levels => texture.has_levels(),
            TextureOp::Samples => multisampled,
        };
        let offset = if function.takes == Takes::FourOffsets {
            self.module.types.array(ints(2), 4)
        } else {
            ints(texture.axes())
        };
        let texel = if shadow && function.op == TextureOp::Sample { TypeId::FLOAT } else { texture.texel() };
        let last = [(O::OFFSET, offset), (O::MIN_LEVEL, TypeId::FLOAT), (O::SPARSE_TEXEL, texel)];
        overload.parameters.extend(last.into_iter().filter(|&(flag, _)| named(flag)));
        (exists && !(named(O::OFFSET) && dimension == Cube)).then_some(overload)
    }

    fn check_texture_operands(&mut self, function: &TextureFunction, call: &TextureCall, span: Span) -> Result<()> {
        let derivatives = Availability::ALWAYS.only(&[Stage::Fragment]);
        if call.bias.is_some() && !self.offers(&derivatives) {
            return Err(self.unavailable(&derivatives, "a bias", span));
        }
        let is_old = matches!(function.takes, Takes::Only(_)) && function.availability.extensions.is_empty();
        if call.level.is_some() && is_old && self.stage() == Stage::Fragment {
            let feature = Availability::desktop(130).or(&[Extension::ARB_shader_texture_lod]);
            self.tolerate(&feature, "this function, in a fragment shader,", span)?;
        }
        if let Some(component) = call.component
            && !matches!(self.module.evaluate_integer(component), Some(0..4))
        {
            bail!(self.module[component].span, "the component to gather is a constant from 0 to 3");
        }
        let Some(offset) = call.offset else { return Ok(()) };
        let (span, is_gather) = (self.module[offset].span, call.op == TextureOp::Gather);
        if !self.module[offset].is_constant_or_specialized() {
            let feature = if is_gather && function.takes != Takes::FourOffsets {
                features::DYNAMIC_RESOURCES
            } else {
                Availability::NOWHERE
            };
            return self.require(&feature, "an offset that isn't constant", span);
        }
        let is_outside = |part: &hachure_ir::Literal| !(-8..=7).contains(&part.as_i64());
        if !is_gather && self.module.evaluate(offset).is_some_and(|value| value.components().iter().any(is_outside)) {
            bail!(span, "a texel offset is from -8 to 7");
        }
        Ok(())
    }

    fn check_image_access(&mut self, call: &TextureCall, texture: TextureType, span: Span) -> Result<()> {
        let flags = self.flags_of(call.texture);
        let is_atomic = matches!(call.op, TextureOp::Atomic(_));
        if flags.contains(Flags::WRITE_ONLY) && (is_atomic || call.op == TextureOp::Load) {
            bail!(span, "this image is `writeonly`, so it can't be read");
        } else if flags.contains(Flags::READ_ONLY) && call.op.has_effects() {
            bail!(span, "this image is `readonly`, so it can't be written");
        }
        let format = self.module.root_variable(call.texture).and_then(|id| self.module[id].qualifiers.format);
        let suits = match (format, texture.scalar) {
            (Some(format), _)
                if format.channels() > 1 || !format.word().contains("32") && format < ImageFormat::R64i =>
            {
                false
            }
            (_, Scalar::F32) if let TextureOp::Atomic(op) = call.op => {
                op == AtomicOp::Exchange
                    || self.extensions.has(Extension::EXT_shader_atomic_float)
                        && op.on_memory().find(&[TypeId::FLOAT; 2]).is_some()
            }
            _ => true,
        };
        if is_atomic && !suits {
            bail!(span, "this atomic function needs an image whose format is `r32i` or `r32ui`");
        }
        Ok(())
    }
}
