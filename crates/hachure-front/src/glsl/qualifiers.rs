//! Reading the qualifiers before a declaration.

use hachure_ir::{Flags, FunctionId, Interpolation, Precision, Qualifiers, Stage, Storage, Type};
use hachure_source::{Result, Span, TokenKind, bail};

use super::{
    features,
    keywords::{Keyword, StorageWord},
    layout::LayoutItem,
    parser::{Binding, Parser},
};

/// The qualifiers of a declaration as they were written, before anything is known of what they qualify.
#[derive(Default)]
pub struct Written {
    /// From the first to the last. None if there are none.
    pub span: Option<Span>,
    pub storage: Option<StorageWord>,
    pub constant: bool,
    pub flags: Flags,
    pub interpolation: Option<Interpolation>,
    pub precision: Option<Precision>,
    pub layout: smallvec::SmallVec<[LayoutItem; 3]>,
    /// The types in `subroutine(...)`, or none for a bare `subroutine`.
    pub subroutine: Option<Vec<FunctionId>>,
}

impl Written {
    /// Those that need no checking against the site.
    pub fn qualifiers(&self) -> Qualifiers {
        Qualifiers { flags: self.flags, interpolation: self.interpolation, ..Qualifiers::default() }
    }

    /// Refuses any qualifier but a precision, `const` if `constant`, and those in `flags`. `site` is for the message.
    #[inline]
    pub fn allow_only(&self, flags: Flags, constant: bool, site: &str) -> Result<()> {
        let plain = self.storage.is_none()
            && self.interpolation.is_none()
            && self.layout.is_empty()
            && self.subroutine.is_none();
        match self.span {
            Some(span) if !plain || !flags.contains(self.flags) || self.constant && !constant => {
                bail!(span, "{site} can't have this qualifier")
            }
            _ => Ok(()),
        }
    }
}

impl Parser<'_> {
    /// Reads any qualifiers.
    pub fn qualifiers(&mut self) -> Result<Written> {
        let mut written = Written::default();
        let mut last_rank = 0;
        while let Some(keyword) = self.keyword().filter(|keyword| keyword.is_qualifier()) {
            let token = self.advance();
            let (rank, repeated) = match keyword {
                Keyword::Flag(flag) => {
                    const AUXILIARY: Flags = Flags::CENTROID.union(Flags::SAMPLE).union(Flags::PATCH);
                    let repeated = written.flags.intersects(if AUXILIARY.contains(flag) {
                        AUXILIARY
                    } else {
                        flag - Flags::MEMORY
                    });
                    written.flags |= flag;
                    self.any_write_only |= flag == Flags::WRITE_ONLY;
                    let ranks = [(Flags::PRECISE, 1), (Flags::INVARIANT, 2), (AUXILIARY, 4)];
                    (ranks.into_iter().find(|(flags, _)| flags.contains(flag)).map(|(_, rank)| rank), repeated)
                }
                Keyword::Interpolation(interpolation) => {
                    (Some(3), written.interpolation.replace(interpolation).is_some())
                }
                Keyword::Nontemporal => (None, false),
                Keyword::Const => (Some(5), std::mem::replace(&mut written.constant, true)),
                Keyword::Storage(storage) => {
                    let both = matches!(
                        (written.storage, storage),
                        (Some(StorageWord::In), StorageWord::Out) | (Some(StorageWord::Out), StorageWord::In)
                    );
                    let both = both && self.has(&features::FREE_ORDER);
                    (
                        Some(6),
                        written.storage.replace(if both { StorageWord::InOut } else { storage }).is_some() && !both,
                    )
                }
                Keyword::Precision(precision) => {
                    self.tolerate(&features::PRECISION, "a precision qualifier", token.span)?;
                    (Some(7), written.precision.replace(precision).is_some())
                }
                Keyword::Layout => {
                    if !written.layout.is_empty() {
                        self.tolerate(&features::FREE_ORDER, "a second `layout`", token.span)?;
                    }
                    self.layout_items(&mut written.layout)?;
                    (None, false)
                }
                _ => (None, written.subroutine.replace(self.subroutine_types()?).is_some()),
            };
            if repeated {
                bail!(token.span, "`{}` repeats or contradicts an earlier qualifier", self.spelling(token));
            }
            if let Some(rank) = rank
                && std::mem::replace(&mut last_rank, rank) > rank
            {
                self.tolerate(&features::FREE_ORDER, "this order of qualifiers", token.span)?;
            }
            written.span = Some(written.span.unwrap_or(token.span).to(self.previous()));
        }
        Ok(written)
    }

    fn subroutine_types(&mut self) -> Result<Vec<FunctionId>> {
        let mut types = Vec::new();
        if self.eat(TokenKind::LeftParen) {
            while types.is_empty() || self.eat(TokenKind::Comma) {
                let (name, span) = self.name()?;
                match self.scopes.get(name) {
                    Some(Binding::Type(ty)) if let Type::Subroutine(id) = self.module.types.get(ty) => types.push(id),
                    _ => bail!(span, "`{}` is not a subroutine type", &self.module[name]),
                }
            }
            self.expect(TokenKind::RightParen)?;
        }
        Ok(types)
    }

    /// Where a global with these qualifiers lives.
    pub fn global_storage(&mut self, written: &Written) -> Result<Storage> {
        let (Some(word), Some(span)) = (written.storage, written.span) else {
            return Ok(if written.constant { Storage::Constant } else { Storage::Private });
        };
        let stage = self.stage();
        let storage = match word {
            _ if written.constant => bail!(span, "a global can't be `const` and have another storage qualifier"),
            StorageWord::InOut => bail!(span, "only a parameter can be `inout`"),
            StorageWord::In | StorageWord::Out => {
                self.require(&features::V130, "a global with `in` or `out`", span)?;
                if word == StorageWord::In { Storage::Input } else { Storage::Output }
            }
            StorageWord::Attribute | StorageWord::Varying => {
                self.tolerate(&features::ATTRIBUTES, "`attribute` or `varying`", span)?;
                match (word, stage) {
                    (StorageWord::Attribute, Stage::Vertex) | (StorageWord::Varying, Stage::Fragment) => Storage::Input,
                    (StorageWord::Varying, Stage::Vertex) => Storage::Output,
                    _ => bail!(span, "a {} shader can't use this qualifier", stage.description()),
                }
            }
            StorageWord::Global(storage) => storage,
        };
        let stages: &[Stage] = match storage {
            Storage::Shared => &[Stage::Compute, Stage::Task, Stage::Mesh],
            Storage::TaskPayload => &[Stage::Task, Stage::Mesh],
            Storage::RayPayload => &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss],
            Storage::IncomingRayPayload => &[Stage::AnyHit, Stage::ClosestHit, Stage::Miss],
            Storage::HitAttribute => &[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit],
            Storage::CallableData => &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Callable],
            Storage::IncomingCallableData => &[Stage::Callable],
            _ => return Ok(storage),
        };
        if !stages.contains(&stage) {
            bail!(span, "a {} shader can't use this storage qualifier", stage.description());
        }
        Ok(storage)
    }
}
