//! Writes preprocessed tokens back as source.

use std::fmt::Write;

use crate::{
    AsideKind, Placement, Preprocessed, Profile, SourceMap, Symbols, TokenKind, lexer::scan, token::TokenFlags,
};

impl Preprocessed {
    /// Source that means the same and has no macros, conditionals or includes. Lines and indentation are kept.
    pub fn to_text(&self, sources: &SourceMap, symbols: &Symbols) -> String {
        let mut out = String::new();
        if let Some(version) = self.version {
            let profile = match (version.profile, version.number) {
                (Profile::Es, 300..) => " es",
                (Profile::Compatibility, 150..) => " compatibility",
                _ => "",
            };
            _ = writeln!(out, "#version {}{profile}", version.number);
        }
        let end_line = |out: &mut String| out.extend((!out.is_empty() && !out.ends_with('\n')).then_some('\n'));
        let start_line = |out: &mut String, span| {
            end_line(out);
            let place = sources.place(span);
            let start = sources.line_starts(place.file)[sources.line_index(place.file, place.start)] as usize;
            out.extend(sources.file_text(place.file)[start..].chars().take_while(|it| matches!(it, ' ' | '\t')));
        };
        let mut asides = self.asides.iter().peekable();
        let mut previous = "";
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some(aside) = asides.next_if(|aside| aside.before as usize == index) {
                match &aside.kind {
                    AsideKind::Comment(Placement::Trailing) => out.push(' '),
                    _ => start_line(&mut out, aside.span),
                }
                match &aside.kind {
                    AsideKind::BlankLine => out.truncate(out.trim_end_matches([' ', '\t']).len()),
                    AsideKind::Comment(_) => out.push_str(sources.text(aside.span).trim_end_matches('\\')),
                    AsideKind::Pragma(_) => out.push_str(sources.text(aside.span).trim_end()),
                    AsideKind::Extension(name, behavior) => {
                        _ = write!(out, "#extension {} : {}", &symbols[*name], format!("{behavior:?}").to_lowercase());
                    }
                }
                out.push('\n');
            }
            if token.kind == TokenKind::End {
                break;
            }
            let text = sources.spelling(token);
            if token.flags.contains(TokenFlags::STARTS_LINE) || out.is_empty() || out.ends_with('\n') {
                start_line(&mut out, token.span);
            } else if token.flags.contains(TokenFlags::AFTER_SPACE) || would_merge(previous, text) {
                out.push(' ');
            }
            out.push_str(text);
            previous = text;
        }
        end_line(&mut out);
        out
    }
}

fn would_merge(left: &str, right: &str) -> bool {
    left == "/" && right.starts_with(['/', '*']) || scan([left, right].concat().as_bytes(), 0).1 != left.len()
}
