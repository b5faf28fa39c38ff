//! What the passes over texture operations have in common.

use hachure_ir::{BinaryOp, ExprId, ExprKind, Module, Op, Operands, Scalar, TextureCall, TextureOp, TextureType};

/// Leaves a coordinate that isn't projective, and holds no depth to compare with. `packed` stands for the present one.
pub(crate) fn unpack_coordinate(module: &mut Module, call: &mut TextureCall, texture: TextureType, packed: ExprId) {
    let size = texture.coordinates();
    call.coordinate = Some(module.components(packed, 0, size));
    if call.form.contains(Operands::COMPARE_IN_COORDINATE) {
        call.compare = Some(module.components(packed, size.max(2), 1));
    }
    if call.form.contains(Operands::PROJECTIVE) {
        let last = module.ty(packed).rows() - 1;
        let divisor = module.components(packed, last, 1);
        for value in [&mut call.coordinate, &mut call.compare].into_iter().flatten() {
            *value = module.binary(BinaryOp::Divide, *value, divisor);
        }
    }
    call.form = Operands::empty();
}

/// The size of the first level of `texture`.
pub(crate) fn base_size(module: &mut Module, texture: ExprId) -> ExprId {
    let level = Some(module.int(0));
    module.texture(TextureCall { level, ..TextureCall::new(TextureOp::Size, texture) })
}

/// An `offset` in texels of the first level of `texture`, as a step of its normalized coordinates.
pub(crate) fn normalized_offset(module: &mut Module, texture: ExprId, offset: ExprId) -> ExprId {
    let size = base_size(module, texture);
    let size = module.components(size, 0, module.ty(offset).rows());
    let [texels, size] = [offset, size].map(|it| module.convert(it, Scalar::F32));
    module.binary(BinaryOp::Divide, texels, size)
}

/// `texture`, or the texture in it if it is combined with a sampler on the spot.
pub(crate) fn without_sampler(module: &Module, texture: ExprId) -> ExprId {
    match module[texture].kind {
        ExprKind::Intrinsic(Op::Combine, halves) => module[halves][0],
        _ => texture,
    }
}
