//! The HLSL front end.
//!
//! It parses straight into the IR. What C++ reads out of order, the bodies of methods and of templates, is skipped at
//! first and parsed from its tokens later. Once the whole file is read, the chosen function becomes the entry point,
//! and whatever it doesn't reach is dropped.

mod access;
mod attributes;
mod buffers;
mod calls;
mod convert;
mod declarations;
mod entry;
mod expressions;
mod flatten;
mod functions;
mod globals;
mod intrinsics;
mod literals;
mod maths;
mod names;
mod operators;
mod options;
mod placement;
mod prune;
mod records;
mod semantics;
mod stages;
mod statements;
mod store;
mod templates;
mod textures;
mod type_syntax;
mod types;
mod wires;
mod words;

use std::ops::{Deref, DerefMut};

pub use globals::VulkanBindings;
use hachure_ir::{BufferForm, Comments, FunctionId, Item, Module, Precision, TypeId, VariableId};
use hachure_source::{Diagnostic, Result, Span, Symbol, TokenKind};
pub use options::{Options, Version};
use rustc_hash::FxHashMap;

use self::{
    types::{Flavor, Record, Traits, Ty, Value},
    words::{Keyword, Word},
};
use crate::{Input, shared::Core};

/// What an HLSL source says that a module can't.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The bindings that take the place of registers.
    pub vulkan_bindings: VulkanBindings,
    /// The error for valid code that the IR has no form for. The module has a stand-in there, and must not be used.
    pub untranslatable: Option<Box<Diagnostic>>,
}

/// Reads an HLSL source. There is no module if any of the new `diagnostics` is an error.
///
/// The module has the entry point that `options` names, the functions that it reaches, and every resource.
pub fn parse(input: Input<'_>, options: &Options<'_>, diagnostics: &mut Vec<Diagnostic>) -> Option<(Module, Extras)> {
    let mut module = Module::new(input.stage, input.symbols, input.unit.tokens.len());
    let mut parser =
        Parser::new(Core::new(input.unit, input.sources, &mut module, diagnostics, input.keep_comments), options);
    parser.core.gather_comments(&mut parser.header, None);
    parser.core.module.items.extend((!parser.header.is_empty()).then_some(Item::Comments(parser.header)));
    parser.declarations_until(TokenKind::End);
    if !parser.failed()
        && let Err(error) = parser.finish()
    {
        parser.report(error);
    }
    let extras = (!parser.failed()).then(|| std::mem::take(&mut parser.extras))?;
    drop(parser);
    Some((module, extras))
}

struct Parser<'a> {
    core: Core<'a>,
    options: Options<'a>,
    /// What each of the source's symbols means to the language.
    words: Vec<Word>,
    names: names::Names,
    /// One for each of the module's structs.
    records: Vec<Record>,
    /// One for each of the module's functions.
    callables: Vec<functions::Callable>,
    /// Each buffer type so far, by its form and element.
    buffer_types: FxHashMap<(BufferForm, Ty), TypeId>,
    templates: templates::Templates,
    blocks: globals::Blocks,
    extras: Extras,
    /// What is an error only if the entry point reaches it.
    refusals: Vec<prune::Refusal>,
    /// What can't be translated if it does.
    untranslatable: Vec<prune::Refusal>,
    /// The object of the method being read.
    this: Option<Value>,
    /// The variables of the open `for` loops, which outlive them before HLSL 2021.
    loop_variables: Vec<(VariableId, Ty)>,
    /// Those that were used after their loop.
    outliving: Vec<VariableId>,
    /// A type that was read ahead to tell a cast or declaration from a constructor: its first token, the next, and itself.
    type_ahead: Option<(usize, usize, Ty)>,
    /// The first token of the expression statement being read, whose value nothing uses.
    statement_start: Option<usize>,
    angles: type_syntax::Angles,
    /// The order that `#pragma pack_matrix` has set.
    matrix_order: Traits,
    /// The precision of ordinary numbers. It is stated only in a source that has less precise ones too.
    full_precision: Option<Precision>,
    /// How many scalars casts and initializers have taken apart.
    flattened: u64,
    stages: stages::State,
    /// How many operations have been read that involve other invocations, such as derivatives.
    convergent: u32,
    /// Where a stage with workgroups takes derivatives.
    group_derivatives: Vec<(Option<FunctionId>, Span)>,
    /// How many values have been connected to inputs and outputs.
    connected: usize,
    /// The comments that the file starts with.
    header: Comments,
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
    fn new(core: Core<'a>, options: &Options<'a>) -> Self {
        let mut words = Vec::with_capacity(core.module.symbols.count());
        words.extend(core.module.symbols.iter().map(|(_, text)| Word::of(text, options.native_16_bit_types)));
        let has_reduced = words.iter().any(|word| matches!(word, Word::Numeric(ty) if ty.flavor != Flavor::Plain));
        Self {
            names: names::Names::new(words.len()),
            core,
            options: *options,
            words,
            records: Vec::new(),
            callables: Vec::new(),
            buffer_types: FxHashMap::default(),
            templates: templates::Templates::default(),
            blocks: globals::Blocks::default(),
            extras: Extras::default(),
            untranslatable: Vec::new(),
            refusals: Vec::new(),
            this: None,
            loop_variables: Vec::new(),
            outliving: Vec::new(),
            type_ahead: None,
            statement_start: None,
            angles: type_syntax::Angles::default(),
            matrix_order: Traits::empty(),
            full_precision: has_reduced.then_some(Precision::High),
            flattened: 0,
            stages: stages::State::default(),
            convergent: 0,
            group_derivatives: Vec::new(),
            connected: 0,
            header: Comments::default(),
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.make_entry_point()?;
        self.place_start_up_code();
        self.finish_carriers()?;
        self.finish_heaps();
        self.finish_blocks()?;
        self.prune()?;
        self.finish_vertex_attributes()
    }

    /// What the token `ahead` places after the next means to the language, if it is an identifier.
    #[inline]
    fn word_at(&self, ahead: usize) -> Option<Word> {
        self.peek_at(ahead).symbol().map(|symbol| self.words[symbol.index()])
    }

    /// The next token, if it is a keyword.
    #[inline]
    fn keyword(&self) -> Option<Keyword> {
        if let Some(Word::Keyword(keyword)) = self.word_at(0) { Some(keyword) } else { None }
    }

    #[inline]
    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        if found {
            self.position += 1;
        }
        found
    }

    /// Takes the next token if it is an identifier and no keyword.
    #[inline]
    fn eat_name(&mut self) -> Option<(Symbol, Span)> {
        let name = self.peek().symbol().filter(|_| self.keyword().is_none())?;
        Some((name, self.advance().span))
    }

    #[inline]
    fn name(&mut self) -> Result<(Symbol, Span)> {
        self.eat_name().ok_or_else(|| self.expected("a name"))
    }

    /// Skips from the bracket `open` past the `close` that matches it.
    fn skip_brackets(&mut self, open: TokenKind, close: TokenKind) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.at(TokenKind::End) {
                return self.expect(close).map(drop);
            }
            let kind = self.advance().kind;
            depth += i32::from(kind == open) - i32::from(kind == close);
        }
        Ok(())
    }

    /// Fails in a source older than HLSL 2021.
    fn require_2021(&self, what: &str, span: Span) -> Result<()> {
        match self.options.version {
            Version::V2018 => Err(Diagnostic::error(span, format!("{what} need HLSL 2021"))),
            Version::V2021 => Ok(()),
        }
    }
}
