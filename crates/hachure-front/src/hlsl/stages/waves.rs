//! The functions that involve the other lanes of a wave or a quad.

use hachure_ir::{
    AssignStyle, BinaryOp, Constructs, ExprId, Exprs, Literal, Loop, LoopKind, Op, Scalar, Scalars, StmtKind, TypeId,
};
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
    /// The ballot of the lanes that have the same value.
    Match,
    /// A prefix of these scalars, among the lanes of a ballot. The number is the operand that changes nothing.
    InGroups(Op, Scalars, i8),
    /// Counts the earlier lanes of a ballot for which a bool holds.
    CountInGroups,
}

impl Wave {
    pub const fn arguments(self) -> usize {
        if matches!(self, Self::AtLane(_) | Self::InGroups(..) | Self::CountInGroups) { 2 } else { 1 }
    }
}

pub(super) const BALLOT: TypeId = TypeId::vector(Scalar::U32, 4);

impl Parser<'_> {
    pub(super) fn wave(&mut self, wave: Wave, values: &[Value]) -> Result<Value> {
        let allowed =
            if let Wave::Each(_, scalars) | Wave::InGroups(_, scalars, _) = wave { scalars } else { Scalars::all() };
        let mut ty = match wave {
            Wave::Vote(..) | Wave::Count(_) | Wave::QuadVote(_) | Wave::CountInGroups => Ty::BOOL,
            _ => self.contents(values[0]).ty.settled(),
        };
        if ty.id.is_of(Scalars::BOOL) && !allowed.contains(Scalars::BOOL) {
            ty = Ty::UINT.shaped(ty.id);
        } else if !ty.id.is_of(allowed) {
            bail!(self.module.span, "this function doesn't take a `{}`", self.describe(ty));
        }
        let value = self.coerce(values[0], ty)?;
        let lanes = if matches!(wave, Wave::AtLane(_)) { TypeId::UINT } else { BALLOT };
        let lane = values.get(1).map(|&lane| self.coerce(lane, lanes)).transpose()?;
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
            Wave::Match => {
                let (value, rows) = (self.bind(value), ty.id.columns());
                let row = |at: u8| {
                    let row = if ty.id.is_matrix() { self.module.part(value, at.into()) } else { value };
                    // As a float, a NaN would never meet its match.
                    let bits = self.module.ty(row).scalar().map_or(Scalar::U32, Scalar::unsigned);
                    self.module.bitcast(row, bits)
                };
                let key: Exprs = (0..rows).map(row).collect();
                self.group_by_group(&key, BALLOT, |parser, is_member| {
                    parser.perform(Op::SubgroupBallot, &[is_member], BALLOT).expr
                })
            }
            Wave::InGroups(op, _, neutral) => {
                let (value, key) = (self.bind(value), self.active_lanes_of(lane));
                let scalar = ty.id.scalar().unwrap_or(Scalar::I32);
                let neutral = self
                    .module
                    .literal(Literal::integer(neutral.into(), Scalar::I64).convert(Scalar::I64, scalar), scalar);
                let expr = self.group_by_group(&[key], ty.id, |parser, is_member| {
                    parser.by_rows(&[value], |parser, row| {
                        let ty = parser.module.ty(row[0]);
                        let neutral = parser.module.splat(neutral, ty);
                        let operand = parser.module.select(is_member, row[0], neutral);
                        parser.perform(op, &[operand], ty).expr
                    })
                });
                return Ok(Value::new(expr, ty));
            }
            Wave::CountInGroups => {
                let (ballot, lanes) =
                    (self.perform(Op::SubgroupBallot, &[value], BALLOT).expr, self.active_lanes_of(lane));
                let ballot = self.module.binary(BinaryOp::BitAnd, ballot, lanes);
                self.perform(Op::SubgroupBallotExclusiveBitCount, &[ballot], TypeId::UINT).expr
            }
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

    /// The lanes of `ballot` that are running.
    fn active_lanes_of(&mut self, ballot: Option<ExprId>) -> ExprId {
        let always = self.module.bool(true);
        let active = self.perform(Op::SubgroupBallot, &[always], BALLOT).expr;
        ballot.map_or(active, |ballot| self.module.binary(BinaryOp::BitAnd, ballot, active))
    }

    /// Emits a loop that serves, in each round, the lanes whose `key` is that of the first one still waiting.
    ///
    /// `compute` is told whether its lane is among them. All lanes stay to the end, since Vulkan doesn't say which are
    /// together once some have left a loop.
    fn group_by_group(
        &mut self,
        key: &[ExprId],
        ty: TypeId,
        compute: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let key: Exprs = key.iter().map(|&part| self.named("key", part)).collect();
        let (zero, nobody, active) = (self.module.zero(ty), self.module.zero(BALLOT), self.active_lanes_of(None));
        let (result, waiting) = (self.named("result", zero), self.named("waiting", active));

        let mark = self.mark();
        let leader = self.perform(Op::SubgroupBallotFindLsb, &[waiting], TypeId::UINT).expr;
        let (leader, mut tests) = (self.named("leader", leader), Exprs::new());
        for part in key {
            let leaders = self.perform(Op::SubgroupShuffle, &[part, leader], self.module.ty(part)).expr;
            let leaders = self.capture(leaders);
            tests.push(self.module.binary(BinaryOp::Equal, part, leaders));
        }
        let is_member = tests[1..].iter().fold(tests[0], |all, &next| self.module.binary(BinaryOp::And, all, next));
        let is_member = self.named("isMember", is_member);
        let value = compute(self, is_member);
        let value = self.named("value", value);
        let keep = self.module.statement(StmtKind::assign(result, value));
        self.emit(StmtKind::branch(is_member, vec![keep], Vec::new()));
        let served = self.perform(Op::SubgroupBallot, &[is_member], BALLOT).expr;
        let left = self.module.binary(BinaryOp::BitXor, waiting, served);
        self.assign(waiting, left, AssignStyle::Compound);

        let condition = Some(self.module.binary(BinaryOp::NotEqual, waiting, nobody));
        let (body, (init, test, step, hint)) = (self.take(mark), Default::default());
        self.module.usage.constructs |= Constructs::LOOP;
        self.emit(StmtKind::Loop(Box::new(Loop { kind: LoopKind::While, init, test, condition, body, step, hint })));
        result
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
