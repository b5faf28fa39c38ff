//! Bounds on a shader, far above real use, that keep later stages within their stack, time and memory.

use hachure_ir::{Type, TypeId};
use hachure_source::{Result, Span, bail};

use super::Core;

/// Levels of statements, parentheses and operators inside each other.
pub const NESTING: u32 = 200;
/// Levels of arrays and structs inside each other.
pub const TYPE_NESTING: u32 = 64;
/// Members of a struct, counting those of the structs inside it.
pub const TYPE_MEMBERS: u64 = 1 << 16;
/// Scalars in one value.
pub const TYPE_SCALARS: u64 = 1 << 26;
/// Overloads of one function, all of which each call has to consider.
pub const OVERLOADS: usize = 1024;
/// Errors reported before a front end gives up.
pub const ERRORS: usize = 50;

/// How large a type is.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    depth: u32,
    members: u64,
    scalars: u64,
}

impl Core<'_> {
    /// Refuses a struct or array type that is past the limits. Call it on each, once it is complete.
    pub fn check_extent(&mut self, ty: TypeId, span: Span) -> Result<()> {
        let extent = self.extent(ty);
        if extent.depth > TYPE_NESTING {
            bail!(span, "this type passes the limit of {TYPE_NESTING} levels of arrays and structs");
        } else if extent.members > TYPE_MEMBERS {
            bail!(span, "this type passes the limit of {TYPE_MEMBERS} members, nested ones included");
        } else if extent.scalars > TYPE_SCALARS {
            bail!(span, "this type passes the limit of {TYPE_SCALARS} scalars");
        }
        Ok(())
    }

    fn extent(&mut self, ty: TypeId) -> Extent {
        match self.module.types.get(ty) {
            Type::Array(element, size) => {
                let inner = self.extent(element);
                let scalars = inner.scalars.saturating_mul(size.count().unwrap_or(1).into());
                Extent { depth: inner.depth + 1, scalars, ..inner }
            }
            Type::Struct(id) => {
                if let Some(&Some(known)) = self.extents.get(id.index()) {
                    return known;
                }
                let mut total = Extent::default();
                for at in 0..self.module[id].members.len() {
                    let member = self.extent(self.module[id].members[at].ty);
                    total.depth = total.depth.max(member.depth + 1);
                    total.members = total.members.saturating_add(member.members + 1);
                    total.scalars = total.scalars.saturating_add(member.scalars);
                }
                self.extents.resize(self.extents.len().max(id.index() + 1), None);
                self.extents[id.index()] = Some(total);
                total
            }
            _ => Extent { scalars: ty.components().into(), ..Extent::default() },
        }
    }
}
