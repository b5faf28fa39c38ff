//! The parser's state, and the questions about the dialect that every part of it asks.

use std::ops::{Deref, DerefMut};

use hachure_ir::{
    Api, Availability, Dialect, ExprId, Extension, Extensions, FunctionId, Precision, Stage, TypeId, VariableId,
};
use hachure_source::{Aside, AsideKind, Diagnostic, ExtensionBehavior, Result, Span, Symbol, Token, TokenKind, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    arrays::ImplicitArray,
    built_ins::BuiltIns,
    keywords::{self, Keyword, Meaning},
    modes::Defaults,
};
use crate::shared::{Core, Scopes};

/// The limit that ESSL states, and that glslang applies to all GLSL.
const LONGEST_NAME: usize = 1024;

/// What to make of the liberties that drivers allow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// They are errors.
    Strict,
    /// They are warnings.
    Lenient,
    /// The source is the compiler's own, and has every extension in every stage.
    Helpers,
}

/// What an identifier is, under the present extensions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Unclassified,
    Name,
    Keyword(Keyword),
    Type(TypeId),
    Reserved,
}

/// What a declared name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(TypeId),
    /// One overload. The others are the bindings that it hides.
    Function(FunctionId),
    /// The name of this variable's block, which is good for nothing inside the shader.
    Block(VariableId),
}

pub struct Parser<'a> {
    pub core: Core<'a>,
    pub dialect: Dialect,
    pub mode: Mode,
    pub extensions: Extensions,
    pub scopes: Scopes<Binding>,
    /// By symbol.
    words: Vec<Word>,
    /// The `precision` statements in force: the scope's depth, the type and its precision.
    pub precisions: Vec<(usize, TypeId, Precision)>,
    pub defaults: Defaults,
    pub built_ins: BuiltIns,
    pub implicit_arrays: Vec<ImplicitArray>,
    /// The functions that have a prototype and no body yet.
    pub undefined: FxHashSet<FunctionId>,
    /// The functions that were first declared inside another.
    pub local_prototypes: Vec<FunctionId>,
    /// Whether a variable's type has changed since expressions that use it may have been built.
    pub retyped: bool,
    /// Whether anything is `writeonly`, so that reads need checking.
    pub any_write_only: bool,
    /// How many comma operators and noise functions there have been. An expression with one isn't constant.
    pub impurities: u32,
    /// One expression for each way of writing a specialized array length, so that equal ones give one type.
    pub specialized_lengths: Vec<ExprId>,
    /// The ids of the specialization constants so far.
    pub constant_ids: FxHashSet<u32>,
    /// For each struct or block with too many members to search, their numbers by name.
    pub member_numbers: FxHashMap<TypeId, FxHashMap<Symbol, usize>>,
}

impl<'a> Deref for Parser<'a> {
    type Target = Core<'a>;

    #[inline]
    fn deref(&self) -> &Core<'a> {
        &self.core
    }
}

impl DerefMut for Parser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.core
    }
}

