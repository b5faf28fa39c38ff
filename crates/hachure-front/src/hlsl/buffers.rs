//! The methods of structured and byte-address buffers.

use hachure_ir::{BinaryOp, BufferAccess, BufferForm, ExprId, ExprKind, Op, Scalar, TypeId, layout::Rules};
use hachure_source::{Result, Span, Symbol, TokenKind, bail};

use super::{
    Parser, intrinsics,
    templates::Argument,
    types::{Access, Traits, Ty, Value},
};

type Rest<'a> = std::slice::Iter<'a, Value>;

/// The bytes in one of a byte-address buffer's words.
const WORD: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// With the number of words that its name gives.
    Load(Option<u8>),
    Store(Option<u8>),
    Dimensions,
    Counter(Op),
    Append,
    Consume,
    Atomic(hachure_ir::AtomicOp, Scalar),
    /// Compares and exchanges the bits of floats.
    ExchangeBits,
}

impl Method {
    fn named(name: &str) -> Option<Self> {
        let words = |digit: &[u8]| if let [count @ b'2'..=b'4'] = digit { Some(count - b'0') } else { None };
        Some(match name {
            "Load" | "Load2" | "Load3" | "Load4" => Self::Load(words(&name.as_bytes()[4..])),
            "Store" | "Store2" | "Store3" | "Store4" => Self::Store(words(&name.as_bytes()[5..])),
            "GetDimensions" => Self::Dimensions,
            "IncrementCounter" => Self::Counter(Op::IncrementCounter),
            "DecrementCounter" => Self::Counter(Op::DecrementCounter),
            "Append" => Self::Append,
            "Consume" => Self::Consume,
            "InterlockedCompareStoreFloatBitwise" | "InterlockedCompareExchangeFloatBitwise" => Self::ExchangeBits,
            _ => {
                let suffixes = [("64", Scalar::U64), ("Float", Scalar::F32), ("", Scalar::U32)];
                let (stem, scalar) =
                    suffixes.into_iter().find_map(|(suffix, scalar)| Some((name.strip_suffix(suffix)?, scalar)))?;
                Self::Atomic(intrinsics::atomic(stem)?, scalar)
            }
        })
    }
}

