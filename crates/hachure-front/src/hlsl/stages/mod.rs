//! The stages other than vertex, pixel and compute.

use hachure_ir::{FunctionId, Primitive, Type};
use hachure_source::{Result, Span, Symbol, bail};

use super::{
    Parser,
    calls::Arguments,
    types::{Ty, Value},
};

impl Parser<'_> {
    pub(super) fn stream_type(&mut self, primitive: Primitive, element: Ty, _: Span) -> Result<Ty> {
        let name = self.module.symbols.intern(primitive.word());
        Ok(self.module.types.intern(Type::Native { name, element: Some(element.id), count: None }).into())
    }

    pub(super) fn ray_query_type(&mut self, _flags: u32) -> Ty {
        self.module.types.intern(Type::RayQuery).into()
    }

    pub(super) fn stage_method(&mut self, base: Value, name: Symbol, _: &[Value]) -> Result<Value> {
        Err(self.no_member(base.ty, name, self.module.span))
    }

    pub(super) fn stage_intrinsic(&mut self, name: Symbol, span: Span, _: Arguments) -> Result<Value> {
        Err(self.unknown_name(name, span))
    }

    pub(super) fn predeclared_constant(&mut self, _: Symbol) -> Option<Value> {
        None
    }

    pub(super) fn make_stage_entry(&mut self, id: FunctionId) -> Result<()> {
        bail!(self.module[id].span, "a {} shader can't be read from HLSL", self.module.stage.description())
    }
}
