//! WebGPU has no texel buffers, so each becomes a storage buffer of 32-bit components.

use hachure_ir::{
    ArraySize, BinaryOp, BufferForm, Dimension, Editor, ExprId, ExprKind, Exprs, Flags, Member, Packing, Rewrite,
    Scalar, Stmt, StmtKind, Storage, StructKind, Target, TextureCall, TextureClass, TextureOp, TextureType, Type,
    TypeId,
};
use hachure_source::{Diagnostic, Result};

use crate::{Lowering, resources::suffixed, texture::without_sampler};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let is_buffer = |ty| matches!(ty, Type::Texture(TextureType { dimension: Dimension::Buffer, .. }));
    let buffers: Vec<_> = lowering
        .module
        .globals()
        .filter(|&id| is_buffer(lowering.module.types.innermost_type(lowering.module[id].ty)))
        .collect();
    if buffers.is_empty() {
        return Ok(());
    }
    for id in buffers {
        let module = &mut *lowering.module;
        let Type::Texture(texture) = module.types.innermost_type(module[id].ty) else { continue };
        let (span, format) = (module[id].span, module[id].qualifiers.format.take());
        if format.is_some_and(|format| !format.word().contains("32")) || texture.scalar.bits() != 32 {
            return Err(lowering.unsupported(
                span,
                "a texel buffer whose components don't have 32 bits",
                Target::Vulkan,
            ));
        }
        // Three components would be four apart in any case.
        let components = format.map_or(4, |format| format.channels()).min(texture.components).next_power_of_two();
        let texel = TypeId::vector(texture.scalar, components);
        let message = format!(
            "`{}` has no texel buffers, so the host must bind a storage buffer of `{}`s",
            lowering.target,
            module.describe(texel)
        );
        lowering.warnings.push(*Diagnostic::warning(span, message));

        let texels = module.types.intern(Type::Array(texel, ArraySize::Runtime));
        let member = Member::new(module.symbols.intern("texels"), texels, span);
        let name = suffixed(module, module[id].name, "block");
        let (_, block) =
            module.at(span).add_struct(name, StructKind::Buffer(Packing::Std430, BufferForm::Members), vec![member]);
        module[id].ty = module.types.with_innermost(module.variables[id].ty, block);
        module[id].storage = Storage::Buffer;
        module[id].qualifiers.precision = None;
        if texture.class != TextureClass::Storage {
            module[id].qualifiers.flags |= Flags::READ_ONLY;
        }
    }
    lowering.module.rewrite(&mut Elements)
}

struct Elements;

/// An operation on a texel buffer, in terms of the array that stands for it.
struct Access {
    call: TextureCall,
    length: ExprId,
    /// The element, and whether it is inside the buffer.
    element: Option<(ExprId, ExprId)>,
}

impl Elements {
    fn access(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<Access>> {
        let is_buffer = |call: &TextureCall| {
            editor.types.as_texture(editor.ty(call.texture)).is_some_and(|it| it.dimension == Dimension::Buffer)
        };
        let Some(mut call) = editor.texture_call(expr).filter(is_buffer) else { return Ok(None) };
        for operand in call.slots().into_iter().flat_map(|(_, slot)| slot) {
            *operand = editor.visit(self, *operand)?;
        }
        let block = editor.visit(self, without_sampler(editor, call.texture))?;
        let texels = editor.member(block, 0);
        let length = editor.add(ExprKind::Length(texels), TypeId::INT);
        let element = call.coordinate.map(|index| {
            let index = editor.convert(index, Scalar::U32);
            let (index, length) = (editor.bind(index), editor.convert(length, Scalar::U32));
            (editor.index(texels, index), editor.binary(BinaryOp::Less, index, length))
        });
        Ok(Some(Access { call, length, element }))
    }
}

impl Rewrite for Elements {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let Some(Access { call, length, element }) = self.access(editor, expr)? else { return Ok(None) };
        let Some((element, is_inside)) = element else { return Ok(Some(length)) };
        let ty = editor.ty(element);
        if let TextureOp::Atomic(op) = call.op {
            let arguments: Exprs =
                [Some(editor.components(element, 0, 1)), call.compare, call.value].into_iter().flatten().collect();
            return Ok(Some(editor.intrinsic_of(op.on_memory(), &arguments, ty.component())));
        }
        // A texel outside the buffer reads as zero, and missing components as those of (0, 0, 0, 1).
        let zero = editor.zero(ty);
        let mut parts = Exprs::from_slice(&[editor.select(is_inside, element, zero)]);
        parts.extend((ty.rows()..4).map(|at| editor.number((at / 3).into(), ty.scalar().unwrap_or(Scalar::F32))));
        let value = editor.concatenate(&parts);
        let Some(texel) = call.sparse_texel else { return Ok(Some(value)) };
        // A storage buffer is wholly resident, and asking what the code means is refused later.
        editor.emit(StmtKind::assign(texel, value));
        Ok(Some(editor.int(0)))
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        if let StmtKind::Evaluate(expr) = statement.kind
            && matches!(editor[expr].kind, ExprKind::Texture(TextureOp::Store, ..))
            && let Some(Access {
                call: TextureCall { value: Some(value), .. },
                element: Some((element, is_inside)),
                ..
            }) = self.access(editor, expr)?
        {
            let components = editor.ty(element).rows();
            let value = editor.components(value, 0, components);
            let store = vec![editor.statement(StmtKind::assign(element, value))];
            editor.emit(StmtKind::branch(is_inside, store, Vec::new()));
            return Ok(None);
        }
        Ok(Some(statement))
    }
}
