//! Operations on textures and images.

use hachure_ir::{
    Dimension, ExprId, ExprKind, Op as Function, Operands, Scalar, Scalars, Stage, TextureCall, TextureClass,
    TextureOp, TextureType, TypeId,
};
use spirv::{Capability, ImageOperands, Op, StorageClass};

use super::{
    Writer,
    binary::{Id, Words},
    types::{Form, sampled_scalar},
};

/// The instructions that filter, by whether they are sparse, projective, comparing, and explicit about their level.
#[rustfmt::skip]
const SAMPLES: [[[[Op; 2]; 2]; 2]; 2] = {
    use Op::*;
    let sparse = [
        [ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod],
        [ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod],
    ];
    let plain = [
        [ImageSampleImplicitLod, ImageSampleExplicitLod],
        [ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod],
    ];
    let projective = [
        [ImageSampleProjImplicitLod, ImageSampleProjExplicitLod],
        [ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod],
    ];
    [[plain, projective], [sparse, sparse]]
};

/// A texture or image that has been loaded.
#[derive(Clone, Copy)]
struct Loaded {
    id: Id,
    form: Form,
    non_uniform: bool,
}

impl Writer<'_> {
    fn load_resource(&mut self, expr: ExprId) -> Loaded {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Intrinsic(Function::Combine, halves) => {
                let [image, sampler] = [0, 1].map(|at| self.load_resource(module[halves][at]));
                let id = self.emit(Op::SampledImage, module.ty(expr), &[image.id, sampler.id]);
                let non_uniform = image.non_uniform || sampler.non_uniform;
                Loaded { id: self.diverging(id, non_uniform), form: Form::Plain, non_uniform }
            }
            ExprKind::Intrinsic(Function::NonUniform, operand) if !self.is_place(expr) => {
                let loaded = self.load_resource(module[operand][0]);
                self.require(Capability::ShaderNonUniform);
                self.require(Capability::SampledImageArrayNonUniformIndexing);
                Loaded { id: self.diverging(loaded.id, !loaded.non_uniform), non_uniform: true, ..loaded }
            }
            _ => {
                let place = self.place(expr);
                Loaded { id: self.load(&place), form: place.root.form, non_uniform: place.root.non_uniform }
            }
        }
    }

    /// Loads the image of a texture, without any sampler.
    fn load_image(&mut self, expr: ExprId, texture: TextureType) -> Loaded {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Intrinsic(Function::Combine, halves) => self.load_resource(module[halves][0]),
            ExprKind::Intrinsic(Function::NonUniform, operand) if !self.is_place(expr) => {
                let loaded = self.load_image(module[operand][0], texture);
                self.require(Capability::ShaderNonUniform);
                Loaded { id: self.diverging(loaded.id, !loaded.non_uniform), non_uniform: true, ..loaded }
            }
            _ if texture.class != TextureClass::Combined => self.load_resource(expr),
            _ => {
                let (loaded, ty) = (self.load_resource(expr), self.image_type(texture, Form::Plain));
                let id = self.emit_typed(Op::Image, ty, &[loaded.id]);
                Loaded { id: self.diverging(id, loaded.non_uniform), ..loaded }
            }
        }
    }

    /// The value of an operand, at the 32 bits that Vulkan wants, with its type.
    fn wide_value(&mut self, expr: ExprId) -> (Id, TypeId) {
        let (value, ty) = (self.value(expr), self.module.ty(expr));
        let wide = match ty.scalar() {
            Some(scalar) if scalar.bits() == 32 => ty,
            _ => ty.with_scalar(if ty.is_of(Scalars::FLOATS) { Scalar::F32 } else { Scalar::I32 }),
        };
        (self.convert(value, ty, wide), wide)
    }

    fn wide_operand(&mut self, expr: Option<ExprId>) -> Option<Id> {
        expr.map(|expr| self.wide_value(expr).0)
    }

    pub(super) fn texture(&mut self, call: TextureCall, ty: TypeId) -> Id {
        let Some(texture) = self.module.types.as_texture(self.module.ty(call.texture)) else { return 0 };
        match call.op {
            TextureOp::Atomic(op) => {
                let place = self.place(call.texture);
                let (image, coordinate) = (self.pointer(&place), self.wide_operand(call.coordinate).unwrap_or(0));
                let sample = self.wide_operand(call.sample).unwrap_or_else(|| self.uint(0));
                let scalar = self.plain_type(ty);
                let pointer_type = self.pointer_type(StorageClass::Image, scalar);
                let texel = self.emit_typed(Op::ImageTexelPointer, pointer_type, &[image, coordinate, sample]);
                let values: Words = call.compare.into_iter().chain(call.value).map(|it| self.value(it)).collect();
                let texel = self.diverging(texel, place.root.non_uniform);
                self.atomic_through(texel, op, &values, ty)
            }
            TextureOp::Size | TextureOp::Levels | TextureOp::Samples => {
                self.require(Capability::ImageQuery);
                let level = (call.op == TextureOp::Size && texture.has_levels())
                    .then(|| self.wide_operand(call.level).unwrap_or_else(|| self.number(0, TypeId::INT)));
                let op = match call.op {
                    TextureOp::Levels => Op::ImageQueryLevels,
                    TextureOp::Samples => Op::ImageQuerySamples,
                    _ if level.is_some() => Op::ImageQuerySizeLod,
                    _ => Op::ImageQuerySize,
                };
                let operands: Words = [self.load_image(call.texture, texture).id].into_iter().chain(level).collect();
                self.emit(op, ty, &operands)
            }
            TextureOp::LevelOfDetail => {
                self.require(Capability::ImageQuery);
                let coordinate = call.coordinate.map_or(0, |coordinate| {
                    let (value, ty) = self.wide_value(coordinate);
                    self.truncate(value, ty, texture.axes())
                });
                let operands = [self.load_resource(call.texture).id, coordinate];
                self.emit(Op::ImageQueryLod, ty, &operands)
            }
            _ => self.access_texels(call, texture, ty),
        }
    }

    /// The coordinate as its instruction takes it, and the depth to compare with.
    fn coordinate(&mut self, call: &mut TextureCall, texture: TextureType) -> (Id, Option<Id>) {
        let Some(coordinate) = call.coordinate else { return (self.number(0, TypeId::vector(Scalar::I32, 2)), None) };
        let (mut value, ty) = self.wide_value(coordinate);
        if let Some(offset) = call.offset.take_if(|it| call.op == TextureOp::Fetch && !self.module[*it].is_constant()) {
            let mut parts = Words::from_slice(&[self.wide_value(offset).0]);
            parts.extend(texture.arrayed.then(|| self.number(0, TypeId::INT)));
            let offset = if texture.arrayed {
                self.emit(Op::CompositeConstruct, ty.with_scalar(Scalar::I32), &parts)
            } else {
                parts[0]
            };
            value = self.emit(Op::IAdd, ty, &[value, offset]);
        }
        let count = texture.coordinates();
        let depth = if call.form.contains(Operands::COMPARE_IN_COORDINATE) {
            Some(self.swizzle(value, ty, &[count.max(2)]))
        } else {
            self.wide_operand(call.compare)
        };
        let divisor = call.form.contains(Operands::PROJECTIVE).then_some(ty.rows() - 1);
        let components: smallvec::SmallVec<[u8; 4]> = (0..count).chain(divisor).collect();
        (self.swizzle(value, ty, &components), depth)
    }

    /// The optional operands, after the mask that lists them. There is no mask if there are none.
    fn image_operands(&mut self, call: &TextureCall, texture: TextureType) -> (ImageOperands, Words) {
        let has_derivatives = self.module.stage == Stage::Fragment || self.module.modes.has_derivative_groups();
        let (mut bias, mut level) = (self.wide_operand(call.bias), self.wide_operand(call.level));
        let mut least = self.wide_operand(call.min_level);
        match call.op {
            TextureOp::Sample if !has_derivatives && level.is_none() && call.gradient_x.is_none() => {
                level = Some(least.take().or(bias.take()).unwrap_or_else(|| self.number(0, TypeId::FLOAT)));
                bias = None;
            }
            TextureOp::Gather if bias.or(level).is_some() => _ = self.needs_opengl("a gather from another level"),
            TextureOp::Fetch if !texture.has_levels() => level = None,
            _ => {}
        }
        let offset = call.offset.map(|offset| match self.constant(offset) {
            Some(constant) if self.module.ty(offset).is_numeric() => (ImageOperands::CONST_OFFSET, constant),
            Some(constants) => (ImageOperands::CONST_OFFSETS, constants),
            None if call.op == TextureOp::Gather && self.module.ty(offset).is_numeric() => {
                (ImageOperands::OFFSET, self.wide_value(offset).0)
            }
            None => (ImageOperands::OFFSET, self.needs_direct3d("a texel offset that isn't constant")),
        });
        if offset.is_some_and(|(kind, _)| kind != ImageOperands::CONST_OFFSET) {
            self.require(Capability::ImageGatherExtended);
        }
        if least.is_some() {
            self.require(Capability::MinLod);
        }
        let present = [
            (ImageOperands::BIAS, bias),
            (ImageOperands::LOD, level),
            (ImageOperands::GRAD, self.wide_operand(call.gradient_x)),
            (ImageOperands::GRAD, self.wide_operand(call.gradient_y)),
            (offset.map_or(ImageOperands::OFFSET, |(kind, _)| kind), offset.map(|(_, id)| id)),
            (ImageOperands::SAMPLE, self.wide_operand(call.sample)),
            (ImageOperands::MIN_LOD, least),
        ];
        let mask: ImageOperands = present.iter().filter_map(|&(flag, id)| id.map(|_| flag)).collect();
        let ids = present.iter().filter_map(|&(_, id)| id);
        (mask, (!mask.is_empty()).then_some(mask.bits()).into_iter().chain(ids).collect())
    }

    /// Samples, gathers, fetches, loads or stores.
    fn access_texels(&mut self, mut call: TextureCall, texture: TextureType, ty: TypeId) -> Id {
        let (coordinate, depth) = self.coordinate(&mut call, texture);
        let (mask, optional) = self.image_operands(&call, texture);
        let scalar = sampled_scalar(texture);
        let further = match (call.op, call.value) {
            (TextureOp::Gather, _) if depth.is_none() => Some(match call.component {
                Some(component) => self.constant(component).unwrap_or_else(|| self.value(component)),
                None => self.number(0, TypeId::INT),
            }),
            (_, Some(texel)) => {
                let (value, ty) = (self.value(texel), self.module.ty(texel));
                Some(self.convert(value, ty, ty.with_scalar(scalar)))
            }
            _ => depth,
        };
        let sparse = call.sparse_texel.map(|place| (self.place(place), self.module.ty(place)));
        // Last of all, since a combined texture has to be used in the block that makes it.
        let filters = matches!(call.op, TextureOp::Sample | TextureOp::Gather);
        let image = if filters { self.load_resource(call.texture) } else { self.load_image(call.texture, texture) };
        let operands: Words = [image.id, coordinate].into_iter().chain(further).chain(optional).collect();

        let is_sparse = usize::from(sparse.is_some());
        let lacks_format = image.form == Form::Plain && texture.dimension != Dimension::Subpass;
        let op = match call.op {
            TextureOp::Sample => {
                let projects = usize::from(call.form.contains(Operands::PROJECTIVE));
                let explicit = usize::from(mask.intersects(ImageOperands::LOD | ImageOperands::GRAD));
                SAMPLES[is_sparse][projects][usize::from(depth.is_some())][explicit]
            }
            TextureOp::Gather if depth.is_some() => [Op::ImageDrefGather, Op::ImageSparseDrefGather][is_sparse],
            TextureOp::Gather => [Op::ImageGather, Op::ImageSparseGather][is_sparse],
            TextureOp::Fetch => [Op::ImageFetch, Op::ImageSparseFetch][is_sparse],
            TextureOp::Store => {
                if lacks_format {
                    self.require(Capability::StorageImageWriteWithoutFormat);
                }
                self.perform(Op::ImageWrite, &operands);
                return 0;
            }
            _ => {
                if lacks_format {
                    self.require(Capability::StorageImageReadWithoutFormat);
                }
                [Op::ImageRead, Op::ImageSparseRead][is_sparse]
            }
        };
        let Some((place, texel_type)) = sparse else {
            let texel = self.emit(op, ty.with_scalar(scalar), &operands);
            return self.convert(texel, ty.with_scalar(scalar), ty);
        };
        self.require(Capability::SparseResidency);
        let read = texel_type.with_scalar(scalar);
        let pair = self.pair_type(TypeId::INT, read);
        let both = self.emit_typed(op, pair, &operands);
        let texel = self.emit(Op::CompositeExtract, read, &[both, 1]);
        let texel = self.convert(texel, read, texel_type);
        self.store(&place, texel);
        self.emit(Op::CompositeExtract, TypeId::INT, &[both, 0])
    }
}
