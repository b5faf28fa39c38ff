//! What names mean: in blocks, in namespaces and classes, and in the global scope.

use hachure_ir::{ExprId, FunctionId, StructId, VariableId};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind, bail};
use rustc_hash::FxHashMap;

use super::{
    Parser, intrinsics,
    templates::TemplateId,
    types::{Flavor, Ty},
};
use crate::shared::Scopes;

/// A namespace, a class, an enumeration, or the arguments of a template's instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpaceId(u32);

struct Space {
    /// What goes before the names inside it in the output.
    prefix: Symbol,
    /// None for one in the global scope.
    parent: Option<SpaceId>,
    record: Option<StructId>,
}

/// One of the functions that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

/// The functions that share a name, as a link to the last that was declared.
#[derive(Clone, Copy, Debug)]
pub struct Overloads(usize);

/// What a name means.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Variable(VariableId, Ty),
    /// The variable of a `for` loop that has ended.
    LoopVariable(VariableId, Ty),
    /// A member of a `cbuffer`, by its number.
    BlockMember(VariableId, u32, Ty),
    /// A field of this class or of one that it derives from.
    Field(StructId),
    /// A template's argument.
    Constant(ExprId, Ty),
    Type(Ty),
    Functions(Overloads),
    Namespace(SpaceId),
    /// A template of a struct or of a type alias.
    Template(TemplateId),
}

/// A name, perhaps qualified, that has been looked up.
#[derive(Clone, Copy)]
pub struct Path {
    pub name: Symbol,
    pub span: Span,
    pub binding: Option<Binding>,
}

/// Where declarations go, and names are looked up from.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub space: Option<SpaceId>,
    /// Counts the functions and classes being read, one inside another. One doesn't see another's locals.
    pub frame: u32,
    /// Whether declarations go into a function's blocks, and not into `space`.
    pub is_local: bool,
}

pub struct Names {
    pub context: Context,
    /// Globals, which have frame 0, and locals.
    pub scopes: Scopes<(u32, Binding)>,
    spaces: Vec<Space>,
    members: FxHashMap<(SpaceId, Symbol), Binding>,
    /// For each of the source's symbols, whether a space or a struct has a member of that name. Most names are none.
    is_member: Vec<bool>,
    overloads: Vec<(Overload, Option<Overloads>)>,
    /// Each `using namespace`: where it stands, and what it names.
    pub used: Vec<(Option<SpaceId>, SpaceId)>,
}

impl Names {
    pub fn new(symbols: usize) -> Self {
        let (context, spaces, members, overloads, used) = Default::default();
        Self {
            context,
            scopes: Scopes::new(symbols),
            spaces,
            members,
            is_member: vec![false; symbols],
            overloads,
            used,
        }
    }

    pub fn overloads(&self, last: Overloads) -> impl Iterator<Item = Overload> {
        std::iter::successors(Some(last), |link| self.overloads[link.0].1).map(|link| self.overloads[link.0].0)
    }

    pub fn parent(&self, space: SpaceId) -> Option<SpaceId> {
        self.spaces[space.0 as usize].parent
    }

    /// The class whose members `space` holds.
    pub fn class(&self, space: Option<SpaceId>) -> Option<StructId> {
        self.spaces[space?.0 as usize].record
    }

    /// The meaning that the present scope itself gives `name`.
    pub fn get_here(&self, name: Symbol) -> Option<Binding> {
        match self.context {
            Context { is_local: false, space: Some(space), .. } => self.members.get(&(space, name)).copied(),
            _ => self.scopes.get_innermost(name).map(|(_, binding)| binding),
        }
    }

    /// Gives `name` a meaning in the present scope, in place of any other.
    pub fn set(&mut self, name: Symbol, binding: Binding) {
        match self.context {
            Context { is_local: false, space: Some(space), .. } => self.set_in(space, name, binding),
            Context { frame, .. } => self.scopes.declare(name, (frame, binding)),
        }
    }

    /// Gives `name` a meaning in `space`.
    pub fn set_in(&mut self, space: SpaceId, name: Symbol, binding: Binding) {
        self.note_member(name);
        self.members.insert((space, name), binding);
    }

