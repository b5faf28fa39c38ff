//! Texture and image operations, by the names that the dialect has for them.

use hachure_ir::{
    AtomicOp, Availability, Dimension, ExprId, Operands, Scalar, Stage, Takes, TextureClass, TextureFunction,
    TextureOp, TextureType,
};

use super::{Glsl, features::*};
use crate::text::Expressions;

/// The operands that show in the name of a function that samples.
const NAMED: Operands = Operands::PROJECTIVE
    .union(Operands::LEVEL)
    .union(Operands::GRADIENT_X)
    .union(Operands::OFFSET)
    .union(Operands::MIN_LEVEL)
    .union(Operands::SPARSE_TEXEL);

impl Glsl<'_> {
    pub(super) fn texture(&mut self, expr: ExprId, op: TextureOp, operands: Operands, arguments: &[ExprId]) {
        let module = self.module;
        let Some(texture) = module.types.as_texture(module.ty(arguments[0])) else { return };
        let offset = operands.contains(Operands::OFFSET).then(|| module.texture_call(expr)?.offset).flatten();
        let takes = match (texture.class, texture.dimension) {
            (TextureClass::Storage, _) => Takes::Images,
            (_, Dimension::Subpass) => Takes::Subpasses,
            _ if offset.is_some_and(|offset| !module.ty(offset).is_numeric()) => Takes::FourOffsets,
            _ => Takes::Textures,
        };
        let named = operands & if op == TextureOp::Sample { NAMED } else { NAMED - Operands::LEVEL };
        let suits = move |&&(_, function): &&(&str, TextureFunction)| {
            (function.op, function.named) == (op, named)
                && match function.takes {
                    Takes::Only(only) => only == TextureType { components: 4, ..texture },
                    other => other == takes,
                }
        };
        let mut functions = TextureFunction::all().iter().filter(suits);
        let Some((modern_name, modern)) = functions.clone().next() else {
            return self.lacks("this texture operation", &Availability::NOWHERE);
        };
        // Before GLSL 130, only vertex shaders choose a level, but for an extension. ESSL's has names of its own.
        let is_late_level =
            named.contains(Operands::LEVEL) && module.stage == Stage::Fragment && !self.at_least(130, 300);
        let core =
            functions.clone().find(|(_, it)| it.availability.is_core(self.dialect) && !(is_late_level && self.is_es()));
        let found = core.or_else(|| {
            functions.find(|(_, it)| !it.availability.is_core(self.dialect) && self.enable(&it.availability))
        });
        let Some((name, function)) = found.filter(|(_, it)| self.runs_here(&it.availability)) else {
            return self.lacks_function(modern_name, &modern.availability);
        };
        if is_late_level && !self.is_es() {
            self.require(FRAGMENT_LEVEL);
        }
        self.require_operands(op, operands, texture);
        if op == TextureOp::Gather && offset.is_some_and(|offset| !module[offset].is_constant()) {
            self.require(DYNAMIC_OFFSET);
        }
        self.call(name, arguments);
        if matches!(function.takes, Takes::Only(_)) && texture.shadow && !self.is_es() {
            self.push(".r");
        }
    }

    /// Asks for what some overloads need beyond the function's name.
    fn require_operands(&mut self, op: TextureOp, operands: Operands, texture: TextureType) {
        match op {
            TextureOp::Sample if texture.shadow => {
                let is_cube = texture.dimension == Dimension::Cube;
                let is_layered = texture.arrayed && texture.dimension != Dimension::D1;
                if operands.contains(Operands::LEVEL) && (is_cube || is_layered)
                    || operands.contains(Operands::BIAS) && is_layered
                {
                    self.require(SHADOW_LEVEL);
                }
            }
            TextureOp::Gather if operands.intersects(Operands::COMPARE | Operands::COMPONENT) => {
                self.require(FULL_GATHER)
            }
            TextureOp::Atomic(atomic) if texture.scalar == Scalar::F32 && atomic != AtomicOp::Exchange => {
                self.require(FLOAT_ATOMICS);
            }
            TextureOp::Fetch if texture.dimension == Dimension::Buffer => {}
            _ if texture.class == TextureClass::Separate && texture.dimension != Dimension::Subpass => {
                self.require(SAMPLERLESS);
            }
            _ => {}
        }
    }
}
