//! Operations on textures and images, as the methods of HLSL's objects.

use hachure_ir::{
    BinaryOp, Dimension, Editor, ExprFlags, ExprId, ExprKind, Exprs, Module, NativeForm, Op, Operands, Scalar,
    ShaderModel, Stage, StmtKind, Target, TextureCall, TextureClass, TextureOp, TextureType, Type, TypeId,
};
use hachure_source::Result;

use super::{
    Model,
    intrinsics::{act, nothing},
};
use crate::texture;

/// One operation, with its texture taken apart from its sampler.
struct Access {
    model: Model,
    call: TextureCall,
    ty: TextureType,
    texture: ExprId,
    sampler: Option<ExprId>,
}

pub(super) fn lower(editor: &mut Editor<'_>, model: Model, expr: ExprId) -> Result<ExprId> {
    let Some(call) = editor.texture_call(expr) else { return Ok(expr) };
    let (texture, sampler) = match editor[call.texture].kind {
        ExprKind::Intrinsic(Op::Combine, pair) => (editor[pair][0], Some(editor[pair][1])),
        _ => (call.texture, None),
    };
    let Some(ty) = editor.types.as_texture(editor.ty(texture)) else { return Ok(expr) };
    let mut access = Access { model, call, ty, texture, sampler };
    match call.op {
        TextureOp::Sample | TextureOp::Gather | TextureOp::LevelOfDetail => {
            access.unpack_coordinate(editor)?;
            match call.op {
                TextureOp::Sample => access.sample(editor),
                TextureOp::Gather => access.gather(editor),
                _ => access.level_of_detail(editor),
            }
        }
        TextureOp::Fetch | TextureOp::Load => access.load(editor),
        TextureOp::Store => access.store(editor),
        TextureOp::Size | TextureOp::Levels | TextureOp::Samples => access.query(editor),
        TextureOp::Atomic(_) => Ok(expr),
    }
}

/// The place `image[coordinate]`.
pub(super) fn texel_of_image(module: &mut Module, model: Model, image: ExprId, coordinate: ExprId) -> Result<ExprId> {
    let ty = module.types.as_texture(module.ty(image)).filter(|ty| !ty.multisampled);
    let ty = ty.ok_or_else(|| model.lacks(module.span, "multisampled storage images", Target::Vulkan))?;
    Ok(module.native(NativeForm::Subscript, "", &[image, coordinate], element(ty), ExprFlags::empty()))
}

/// HLSL's element type.
const fn element(ty: TextureType) -> TypeId {
    TypeId::vector(ty.scalar, ty.components)
}

fn is_zero(module: &Module, expr: ExprId) -> bool {
    match module[expr].kind {
        ExprKind::Literal(value) => value.as_u64() == 0,
        ExprKind::Splat(value) | ExprKind::Convert(value) => is_zero(module, value),
        ExprKind::Construct(parts) => module[parts].iter().all(|&part| is_zero(module, part)),
        ExprKind::Variable(id) if module[expr].is_constant() => {
            module[id].initializer.is_some_and(|it| is_zero(module, it))
        }
        _ => false,
    }
}

impl Access {
    fn require(&self, editor: &Editor<'_>, since: ShaderModel, what: &str) -> Result<()> {
        self.model.require(since, editor.span, what)
    }

    /// Leaves a normalized coordinate with nothing else in it.
    fn unpack_coordinate(&mut self, editor: &mut Editor<'_>) -> Result<()> {
        let Some(mut packed) = self.call.coordinate else { return Ok(()) };
        if !self.call.form.is_empty() {
            if !matches!(editor[packed].kind, ExprKind::Construct(_)) || self.call.form.contains(Operands::PROJECTIVE) {
                packed = editor.bind(packed);
            }
            texture::unpack_coordinate(editor, &mut self.call, self.ty, packed);
        }
        if self.ty.dimension == Dimension::Rectangle {
            let size = self.dimensions(editor, None).0;
            let size = editor.convert(size, Scalar::F32);
            let call = &mut self.call;
            for value in [&mut call.coordinate, &mut call.gradient_x, &mut call.gradient_y].into_iter().flatten() {
                *value = editor.binary(BinaryOp::Divide, *value, size);
            }
        }
        if let Some(offset) = self.call.offset {
            self.require(editor, ShaderModel::V4_0, "texel offsets")?;
            // The compilers want to see the numbers.
            self.call.offset = editor[offset].is_constant().then(|| editor.fold(offset)).flatten().or(Some(offset));
        }
        Ok(())
    }