impl<'a> Parser<'a> {
    pub fn new(core: Core<'a>, dialect: Dialect, mode: Mode) -> Self {
        let symbols = core.module.symbols.count();
        let mut extensions = Extensions::default();
        if mode == Mode::Helpers {
            Extension::all().for_each(|extension| extensions.insert(extension));
        }
        Self {
            core,
            dialect,
            mode,
            extensions,
            scopes: Scopes::new(symbols),
            words: vec![Word::Unclassified; symbols],
            precisions: Vec::new(),
            defaults: Defaults::new(dialect.api),
            built_ins: BuiltIns::default(),
            implicit_arrays: Vec::new(),
            undefined: FxHashSet::default(),
            local_prototypes: Vec::new(),
            retyped: false,
            any_write_only: false,
            impurities: 0,
            specialized_lengths: Vec::new(),
            constant_ids: FxHashSet::default(),
            member_numbers: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn stage(&self) -> Stage {
        self.module.stage
    }

    #[inline]
    pub fn is_es(&self) -> bool {
        self.dialect.version.is_es()
    }

    #[inline]
    pub fn is_vulkan(&self) -> bool {
        self.dialect.api == Api::Vulkan
    }

    /// Whether the version is at least `desktop` or `es`, whichever applies.
    #[inline]
    pub fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.dialect.version.at_least(desktop, es)
    }

    /// Whether this dialect and stage have a thing, with the extensions that are on.
    #[inline]
    pub fn has(&self, feature: &Availability) -> bool {
        feature.holds(self.dialect, &self.extensions)
            && (feature.stages.has(self.stage()) || self.mode == Mode::Helpers)
    }

    /// Refuses `what` unless the dialect has it.
    #[inline]
    pub fn require(&self, feature: &Availability, what: &str, span: Span) -> Result<()> {
        if self.has(feature) { Ok(()) } else { Err(self.unavailable(feature, what, span)) }
    }

    /// Like [`Self::require`], for a liberty whose meaning is beyond doubt.
    #[inline]
    pub fn tolerate(&mut self, feature: &Availability, what: &str, span: Span) -> Result<()> {
        if self.has(feature) { Ok(()) } else { self.liberty(self.unavailable(feature, what, span)) }
    }

    /// Fails with `error` if strict, and otherwise warns of it.
    #[cold]
    pub fn liberty(&mut self, mut error: Box<Diagnostic>) -> Result<()> {
        if self.mode == Mode::Strict {
            return Err(error);
        }
        error.severity = hachure_source::Severity::Warning;
        self.report(error);
        Ok(())
    }

    /// The error for `what`, which says what would allow it.
    #[cold]
    pub fn unavailable(&self, feature: &Availability, what: &str, span: Span) -> Box<Diagnostic> {
        let version = self.dialect.version;
        let error = |place: &str| Diagnostic::error(span, format!("{what} is not available in {place}"));
        match feature.api {
            _ if !feature.stages.has(self.stage()) => {
                return error(&format!("a {} shader", self.stage().description()));
            }
            Some(Api::Vulkan) if !self.is_vulkan() => {
                return error("OpenGL").with_note("for Vulkan GLSL, pass `--from vulkan`");
            }
            Some(Api::OpenGl) if self.is_vulkan() => return error("Vulkan GLSL"),
            _ if feature.excludes(self.dialect) => {
                return error(&version.to_string()).with_note("it was removed from the language");
            }
            _ => {}
        }
        let (first, suffix) = if version.is_es() { (feature.es, " es") } else { (feature.desktop, "") };
        let by_version = (first != Availability::NEVER).then(|| format!("`#version {first}{suffix}`"));
        let by_extension = feature.extension_for(self.dialect).map(|it| format!("`#extension {} : enable`", it.name()));
        let ways: Vec<_> = by_version.into_iter().chain(by_extension).collect();
        let error = error(&version.to_string());
        if ways.is_empty() { error } else { error.with_note(format!("it needs {}", ways.join(" or "))) }
    }

    /// What a token is as a word. Anything but an identifier is `Unclassified`.
    #[inline]
    pub fn word(&mut self, token: Token) -> Word {
        let Some(symbol) = token.symbol() else { return Word::Unclassified };
        match self.words[symbol.index()] {
            Word::Unclassified => self.classify(symbol),
            word => word,
        }
    }

    fn classify(&mut self, symbol: Symbol) -> Word {
        let word = keywords::look_up(&self.module[symbol]).map_or(Word::Name, |special| match special.meaning {
            Meaning::Keyword(keyword) if self.has(special.available) => Word::Keyword(keyword),
            Meaning::Type(ty) if self.has(special.available) => Word::Type(self.module.types.intern(ty)),
            _ if self.has(special.reserved) => Word::Reserved,
            _ => Word::Name,
        });
        self.words[symbol.index()] = word;
        word
    }

    /// The keyword that comes next, if one does.
    #[inline]
    pub fn keyword(&mut self) -> Option<Keyword> {
        if let Word::Keyword(keyword) = self.word(self.peek()) { Some(keyword) } else { None }
    }

    /// Takes a name that is being declared.
    #[inline]
    pub fn name(&mut self) -> Result<(Symbol, Span)> {
        let token = self.peek();
        match (self.word(token), token.symbol()) {
            (Word::Name, Some(symbol)) => Ok((symbol, self.advance().span)),
            (Word::Reserved, _) => bail!(token.span, "`{}` is a reserved word", self.spelling(token)),
            _ => Err(self.expected("a name")),
        }
    }

    /// Refuses a new name that belongs to OpenGL.
    #[inline]
    pub fn check_name(&mut self, name: Symbol, span: Span) -> Result<()> {
        if self.module[name].len() > LONGEST_NAME {
            bail!(span, "this name passes the limit of {LONGEST_NAME} characters");
        } else if self.module[name].starts_with("gl_") {
            bail!(span, "`{}` can't be declared: names that start with `gl_` are reserved", &self.module[name]);
        } else if !self.at_least(110, 300) && self.module[name].contains("__") {
            self.liberty(Diagnostic::error(span, "ESSL 100 reserves names with two underscores in a row"))?;
        }
        Ok(())
    }

    /// Gives a name a meaning in the innermost scope, where it must have none yet.
    #[inline]
    pub fn declare(&mut self, name: Symbol, binding: Binding, span: Span) -> Result<()> {
        self.check_name(name, span)?;
        match self.scopes.get_innermost(name) {
            // In GLSL 110, functions have a name space of their own.
            Some(Binding::Function(_)) if !self.at_least(120, 100) => {}
            Some(earlier) => return Err(self.redeclared(name, earlier, span)),
            None => {}
        }
        self.scopes.declare(name, binding);
        Ok(())
    }

    #[cold]
    pub fn redeclared(&self, name: Symbol, earlier: Binding, span: Span) -> Box<Diagnostic> {
        let first = match earlier {
            Binding::Variable(id) | Binding::Block(id) => self.module[id].span,
            Binding::Member(id, index) => self.module.members(self.module[id].ty)[index as usize].span,
            Binding::Type(ty) => self.module.types.as_struct(ty).map_or(span, |id| self.module[id].span),
            Binding::Function(id) => self.module[id].span,
        };
        Diagnostic::error(span, format!("`{}` is already declared in this scope", &self.module[name]))
            .with_label(first, "first declared here")
    }

    /// The error for an identifier that means nothing here.
    #[cold]
    pub fn unknown(&self, name: Symbol, span: Span) -> Box<Diagnostic> {
        let text = &self.module[name];
        match keywords::look_up(text) {
            Some(special) if matches!(special.meaning, Meaning::Nothing) && self.has(special.reserved) => {
                Diagnostic::error(span, format!("`{text}` is a reserved word"))
            }
            Some(special) if !matches!(special.meaning, Meaning::Nothing) && !self.has(special.available) => {
                self.unavailable(special.available, &format!("`{text}`"), span)
            }
            _ => {
                let declared = self.scopes.names().map(|name| &self.module[name]);
                let functions = hachure_ir::Op::ALL.iter().map(|op| op.row().glsl);
                let textures = hachure_ir::TextureFunction::all().iter().map(|&(name, _)| name);
                let variables = hachure_ir::BuiltIn::all().flat_map(|it| it.uses()).map(|it| it.name);
                let provided = functions.chain(textures).chain(variables).chain(keywords::words());
                self.undeclared(name, span).with_suggestion(text, declared.chain(provided.map(|word| -> &str { word })))
            }
        }
    }

    /// `ty` for a message.
    pub fn describe(&self, ty: TypeId) -> String {
        format!("`{}`", self.module.describe(ty))
    }

    /// Obeys the `#extension` and `#pragma` lines before the next token.
    #[inline]
    pub fn directives(&mut self) {
        while let Some(directive) = self.next_directive() {
            if let Err(error) = self.directive(directive) {
                self.report(error);
            }
        }
    }

    fn directive(&mut self, directive: &Aside) -> Result<()> {
        let span = directive.span;
        match directive.kind {
            AsideKind::Extension(name, behavior) => self.extension(name, behavior, span),
            AsideKind::Pragma(ref tokens) => {
                let words = tokens
                    .iter()
                    .filter(|token| token.kind == TokenKind::Identifier)
                    .map(|&token| self.spelling(token));
                if words.eq(["STDGL", "invariant", "all"]) {
                    if self.stage() == Stage::Fragment && self.at_least(Availability::NEVER, 300) {
                        bail!(span, "a fragment shader can't make all its outputs invariant");
                    }
                    self.defaults.all_invariant = true;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn extension(&mut self, name: Symbol, behavior: ExtensionBehavior, span: Span) -> Result<()> {
        use ExtensionBehavior::*;
        let (text, dialect) = (&self.module[name], self.dialect);
        let is_for_dialect =
            |it: &Extension| it.exists_in(dialect) || self.mode == Mode::Lenient && it.exists_in(newest(dialect));
        match (Extension::from_name(text).filter(is_for_dialect), behavior) {
            (_, Require | Enable) if text == "all" => {
                bail!(span, "`all` extensions can only be set to `warn` or `disable`")
            }
            (_, Disable) if text == "all" => self.extensions = Extensions::default(),
            (_, Warn) if text == "all" => {
                Extension::all().filter(|it| it.exists_in(dialect)).for_each(|it| self.extensions.insert(it))
            }
            (Some(extension), _) => self.switch_extension(extension, behavior != Disable),
            (None, _) => {
                let names = Extension::all().map(|it| -> &str { it.name() });
                let message = format!("the extension `{text}` is not supported in {}", dialect.version);
                if behavior == Require {
                    return Err(Diagnostic::error(span, message).with_suggestion(text, names));
                }
                self.report(Diagnostic::warning(span, message));
            }
        }
        self.words.fill(Word::Unclassified);
        Ok(())
    }

    fn switch_extension(&mut self, extension: Extension, on: bool) {
        if on {
            self.extensions.insert(extension)
        } else {
            self.extensions.remove(extension)
        }
        extension.implies().iter().for_each(|&implied| self.switch_extension(implied, on));
    }
}

/// The last version of the same family. Drivers offer its extensions to older versions too.
fn newest(mut dialect: Dialect) -> Dialect {
    dialect.version.number = if dialect.version.is_es() { dialect.version.number } else { 460 };
    dialect
}
