//! `[clipplanes]`, which gives a vertex shader a clip distance for each plane.

use hachure_ir::{BuiltIn, FunctionId, Op, Stage, StmtKind, Storage, TypeId, always_jumps};
use hachure_source::{Result, bail};

use crate::hlsl::{Parser, attributes::AttributeKind};

impl Parser<'_> {
    /// Makes the finished `entry` write the distances from its planes, if it has any, whenever it returns.
    pub(in crate::hlsl) fn add_clip_planes(&mut self, entry: FunctionId) -> Result<()> {
        let attribute = self.callables[entry.index()].attributes.iter().find(|it| it.kind == AttributeKind::ClipPlanes);
        let Some(attribute) = attribute.filter(|_| self.module.stage == Stage::Vertex).cloned() else { return Ok(()) };
        let has_distances = self.module.find_built_in(BuiltIn::ClipDistance, Storage::Output).is_some();
        let Some(position) = self.module.find_built_in(BuiltIn::Position, Storage::Output).filter(|_| !has_distances)
        else {
            bail!(attribute.span, "clip planes need an `SV_Position`, and rule out `SV_ClipDistance`");
        };
        let ty = self.module.at(attribute.span).types.array(TypeId::FLOAT, attribute.arguments.len() as u32);
        let distances = self.module.declare_built_in(BuiltIn::ClipDistance, Storage::Output, ty);
        let (position, distances, mark) =
            (self.module.variable(position), self.module.variable(distances), self.mark());
        for (&plane, number) in attribute.arguments.iter().zip(0..) {
            let plane = self.coerce(self.plain(plane), TypeId::VEC4)?;
            let (target, distance) =
                (self.module.part(distances, number), self.module.intrinsic(Op::Dot, &[position, plane]));
            self.emit(StmtKind::assign(target, distance));
        }
        let stores = self.take(mark);
        self.replace_statements(entry, &mut |parser, statement| {
            if matches!(statement.kind, StmtKind::Return(_)) {
                parser.put_back(stores.clone());
            }
            Ok(Some(statement))
        })?;
        if !always_jumps(&self.module[entry].body) {
            self.module[entry].body.extend(stores);
        }
        Ok(())
    }
}