    /// The texture, the sampler, the coordinate and the depth to compare with.
    fn leading_arguments(&self) -> Exprs {
        [Some(self.texture), self.sampler, self.call.coordinate, self.call.compare].into_iter().flatten().collect()
    }

    fn sample(&mut self, editor: &mut Editor<'_>) -> Result<ExprId> {
        let call = self.call;
        if !self.ty.scalar.is_float() {
            self.require(editor, ShaderModel::V6_7, "sampling a texture of integers")?;
        }
        let has_derivatives = editor.stage == Stage::Fragment || editor.modes.has_derivative_groups();
        let mut level = call.level;
        if level.is_none() && call.gradient_x.is_none() && !has_derivatives {
            level = Some(editor.float(0.0));
        }
        if call.level.is_some() && call.compare.is_none() {
            self.require(editor, ShaderModel::V4_0, "sampling at a chosen level of detail")?;
        }
        if editor.stage != Stage::Fragment {
            self.require(editor, ShaderModel::V4_0, "sampling in a vertex shader")?;
        }
        let gradients = call.gradient_x.into_iter().chain(call.gradient_y);
        let is_finest = level
            .map_or(call.gradient_x.is_some() && gradients.clone().all(|it| is_zero(editor, it)), |level| {
                is_zero(editor, level)
            });
        let mut arguments = self.leading_arguments();
        let method = if call.compare.is_some() && is_finest && call.min_level.is_none() {
            "SampleCmpLevelZero"
        } else {
            let (plain, comparing, since) = match (level, call.gradient_x, call.bias) {
                (Some(_), ..) => ("SampleLevel", "SampleCmpLevel", ShaderModel::V6_7),
                (_, Some(_), _) => ("SampleGrad", "SampleCmpGrad", ShaderModel::V6_8),
                (.., Some(_)) => ("SampleBias", "SampleCmpBias", ShaderModel::V6_8),
                _ => ("Sample", "SampleCmp", ShaderModel::Level9_3),
            };
            arguments.extend(level.into_iter().chain(gradients).chain(call.bias.filter(|_| level.is_none())));
            if call.compare.is_some() {
                self.require(editor, since, "a depth comparison at a chosen level of detail")?;
            }
            if call.compare.is_some() { comparing } else { plain }
        };
        let takes_clamp = level.is_none() && method != "SampleCmpLevelZero";
        let clamp = call.min_level.or_else(|| call.sparse_texel.map(|_| editor.float(0.0))).filter(|_| takes_clamp);
        self.push_offset(editor, &mut arguments, clamp.is_some());
        if let Some(clamp) = clamp {
            self.require(editor, ShaderModel::V5_0, "a least level of detail")?;
            arguments.push(clamp);
        }
        let ty = if call.compare.is_some() { TypeId::FLOAT } else { element(self.ty) };
        self.finish(editor, method, arguments, ty)
    }

    /// Adds the offset, or zero if later arguments need one to stand before them.
    fn push_offset(&self, editor: &mut Editor<'_>, arguments: &mut Exprs, has_more: bool) {
        let takes_offset = !matches!(self.ty.dimension, Dimension::Cube | Dimension::Buffer);
        if let Some(offset) = self.call.offset {
            arguments.push(offset);
        } else if (has_more || self.call.sparse_texel.is_some())
            && takes_offset
            && self.ty.class != TextureClass::Storage
        {
            arguments.push(editor.zero(TypeId::vector(Scalar::I32, self.ty.axes())));
        }
    }

