//! A module as text, for people who work on the compiler. Nothing reads it back.
//!
//! Types have GLSL's names, and operations the names of their variants. Every operator is in parentheses, and a
//! variable or function whose name is not unique is followed by its number.

mod code;
mod declarations;

use crate::{ExprId, Module};

/// The whole module.
pub fn dump(module: &Module) -> String {
    let mut dumper = Dumper::new(module);
    dumper.module();
    dumper.out
}

/// One expression.
pub fn expression(module: &Module, expr: ExprId) -> String {
    let mut dumper = Dumper::new(module);
    dumper.expression(expr);
    dumper.out
}

struct Dumper<'a> {
    module: &'a Module,
    out: String,
    depth: usize,
    /// How many variables and functions have each name.
    bearers: Vec<u32>,
}

/// Appends to a dumper's text. The rest of the arguments are those of `format!`.
macro_rules! put {
    ($dumper:expr, $($text:tt)+) => {{
        let text = format!($($text)+);
        $dumper.out.push_str(&text);
    }};
}
use put;

impl<'a> Dumper<'a> {
    fn new(module: &'a Module) -> Self {
        let mut bearers = vec![0; module.symbols.count()];
        let variables = module.variables.iter().map(|(_, variable)| variable.name);
        for name in variables.chain(module.functions.iter().map(|(_, function)| function.name)) {
            bearers[name.index()] += 1;
        }
        Self { module, out: String::new(), depth: 0, bearers }
    }

    fn name(&mut self, name: hachure_source::Symbol, number: usize) {
        self.out.push_str(&self.module[name]);
        if self.bearers[name.index()] > 1 || self.module[name].is_empty() {
            put!(self, "#{number}");
        }
    }

    /// Starts a line.
    fn line(&mut self, text: &str) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("    ", self.depth));
        self.out.push_str(text);
    }

    /// Writes what `fill` does between braces, one level deeper.
    fn braced(&mut self, fill: impl FnOnce(&mut Self)) {
        self.out.push_str(" {");
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        self.line("}");
    }

    /// Writes `items` in parentheses, with commas between them.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.out.push('(');
        for (at, item) in items.into_iter().enumerate() {
            self.out.push_str(if at == 0 { "" } else { ", " });
            write(self, item);
        }
        self.out.push(')');
    }
}
