//! What is there for debuggers: sources, lines and prints.

use hachure_ir::{ExprId, TypeId, VulkanVersion};
use hachure_source::{SourceFile, Symbol};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticDebugprintfOp, Op, SourceLanguage};

use super::{
    Writer,
    binary::{Id, LONGEST_TEXT, Words},
};

#[derive(Default)]
pub struct State {
    /// The string that names each file.
    files: FxHashMap<String, Id>,
    print_set: Option<Id>,
}

impl Writer<'_> {
    /// Names a variable or function that the host can't see.
    ///
    /// SPIRV-Cross keeps these names, so one that would hide a built-in function in use gets a suffix.
    pub(super) fn name_private(&mut self, id: Id, name: Symbol) {
        let (module, name) = (self.module, &self.module[name]);
        if hachure_ir::Op::from_glsl_name(name).is_some_and(|op| module.usage.has_intrinsic(op)) {
            self.out.name(id, &[name, "_"].concat());
        } else {
            self.out.name(id, name);
        }
    }

    /// Says where the present statement is in the source, if the host wants to know.
    #[inline]
    pub(super) fn mark_line(&mut self) {
        let Some(sources) = self.options.sources else { return };
        let location = sources.locate(self.span);
        let name = location.file;
        let file = self.debug.files.get(name).copied().unwrap_or_else(|| {
            let id = self.embed(name, sources.files().find(|file| file.name() == name).map_or("", SourceFile::text));
            self.debug.files.insert(name.to_owned(), id);
            id
        });
        self.perform(Op::Line, &[file, location.line, location.column]);
    }

    fn embed(&mut self, name: &str, mut text: &str) -> Id {
        let id = self.out.string(name);
        let (mut op, mut operands): (_, &[u32]) = (Op::Source, &[SourceLanguage::Unknown as u32, 0, id]);
        loop {
            let end = (0..=LONGEST_TEXT.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
            self.out.sources.push_text(op, operands, &text[..end], &[]);
            (op, operands, text) = (Op::SourceContinued, &[], &text[end..]);
            if text.is_empty() {
                return id;
            }
        }
    }

    /// A string, from its text between the quotes.
    pub(super) fn string(&mut self, written: &str) -> Id {
        let (mut text, mut letters) = (String::new(), written.chars());
        while let Some(letter) = letters.next() {
            text.push(match (letter == '\\').then(|| letters.next()).flatten() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(letter),
            });
        }
        self.out.string(&text)
    }

    pub(super) fn debug_print(&mut self, arguments: &[ExprId]) -> Id {
        if self.vulkan < VulkanVersion::V1_3 {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        let set = *self.debug.print_set.get_or_insert_with(|| self.out.import("NonSemantic.DebugPrintf"));
        let mut operands = Words::from_slice(&[set, NonsemanticDebugprintfOp::DebugPrintf as u32]);
        operands.extend(self.values(arguments));
        self.emit(Op::ExtInst, TypeId::VOID, &operands)
    }
}