    /// Calls the method, and yields what the operation does: a texel, a comparison or a sparse status.
    fn finish(&self, editor: &mut Editor<'_>, method: &str, mut arguments: Exprs, ty: TypeId) -> Result<ExprId> {
        let is_texel = self.call.compare.is_none();
        let Some(texel) = self.call.sparse_texel else {
            let value = editor.native(NativeForm::Method, method, &arguments, ty, ExprFlags::empty());
            return Ok(if is_texel { widen(editor, value) } else { value });
        };
        self.require(editor, ShaderModel::V5_0, "sparse textures")?;
        let status = editor.local("status", TypeId::UINT);
        arguments.push(status);
        let value = editor.native(NativeForm::Method, method, &arguments, ty, ExprFlags::EFFECTS);
        let value = editor.capture(value);
        let value = if is_texel { widen(editor, value) } else { value };
        editor.emit(StmtKind::assign(texel, value));
        Ok(editor.convert(status, Scalar::I32))
    }

    fn gather(&mut self, editor: &mut Editor<'_>) -> Result<ExprId> {
        let call = self.call;
        let component = call.component.and_then(|it| editor.evaluate_integer(it)).unwrap_or(0) as usize & 3;
        let is_basic =
            component == 0 && call.compare.is_none() && call.offset.is_none_or(|it| editor[it].is_constant());
        self.require(editor, if is_basic { ShaderModel::V4_1 } else { ShaderModel::V5_0 }, "this kind of gather")?;
        let method = match call.compare {
            Some(_) => ["GatherCmp", "GatherCmpGreen", "GatherCmpBlue", "GatherCmpAlpha"][component],
            None if is_basic => "Gather",
            None => ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"][component],
        };
        let ty = self.ty.texel();
        let Some(offsets) = call.offset.filter(|&offset| !editor.ty(offset).is_numeric()) else {
            let mut arguments = self.leading_arguments();
            self.push_offset(editor, &mut arguments, false);
            return self.finish(editor, method, arguments, ty);
        };
        if call.sparse_texel.is_some() {
            return Err(self.model.lacks(editor.span, "a sparse gather with four offsets", Target::Vulkan));
        }
        // Each offset picks the first texel of its footprint, which a gather yields last.
        self.call.coordinate = call.coordinate.map(|coordinate| editor.bind(coordinate));
        let texels: Exprs = (0..4)
            .map(|index| {
                let mut arguments = self.leading_arguments();
                arguments.push(editor.part(offsets, index));
                let footprint = editor.native(NativeForm::Method, method, &arguments, ty, ExprFlags::empty());
                editor.part(footprint, 3)
            })
            .collect();
        Ok(editor.concatenate(&texels))
    }

    fn level_of_detail(&mut self, editor: &mut Editor<'_>) -> Result<ExprId> {
        let compares = self.sampler.is_some_and(|it| editor.types.get(editor.ty(it)) == Type::ComparisonSampler);
        let since = if compares { ShaderModel::V6_8 } else { ShaderModel::V4_1 };
        self.require(editor, since, "asking this sampler for the level of detail")?;
        self.call.coordinate = self.call.coordinate.map(|coordinate| editor.bind(coordinate));
        let arguments = self.leading_arguments();
        let mut levels = ["CalculateLevelOfDetail", "CalculateLevelOfDetailUnclamped"]
            .map(|method| editor.native(NativeForm::Method, method, &arguments, TypeId::FLOAT, ExprFlags::empty()));
        if editor.function.is_some() {
            // This changes nothing in Direct3D. DXC 1.6's SPIR-V gives the unclamped level for both methods.
            let base = editor.uint(0);
            if let (_, Some(count)) = self.dimensions(editor, Some(base)) {
                let (count, zero, one) = (editor.convert(count, Scalar::F32), editor.float(0.0), editor.float(1.0));
                let last = editor.binary(hachure_ir::BinaryOp::Subtract, count, one);
                levels[0] = editor.intrinsic(hachure_ir::Op::Clamp, &[levels[0], zero, last]);
            }
        }
        Ok(editor.concatenate(&levels))
    }

