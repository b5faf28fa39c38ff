//! Converts the position that goes to the rasterizer: the direction of Y, and the range of depth.

use hachure_ir::{
    AssignStyle, BinaryOp, Block, BuiltIn, Editor, ExprId, ExprKind, Module, Op, Rewrite, Stage, Stmt, StmtKind,
    Storage, TypeId, UnaryOp, VariableId,
};
use hachure_source::{Result, bail};

use crate::{DepthRange, Lowering, Options};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, options) = (&mut *lowering.module, lowering.options);
    if !options.flip_y && options.depth_range.is_none() {
        return Ok(());
    }
    let Some(position) = module.find_built_in(BuiltIn::Position, Storage::Output) else { return Ok(()) };
    match module.stage {
        Stage::Vertex | Stage::TessEvaluation => {
            let place = module.at(module[position].span).variable(position);
            let statements = convert(module, options, place);
            module.append_to_entry(&statements);
            Ok(())
        }
        Stage::Geometry | Stage::Mesh => module.rewrite(&mut EachVertex { options, position }),
        _ => Ok(()),
    }
}

/// The statements that convert the position in `place`.
fn convert(module: &mut Module, options: &Options, place: ExprId) -> Block {
    let [y, z, w] = [1, 2, 3].map(|at| module.part(place, at));
    let flipped = options.flip_y.then(|| (y, module.unary(UnaryOp::Negate, y)));
    let depth = options.depth_range.map(|range| match range {
        DepthRange::ZeroToOne => {
            let (sum, half) = (module.binary(BinaryOp::Add, z, w), module.float(0.5));
            (z, module.binary(BinaryOp::Multiply, sum, half))
        }
        DepthRange::MinusOneToOne => {
            let two = module.float(2.0);
            let doubled = module.binary(BinaryOp::Multiply, two, z);
            (z, module.binary(BinaryOp::Subtract, doubled, w))
        }
    });
    flipped.into_iter().chain(depth).map(|(target, value)| module.statement(StmtKind::assign(target, value))).collect()
}

/// Converts each vertex as a geometry shader emits it, or as a mesh shader writes it.
struct EachVertex<'a> {
    options: &'a Options,
    position: VariableId,
}

impl Rewrite for EachVertex<'_> {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        if editor.stage == Stage::Mesh && editor[expr].kind == ExprKind::Variable(self.position) {
            bail!(editor.span, "to convert a mesh shader's position, it must be assigned as a whole and never read");
        }
        Ok(None)
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        match statement.kind {
            StmtKind::Evaluate(call)
                if matches!(editor[call].kind, ExprKind::Intrinsic(Op::EmitVertex | Op::EmitStreamVertex, _)) =>
            {
                let place = editor.variable(self.position);
                convert(editor, self.options, place).into_iter().for_each(|it| editor.push(it));
                Ok(Some(statement))
            }
            StmtKind::Assign { target, value, .. }
                if editor.stage == Stage::Mesh
                    && editor.ty(target) == TypeId::VEC4
                    && editor.root_variable(target) == Some(self.position) =>
            {
                let value = editor.visit(self, value)?;
                let value = editor.capture(value);
                convert(editor, self.options, value).into_iter().for_each(|it| editor.push(it));
                editor.emit(StmtKind::Assign { target, value, style: AssignStyle::Plain });
                Ok(None)
            }
            _ => Ok(Some(statement)),
        }
    }
}