impl Parser<'_> {
    /// Reads the rest of `buffer.name(...)`.
    pub(super) fn buffer_method(&mut self, mut base: Value, name: Symbol, span: Span) -> Result<Value> {
        use {BufferAccess::ReadWrite, BufferForm::*};
        let Some(((form, element), method)) = self.as_buffer(base.ty.id).zip(Method::named(&self.module[name])) else {
            return Err(self.no_member(base.ty, name, span));
        };
        let (start, mark) = (self.module.span, self.mark());
        let is_template = matches!((form, method), (Bytes(_), Method::Load(None) | Method::Store(None)));
        let stated = match *(if is_template && self.at(TokenKind::Less) {
            self.template_arguments()?
        } else {
            Default::default()
        }) {
            [] => None,
            [Argument::Type(ty)] => Some(ty),
            _ => bail!(span, "this takes one type as its template argument"),
        };
        let arguments = self.arguments()?;
        let outputs = match method {
            Method::Dimensions => u64::MAX,
            Method::Atomic(hachure_ir::AtomicOp::CompareExchange, _) | Method::ExchangeBits => 1 << 3,
            Method::Atomic(..) => 1 << 2,
            _ => 0,
        };
        let values = self.settled(arguments, outputs);
        base.expr = self.settle_place(base.expr, mark);
        self.since(start);
        let (buffer, rest) = (base.expr, &mut values.iter());
        let words = |count: Option<u8>| count.map(|count| Ty::UINT.sized(count));
        let result = match (form, method) {
            (_, Method::Dimensions) => self.buffer_dimensions(buffer, form, rest),
            (Structured(_), Method::Load(None)) => self.next_as(rest, Ty::INT).map(|index| {
                self.refuse_status(rest);
                self.buffer_element(buffer, index, element, BufferAccess::Read)
            }),
            (Structured(ReadWrite), Method::Counter(op)) => Ok(self.applied(op, &[buffer], Ty::UINT)),
            (Append, Method::Append) => {
                self.next_as(rest, element).map(|value| self.applied(Op::Append, &[buffer, value], Ty::VOID))
            }
            (Consume, Method::Consume) => Ok(self.applied(Op::Consume, &[buffer], element)),
            (Bytes(_), Method::Load(count)) => {
                let place = self.bytes_at(buffer, stated.or(words(count)).unwrap_or(Ty::UINT), rest);
                self.refuse_status(rest);
                place.map(|place| Value::new(place.expr, place.ty))
            }
            (Bytes(ReadWrite), Method::Store(count)) => self.store_bytes(buffer, stated.or(words(count)), rest),
            (Bytes(ReadWrite), Method::Atomic(op, scalar)) => {
                // Whether the least or the greatest is found with signs depends on the operand.
                let has_sign = |value: &Value| value.ty.id.is_of(hachure_ir::Scalars::SIGNED);
                let compares = matches!(op, hachure_ir::AtomicOp::Min | hachure_ir::AtomicOp::Max);
                let scalar = if compares && values.get(1).is_some_and(has_sign) { scalar.signed() } else { scalar };
                self.bytes_at(buffer, TypeId::of(scalar).into(), rest)
                    .and_then(|place| self.atomic(op, place, std::mem::take(rest).as_slice()))
            }
            (Bytes(ReadWrite), Method::ExchangeBits) => self.exchange_bits(buffer, rest),
            _ => return Err(self.no_member(base.ty, name, span)),
        };
        let result = result.and_then(|value| if rest.len() > 0 { Err(self.wrong_arguments()) } else { Ok(value) });
        result.map_err(|error| self.name_the_call(error, name, &values))
    }

    fn exchange_bits(&mut self, buffer: ExprId, rest: &mut Rest<'_>) -> Result<Value> {
        let place = self.bytes_at(buffer, Ty::UINT, rest)?;
        let floats = [self.next_as(rest, Ty::FLOAT)?, self.next_as(rest, Ty::FLOAT)?];
        let [compare, value] = floats.map(|float| self.module.bitcast(float, Scalar::U32));
        let old = self.applied(Op::AtomicCompareExchange, &[place.expr, compare, value], Ty::UINT).expr;
        if let Some(&original) = rest.next() {
            let old = self.module.bitcast(old, Scalar::F32);
            self.store_output(original, old)?;
        }
        Ok(self.nothing())
    }

    fn refuse_status(&mut self, rest: &mut Rest<'_>) {
        if rest.next().is_some() {
            self.untranslatable("the residency of a buffer", Ty::VOID);
        }
    }

    /// An element of a structured buffer.
    pub(super) fn buffer_element(&mut self, buffer: ExprId, index: ExprId, element: Ty, access: BufferAccess) -> Value {
        let elements = self.module.member(buffer, 0);
        let access =
            if access == BufferAccess::Read || element.is(Traits::CONST) { Access::Read } else { Access::Write };
        Value { expr: self.module.index(elements, index), ty: element, access }
    }

    /// The place of a `ty` at the offset that is the next argument.
    fn bytes_at(&mut self, buffer: ExprId, ty: Ty, rest: &mut Rest<'_>) -> Result<Value> {
        self.require_complete(ty, self.module.span)?;
        if self.size_of(ty.id).is_none() {
            bail!(self.module.span, "a buffer can't hold a `{}`", self.describe(ty));
        }
        let offset = self.next_as(rest, Ty::UINT)?;
        Ok(Value { expr: self.module.intrinsic_of(Op::BytesAt, &[buffer, offset], ty.id), ty, access: Access::Write })
    }

    fn store_bytes(&mut self, buffer: ExprId, stated: Option<Ty>, rest: &mut Rest<'_>) -> Result<Value> {
        let given = rest.as_slice().get(1).map(|&value| self.contents(value).ty);
        let ty = match (stated, given) {
            (Some(stated), _) => stated,
            (None, Some(given)) if given.flavor != super::Flavor::Literal || given.id == TypeId::FLOAT => {
                given.settled()
            }
            _ => Ty::UINT,
        };
        let (place, value) = (self.bytes_at(buffer, ty, rest)?, self.next_as(rest, ty)?);
        self.write(place.expr, value);
        Ok(self.nothing())
    }

    fn buffer_dimensions(&mut self, buffer: ExprId, form: BufferForm, rest: &mut Rest<'_>) -> Result<Value> {
        let module = &mut *self.core.module;
        let elements = module.member(buffer, 0);
        let count = module.add(ExprKind::Length(elements), TypeId::INT);
        let stride = module.layout(module.ty(elements), Rules::new(hachure_ir::Packing::Structured)).array_stride;
        let (count, stride) = (module.convert(count, Scalar::U32), module.uint(stride.unwrap_or(WORD)));
        if matches!(form, BufferForm::Bytes(_)) {
            let bytes = module.binary(BinaryOp::Multiply, count, stride);
            return self.store_outputs(&[bytes], rest);
        }
        self.store_outputs(&[count, stride], rest)
    }
}