    fn load(&mut self, editor: &mut Editor<'_>) -> Result<ExprId> {
        self.require(editor, ShaderModel::V4_0, "reading single texels")?;
        let call = self.call;
        let Some(mut coordinate) = call.coordinate else {
            return Err(self.model.lacks(editor.span, "subpass inputs", Target::Vulkan));
        };
        if self.ty.class == TextureClass::Storage && call.sparse_texel.is_none() {
            let texel = texel_of_image(editor, self.model, self.texture, coordinate)?;
            return Ok(widen(editor, texel));
        }
        if self.ty.class != TextureClass::Storage && !self.ty.multisampled && self.ty.dimension != Dimension::Buffer {
            let mut parts = match editor[coordinate].kind {
                ExprKind::Construct(parts) => editor.arguments(parts),
                _ => Exprs::from_slice(&[coordinate]),
            };
            parts.push(call.level.unwrap_or_else(|| editor.int(0)));
            coordinate = editor.concatenate(&parts);
        }
        let mut arguments: Exprs = [self.texture, coordinate].into_iter().chain(call.sample).collect();
        self.call.offset = call.offset.map(|offset| editor.fold(offset).unwrap_or(offset));
        self.push_offset(editor, &mut arguments, false);
        self.finish(editor, "Load", arguments, element(self.ty))
    }

    fn store(&self, editor: &mut Editor<'_>) -> Result<ExprId> {
        if let (Some(coordinate), Some(value)) = (self.call.coordinate, self.call.value) {
            let texel = texel_of_image(editor, self.model, self.texture, coordinate)?;
            let value = editor.components(value, 0, self.ty.components);
            editor.emit(StmtKind::assign(texel, value));
        }
        Ok(nothing(editor))
    }

    /// Emits `GetDimensions`. Yields the size, and the count of samples, or of levels if `level` is given.
    fn dimensions(&self, editor: &mut Editor<'_>, level: Option<ExprId>) -> (ExprId, Option<ExprId>) {
        // A cube image is an array of faces.
        let is_faces = (self.ty.class, self.ty.dimension) == (TextureClass::Storage, Dimension::Cube);
        let components = if is_faces { 3 } else { self.ty.size_components() };
        let size = editor.local("size", TypeId::vector(Scalar::U32, components));
        let count = match level {
            _ if self.ty.multisampled => Some(editor.local("samples", TypeId::UINT)),
            Some(_) => Some(editor.local("levels", TypeId::UINT)),
            None => None,
        };
        let mut arguments: Exprs = [self.texture].into_iter().chain(level).collect();
        arguments.extend((0..components).map(|index| editor.components(size, index, 1)).chain(count));
        act(editor, NativeForm::Method, "GetDimensions", &arguments);
        if !is_faces {
            return (size, count);
        }
        let (sides, faces, six) = (editor.components(size, 0, 2), editor.part(size, 2), editor.uint(6));
        let layers = editor.binary(BinaryOp::Divide, faces, six);
        (if self.ty.arrayed { editor.concatenate(&[sides, layers]) } else { sides }, count)
    }

    fn query(&self, editor: &mut Editor<'_>) -> Result<ExprId> {
        self.require(editor, ShaderModel::V4_0, "asking for a texture's size")?;
        let level = match self.call.op {
            TextureOp::Levels => Some(editor.uint(0)),
            _ => self.call.level.filter(|&it| !is_zero(editor, it)).map(|level| editor.convert(level, Scalar::U32)),
        };
        let (size, count) = self.dimensions(editor, level);
        let answer = count.filter(|_| self.call.op != TextureOp::Size).unwrap_or(size);
        Ok(editor.convert(answer, Scalar::I32))
    }
}

/// Fills up a texel of fewer than four components, as GLSL does: with zeros, and one for alpha.
fn widen(module: &mut Module, texel: ExprId) -> ExprId {
    let ty = module.ty(texel);
    let Some(scalar) = ty.scalar().filter(|_| ty.rows() < 4) else { return texel };
    let mut parts = Exprs::from_slice(&[texel]);
    parts.extend((ty.rows()..4).map(|component| module.number(f64::from(component == 3), scalar)));
    module.concatenate(&parts)
}
