//! The functions that involve the other lanes of a wave or a quad.

use hachure_ir::{BinaryOp, ExprId, Exprs, Op, Scalars, TypeId};
use hachure_source::{Result, bail};

use crate::hlsl::{
    Parser,
    types::{Ty, Value},
};

/// How a function is made of the IR's.
#[derive(Clone, Copy)]
pub(super) enum Wave {
    /// Of one value made of these scalars, with a result of the same type.
    Each(Op, Scalars),
    /// Of a value and the number of a lane.
    AtLane(Op),
    /// Of one bool, with a result of this type.
    Vote(Op, TypeId),
    /// Counts the bits of a ballot.
    Count(Op),
    /// Whether each component is the same in all lanes.
    AllEqual,
    /// Joins the bools of a quad.
    QuadVote(BinaryOp),
}

impl Wave {
    pub const fn arguments(self) -> usize {
        if matches!(self, Self::AtLane(_)) { 2 } else { 1 }
    }
}

pub(super) const BALLOT: TypeId = TypeId::vector(hachure_ir::Scalar::U32, 4);

impl Parser<'_> {
    pub(super) fn wave(&mut self, wave: Wave, values: &[Value]) -> Result<Value> {
        let allowed = if let Wave::Each(_, scalars) = wave { scalars } else { Scalars::all() };
        let mut ty = match wave {
            Wave::Vote(..) | Wave::Count(_) | Wave::QuadVote(_) => Ty::BOOL,
            _ => self.contents(values[0]).ty.settled(),
        };
        if ty.id.is_of(Scalars::BOOL) && !allowed.contains(Scalars::BOOL) {
            ty = Ty::UINT.shaped(ty.id);
        } else if !ty.id.is_of(allowed) {
            bail!(self.module.span, "this function doesn't take a `{}`", self.describe(ty));
        }
        let value = self.coerce(values[0], ty)?;
        let lane = values.get(1).map(|&lane| self.coerce(lane, Ty::UINT)).transpose()?;
        let result = match wave {
            Wave::Each(op, _) | Wave::AtLane(op) => {
                let expr = self.by_rows(&[value], |parser, row| {
                    let operands: Exprs = row.iter().copied().chain(lane).collect();
                    parser.perform(op, &operands, parser.module.ty(row[0])).expr
                });
                return Ok(Value::new(expr, ty));
            }
            Wave::Vote(op, ty) => self.perform(op, &[value], ty).expr,
            Wave::Count(op) => {
                let ballot = self.perform(Op::SubgroupBallot, &[value], BALLOT).expr;
                self.perform(op, &[ballot], TypeId::UINT).expr
            }
            Wave::AllEqual => self.by_rows(&[value], |parser, row| parser.each_is_uniform(row[0])),
            Wave::QuadVote(join) => {
                // Each swap is made before the operator, which would skip it in some lanes.
                let swaps = [Op::SubgroupQuadSwapHorizontal, Op::SubgroupQuadSwapVertical];
                swaps.into_iter().fold(value, |own, swap| {
                    let own = self.bind(own);
                    let other = self.perform(swap, &[own], TypeId::BOOL).expr;
                    let other = self.capture(other);
                    self.module.binary(join, own, other)
                })
            }
        };
        Ok(self.plain(result))
    }

    fn each_is_uniform(&mut self, vector: ExprId) -> ExprId {
        let size = self.module.ty(vector).rows();
        let vector = if size > 1 { self.bind(vector) } else { vector };
        let answers: Exprs = (0..size)
            .map(|at| {
                let component = self.module.components(vector, at, 1);
                self.perform(Op::SubgroupAllEqual, &[component], TypeId::BOOL).expr
            })
            .collect();
        self.module.concatenate(&answers)
    }
}
