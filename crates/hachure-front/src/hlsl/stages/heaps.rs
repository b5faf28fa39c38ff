//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`.
//!
//! The IR's resources have types, so each type that is taken from a heap gets an unbounded array that stands for it.

use hachure_ir::{ArraySize, ExprId, Flags, Item, Type, TypeId};
use hachure_source::{Diagnostic, Result, Span, TokenKind};

use crate::hlsl::{
    Parser,
    attributes::Annotations,
    declarations::Declarator,
    types::{Flavor, Ty, Value},
};

impl Parser<'_> {
    /// Reads the `[index]` after the name of a heap. It is held as that index until a conversion says what it is.
    pub(super) fn heap_entry(&mut self, start: Span) -> Result<Value> {
        self.expect(TokenKind::LeftBracket)?;
        self.descend()?;
        let index = self.expression()?;
        self.ascend();
        self.expect(TokenKind::RightBracket)?;
        let index = self.coerce(index, Ty::UINT)?;
        self.since(start);
        Ok(Value::new(index, Ty::new(TypeId::UINT, Flavor::Descriptor)))
    }

    /// Whether a `from` is an entry of a heap, and a `to` is something that a heap can hold.
    pub(in crate::hlsl) fn is_taken_from_heap(&self, from: Ty, to: Ty) -> bool {
        use Type::{AccelerationStructure, ComparisonSampler, Sampler, Texture};
        from.flavor == Flavor::Descriptor
            && (matches!(
                self.module.types.get(to.id),
                Texture(_) | Sampler | ComparisonSampler | AccelerationStructure
            ) || self.as_buffer(to.id).is_some())
    }

    /// The entry at `index` of a heap, as a `ty`.
    pub(in crate::hlsl) fn take_from_heap(&mut self, index: ExprId, ty: Ty) -> Result<Value> {
        let (span, ty) = (self.module.span, ty.settled());
        let heap = match self.stages.heaps.iter().find(|it| it.0 == ty) {
            Some(&(_, heap)) => heap,
            None => {
                let mut name = self.describe(ty);
                name.retain(|letter| letter.is_ascii_alphanumeric());
                let name = self.fresh_name(format!("heapOf{name}"));
                let array = self.array_of(ty, ArraySize::Runtime, span)?;
                let heap = self.add_resource(&Declarator {
                    name,
                    span,
                    ty: array,
                    length: None,
                    notes: Annotations::default(),
                })?;
                self.module[heap].qualifiers.flags |= Flags::ADDED;
                self.stages.heaps.push((ty, heap));
                heap
            }
        };
        let array = self.module.at(span).variable(heap);
        Ok(Value::new(self.module.index(array, index), ty))
    }

    /// Drops the arrays that the entry point doesn't use, and says that the host must bind the others.
    pub(in crate::hlsl) fn finish_heaps(&mut self) {
        if self.stages.heaps.is_empty() {
            return;
        }
        let reached = self.module.reached();
        for (_, heap) in std::mem::take(&mut self.stages.heaps) {
            if reached.variable(heap) {
                let name = &self.module[self.module[heap].name];
                let message = format!("a translation has no heap: the host must bind it as the array `{name}`");
                self.core.report(Diagnostic::warning(self.core.module[heap].span, message));
            } else {
                self.module.items.retain(|&item| item != Item::Variable(heap));
            }
        }
    }
}
