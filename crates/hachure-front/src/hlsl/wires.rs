//! Reading a parameter from a stage's inputs, and writing a result to its outputs.

use hachure_ir::{BinaryOp, ExprId, Exprs, VariableId};
use hachure_source::Result;

use super::{
    Parser,
    semantics::Side,
    types::{Ty, Value},
};

/// Where a value of the source is among the stage's globals.
#[derive(Clone, Debug)]
pub struct Wire {
    pub ty: Ty,
    pub kind: WireKind,
}

#[derive(Clone, Debug)]
pub enum WireKind {
    /// A struct or an array, with a wire for each part.
    Parts(Vec<Wire>),
    /// A variable, perhaps of another scalar or size.
    Whole(VariableId),
    /// Elements of a built-in array. The index of the semantic says which, for clip and cull distances.
    Elements(VariableId, u32),
    /// `SV_Position` in a pixel shader, whose `w` is the reciprocal of GLSL's.
    PixelPosition(VariableId),
    PixelCorner(VariableId),
    FaceSign(VariableId),
}

impl Parser<'_> {
    /// A wire's global, or its element for one `vertex`.
    fn terminal(&mut self, id: VariableId, vertex: Option<ExprId>) -> Value {
        let whole = self.module.variable(id);
        let expr = vertex.map_or(whole, |vertex| self.module.index(whole, vertex));
        self.plain(expr)
    }

    /// The elements of a built-in array that hold the scalars of `wire`.
    fn elements(&mut self, side: &Side, wire: &Wire, array: VariableId, index: u32, vertex: Option<ExprId>) -> Exprs {
        let built_in = self.module[array].qualifiers.built_in;
        let first: u32 = side.distances.iter().filter(|it| Some(it.0) == built_in && it.1 < index).map(|it| it.2).sum();
        let array = self.terminal(array, vertex).expr;
        (first..first + self.scalar_count(wire.ty.id) as u32).map(|at| self.module.part(array, at)).collect()
    }

    /// The value of an input. Every wire of `side` must have been connected.
    pub(super) fn read_wire(&mut self, side: &Side, wire: &Wire, vertex: Option<ExprId>) -> Result<ExprId> {
        let value = match wire.kind {
            WireKind::Parts(ref parts) if parts.is_empty() => return Ok(self.module.zero(wire.ty.id)),
            WireKind::Parts(ref parts) => {
                let parts: Exprs =
                    parts.iter().map(|part| self.read_wire(side, part, vertex)).collect::<Result<_>>()?;
                return Ok(self.module.construct(wire.ty.id, &parts));
            }
            WireKind::Elements(array, index) => {
                let elements =
                    self.elements(side, wire, array, index, vertex).iter().map(|&it| self.plain(it)).collect();
                return Ok(self.assemble(wire.ty, elements, self.module.span)?.expr);
            }
            WireKind::Whole(id) => self.terminal(id, vertex).expr,
            WireKind::PixelPosition(id) if wire.ty.id.rows() < 4 => self.module.variable(id),
            WireKind::PixelPosition(id) => {
                let module = &mut *self.core.module;
                let (position, one) = (module.variable(id), module.float(1.0));
                let (xyz, reciprocal) = (module.components(position, 0, 3), module.components(position, 3, 1));
                let w = module.binary(BinaryOp::Divide, one, reciprocal);
                module.concatenate(&[xyz, w])
            }
            WireKind::PixelCorner(id) => {
                let module = &mut *self.core.module;
                let (centre, half, zero) = (module.variable(id), module.float(0.5), module.float(0.0));
                let shift = module.concatenate(&[half, half, zero, zero]);
                module.binary(BinaryOp::Subtract, centre, shift)
            }
            WireKind::FaceSign(id) => {
                let (is_front, front, back) =
                    (self.module.variable(id), self.module.float(1.0), self.module.float(-1.0));
                self.module.select(is_front, front, back)
            }
        };
        if self.module.ty(value) == wire.ty.id { Ok(value) } else { Ok(self.cast(self.plain(value), wire.ty)?.expr) }
    }

    /// Emits the stores of `value` to an output. Every wire of `side` must have been connected.
    pub(super) fn write_wire(&mut self, side: &Side, wire: &Wire, value: ExprId, vertex: Option<ExprId>) -> Result<()> {
        match wire.kind {
            WireKind::Parts(ref parts) => {
                let value = self.bind(value);
                for (at, part) in parts.iter().enumerate() {
                    let value = self.module.part(value, at as u32);
                    self.write_wire(side, part, value, vertex)?;
                }
            }
            WireKind::Elements(array, index) => {
                let targets = self.elements(side, wire, array, index, vertex);
                let flat = self.module.ty(targets[0]);
                let flat = self.module.types.array(flat, targets.len() as u32);
                let flat = self.assemble(flat.into(), [Value::new(value, wire.ty)][..].into(), self.module.span)?.expr;
                for (at, target) in targets.into_iter().enumerate() {
                    let scalar = self.module.part(flat, at as u32);
                    self.write(target, scalar);
                }
            }
            WireKind::Whole(id) => {
                let mut target = self.terminal(id, vertex);
                if target.ty.id.is_vector() {
                    let part = self.module.components(target.expr, 0, wire.ty.id.rows());
                    target = self.plain(part);
                }
                let value = self.cast(Value::new(value, wire.ty), target.ty)?.expr;
                self.write(target.expr, value);
            }
            WireKind::PixelPosition(_) | WireKind::PixelCorner(_) | WireKind::FaceSign(_) => {}
        }
        Ok(())
    }
}