    /// Notes that some space or struct has a member called `name`.
    pub fn note_member(&mut self, name: Symbol) {
        if let Some(is_member) = self.is_member.get_mut(name.index()) {
            *is_member = true;
        }
    }
}

impl Parser<'_> {
    /// A new space inside the present one.
    pub(super) fn add_space(&mut self, prefix: Symbol, record: Option<StructId>) -> SpaceId {
        self.names.spaces.push(Space { prefix, parent: self.names.context.space, record });
        SpaceId(self.names.spaces.len() as u32 - 1)
    }

    pub(super) fn space_name(&self, space: SpaceId) -> Symbol {
        self.names.spaces[space.0 as usize].prefix
    }

    /// Runs `read` with declarations going into `space`, and the present function's locals out of sight.
    pub(super) fn within<T>(&mut self, space: Option<SpaceId>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.context;
        self.names.context = Context { space, frame: outer.frame + u32::from(outer.is_local), is_local: false };
        let result = read(self);
        self.names.context = outer;
        result
    }

    /// The name in the output of something declared here: `Light_colour` for `Light::colour`.
    pub(super) fn output_name(&mut self, name: Symbol) -> Symbol {
        match self.names.context {
            Context { space: Some(space), is_local: false, .. } => self.joined(self.space_name(space), name),
            _ => name,
        }
    }

    /// `prefix_name`, made to differ from every name so far.
    pub(super) fn joined(&mut self, prefix: Symbol, name: Symbol) -> Symbol {
        /// Only so much of a prefix is kept, so that deep nesting doesn't make names of quadratic length.
        const LONGEST_PREFIX: usize = 64;
        if prefix == Symbol::EMPTY {
            return name;
        }
        let prefix: String = self.module[prefix].trim_end_matches('_').chars().take(LONGEST_PREFIX).collect();
        self.fresh_name([&prefix, "_", self.module[name].trim_start_matches('_')].concat())
    }

    /// `wanted`, with a number after it if that is taken.
    pub(super) fn fresh_name(&mut self, wanted: String) -> Symbol {
        let is_free = |name: &String| self.module.symbols.get(name).is_none();
        let numbers = (2..10).chain(self.module.symbols.count()..);
        let name =
            std::iter::once(wanted.clone()).chain(numbers.map(|number| format!("{wanted}{number}"))).find(is_free);
        self.module.symbols.intern(&name.unwrap_or(wanted))
    }

    /// Declares a name that the present scope must not have yet.
    pub(super) fn declare(&mut self, name: Symbol, span: Span, binding: Binding) -> Result<()> {
        match (self.names.get_here(name), binding) {
            (None | Some(Binding::LoopVariable(..)), _) => {}
            (Some(Binding::Type(old)), Binding::Type(new)) if old.same(new) => {}
            // As in C, a variable may share its name with a struct.
            (Some(Binding::Type(old)), Binding::Variable(..) | Binding::BlockMember(..)) if !old.id.is_numeric() => {}
            (Some(earlier), _) => return Err(self.redeclared(name, span, earlier)),
        }
        self.names.set(name, binding);
        Ok(())
    }

    #[cold]
    fn redeclared(&self, name: Symbol, span: Span, earlier: Binding) -> Box<Diagnostic> {
        let error = Diagnostic::error(span, format!("`{}` is already declared", &self.module[name]));
        match earlier {
            Binding::Variable(id, _) => error.with_label(self.module[id].span, "here"),
            _ => error,
        }
    }

    pub(super) fn declare_overload(&mut self, name: Symbol, span: Span, overload: Overload) -> Result<()> {
        let previous = match self.names.get_here(name) {
            Some(Binding::Functions(previous)) => Some(previous),
            None | Some(Binding::Type(_)) => None,
            Some(earlier) => return Err(self.redeclared(name, span, earlier)),
        };
        self.names.overloads.push((overload, previous));
        self.names.set(name, Binding::Functions(Overloads(self.names.overloads.len() - 1)));
        Ok(())
    }

    /// What `name` means here.
    #[inline]
    pub(super) fn look_up(&self, name: Symbol) -> Option<Binding> {
        let Context { space, frame, .. } = self.names.context;
        match self.names.scopes.get(name) {
            Some((declared_in, binding)) if declared_in == frame && frame > 0 => Some(binding),
            Some((0, binding)) if space.is_none() => Some(binding),
            None if self.names.is_member.get(name.index()) == Some(&false) => None,
            _ => self.look_up_outside(name),
        }
    }

    fn look_up_outside(&self, name: Symbol) -> Option<Binding> {
        let mut spaces = std::iter::successors(self.names.context.space, |&space| self.names.parent(space));
        spaces.find_map(|space| self.look_up_in(Some(space), name)).or_else(|| {
            // The methods of a local struct see the types of the function around it.
            let local_type = self.names.scopes.get(name).filter(|(_, binding)| matches!(binding, Binding::Type(_)));
            let local_type = local_type.filter(|_| !self.templates.is_instantiating());
            local_type.map(|(_, binding)| binding).or_else(|| self.look_up_in(None, name))
        })
    }

    /// What `name` means in `space` or the global scope, in its base classes, or in the namespaces that it uses.
    pub(super) fn look_up_in(&self, space: Option<SpaceId>, name: Symbol) -> Option<Binding> {
        let member = |space: SpaceId| self.names.members.get(&(space, name)).copied();
        let own = match (space, self.names.class(space)) {
            (None, _) => self.names.scopes.all(name).find(|&(frame, _)| frame == 0).map(|(_, binding)| binding),
            (Some(space), None) => member(space),
            (_, class) => std::iter::successors(class, |id| self.records[id.index()].base).find_map(|id| {
                let record = &self.records[id.index()];
                record.field(name).map(|_| Binding::Field(id)).or_else(|| record.space.and_then(member))
            }),
        };
        own.or_else(|| self.names.used.iter().filter(|used| used.0 == space).find_map(|used| member(used.1)))
    }

    /// Makes the names of `used` visible here.
    pub(super) fn use_namespace(&mut self, used: SpaceId, span: Span) -> Result<()> {
        /// A look-up may search them all.
        const MOST_USED: usize = 256;
        let directive = (self.names.context.space, used);
        if self.names.used.len() >= MOST_USED {
            bail!(span, "this passes the limit of {MOST_USED} namespaces in use");
        } else if !self.names.used.contains(&directive) {
            self.names.used.push(directive);
        }
        Ok(())
    }

    /// The space that `binding` opens with `::`.
    pub(super) fn space_of(&self, binding: Binding) -> Option<SpaceId> {
        match binding {
            Binding::Namespace(space) | Binding::Type(Ty { flavor: Flavor::Enum(space), .. }) => Some(space),
            Binding::Type(ty) => self.record(ty.id)?.space,
            _ => None,
        }
    }

    /// Reads and looks up a name such as `x`, `::x` or `Stack<int>::SIZE`.
    pub(super) fn path(&mut self) -> Result<Path> {
        let is_global = self.eat(TokenKind::ColonColon);
        let (mut name, mut span) = self.name()?;
        let mut binding = if is_global { self.look_up_in(None, name) } else { self.look_up(name) };
        loop {
            if self.at(TokenKind::Less)
                && let Some(template) = binding.and_then(|binding| self.template_of(binding, name))
            {
                binding = Some(Binding::Type(self.instantiate_type(template, span)?));
            }
            if !self.at(TokenKind::ColonColon) || self.peek_at(1).kind != TokenKind::Identifier {
                return Ok(Path { name, span, binding });
            }
            if binding.is_none() && &self.module[name] == "vk" {
                bail!(span, "`vk::{}` is not supported", self.spelling(self.peek_at(1)));
            }
            let Some(space) = binding.and_then(|binding| self.space_of(binding)) else {
                bail!(span, "`{}` is not a namespace, a struct or an enumeration", &self.module[name]);
            };
            self.advance();
            self.eat_keyword(super::Keyword::Template);
            let outer = name;
            (name, span) = self.name()?;
            binding = self.look_up_in(Some(space), name);
            if binding.is_none() {
                bail!(span, "`{}` has nothing named `{}`", &self.module[outer], &self.module[name]);
            }
        }
    }

    #[cold]
    pub(super) fn unknown_name(&self, name: Symbol, span: Span) -> Box<Diagnostic> {
        let declared = self.names.scopes.names().map(|name| &self.module[name]);
        self.undeclared(name, span)
            .with_suggestion(&self.module[name], declared.chain(intrinsics::names().map(|name| name as &str)))
    }
}
