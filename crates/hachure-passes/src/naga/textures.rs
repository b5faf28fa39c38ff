//! Texture operations with plain operands, on textures whose types say whether they hold depths.
//!
//! Afterwards no coordinate is projective or holds the depth to compare with, and every offset is a small constant.

use hachure_ir::{
    BinaryOp, Editor, ExprId, ExprKind, Module, Op, Operands, Origin, Swizzle, TextureCall, TextureOp, TextureType,
    Type, VariableId, fold::Value,
};
use hachure_source::Result;

use crate::{
    Lowering,
    resources::items,
    texture::{normalized_offset, unpack_coordinate, without_sampler},
};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let compares = Operands::COMPARE | Operands::COMPARE_IN_COORDINATE;
    let has_depths = module.usage.texture_operands.intersects(compares)
        || module.types.iter().any(|(_, ty)| ty == Type::ComparisonSampler);
    if has_depths {
        mark_depths(module);
    } else if !module.usage.texture_operands.intersects(Operands::PROJECTIVE | Operands::OFFSET) {
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        // The printer refuses a sparse look-up.
        let Some(mut call) = editor.texture_call(expr).filter(|call| call.sparse_texel.is_none()) else {
            return Ok(expr);
        };
        let Some(texture) = editor.types.as_texture(editor.ty(call.texture)) else { return Ok(expr) };
        if let Some(packed) = call.coordinate.filter(|_| !call.form.is_empty()) {
            let packed = editor.bind(packed);
            unpack_coordinate(editor, &mut call, texture, packed);
        }
        Ok(match call.offset {
            Some(offsets) if !editor.ty(offsets).is_numeric() => gather_four(editor, call, texture, offsets),
            _ => with_plain_offset(editor, call, texture),
        })
    })
}

/// Gives the textures and samplers that are used for comparisons the types for that.
fn mark_depths(module: &mut Module) {
    let mut compared = Vec::<VariableId>::new();
    for id in module.globals().filter(|&id| module.types.innermost_type(module[id].ty) == Type::ComparisonSampler) {
        if let Some(Origin::SamplerOf(texture)) = module[id].origin {
            compared.push(texture);
        }
    }
    for function in module.definitions() {
        module.walk_block(&module[function].body, &mut |expr| {
            if let Some(call) = module.texture_call(expr)
                && (call.compare.is_some() || call.form.contains(Operands::COMPARE_IN_COORDINATE))
                && let ExprKind::Intrinsic(Op::Combine, halves) = module[call.texture].kind
            {
                compared.extend(module[halves].iter().filter_map(|&half| Some(items::subscripts(module, half)?.0)));
            }
        });
    }
    for id in compared {
        let marked = match module.types.innermost_type(module[id].ty) {
            Type::Texture(texture) => Type::Texture(TextureType { shadow: true, ..texture }),
            _ => Type::ComparisonSampler,
        };
        let marked = module.types.intern(marked);
        module[id].ty = module.types.with_innermost(module.variables[id].ty, marked);
    }
}

/// Each offset picks the texel that a gather of its own would put last.
fn gather_four(editor: &mut Editor<'_>, mut call: TextureCall, texture: TextureType, offsets: ExprId) -> ExprId {
    call.coordinate = call.coordinate.map(|coordinate| editor.bind(coordinate));
    let texels = [0, 1, 2, 3].map(|at| {
        let offset = Some(editor.part(offsets, at));
        let gathered = with_plain_offset(editor, TextureCall { offset, ..call }, texture);
        editor.swizzle(gathered, Swizzle::new(&[3]))
    });
    editor.concatenate(&texels)
}

/// Adds the offset to the coordinate where that is exact and the operation can't take it as it is.
fn with_plain_offset(editor: &mut Editor<'_>, mut call: TextureCall, texture: TextureType) -> ExprId {
    let (Some(mut offset), Some(coordinate)) = (call.offset, call.coordinate) else { return editor.texture(call) };
    let is_small = matches!(editor.evaluate(offset), Some(Value::Numeric(value))
        if value.components.iter().all(|part| (-8..8).contains(&part.as_i64())));
    if call.op == TextureOp::Gather && !is_small {
        let image = without_sampler(editor, call.texture);
        offset = normalized_offset(editor, image, offset);
    } else if call.op != TextureOp::Fetch {
        return editor.texture(call);
    }
    if texture.arrayed {
        let component = editor.ty(offset).component();
        let zero = editor.zero(component);
        offset = editor.concatenate(&[offset, zero]);
    }
    (call.coordinate, call.offset) = (Some(editor.binary(BinaryOp::Add, coordinate, offset)), None);
    editor.texture(call)
}
