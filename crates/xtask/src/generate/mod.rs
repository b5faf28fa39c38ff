//! Seeded random programs whose results the languages define, in GLSL or HLSL.
//!
//! They stress what translators get wrong: effects inside expressions, `inout` arguments that alias, nested control
//! flow, structs, arrays and matrices. Floats only ever hold small integers, so that no result depends on rounding,
//! and integers stay small enough for the oldest targets.

mod forms;

use hachure::Language;

use self::forms::{Forms, HEAD, KINDS, Kind, Kind::*, LABELS, PARTS, PLACES, START, TAIL, VALUES};

struct Function {
    name: String,
    result: Kind,
    /// Each with its direction as written, which is nothing for `in`.
    parameters: Vec<(&'static str, Kind)>,
}

struct Generator {
    state: u64,
    is_hlsl: bool,
    /// The variables in scope that may be assigned to, globals first.
    variables: Vec<(String, Kind)>,
    functions: Vec<Function>,
    names: u32,
    /// Calls that the present function may still make, which bounds its running time.
    calls: u32,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// Any kind, though most often `int`.
    fn kind(&mut self) -> Kind {
        KINDS[self.below(KINDS.len() + 4).saturating_sub(4)].kind
    }

    fn in_language<'a>(&self, form: &'a str) -> &'a str {
        form.split_once(" ~~ ").map_or(form, |(glsl, hlsl)| if self.is_hlsl { hlsl } else { glsl })
    }

    fn type_name(&self, kind: Kind) -> &'static str {
        self.in_language(KINDS[kind as usize].name)
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn expand(&mut self, form: &str, depth: u32) -> String {
        let (mut text, mut letters) = (String::new(), self.in_language(form).chars());
        while let Some(letter) = letters.next() {
            let mut kind = || letters.next().and_then(|next| KINDS.iter().find(|it| it.letter == next));
            let mut kind = || kind().map_or(Int, |it| it.kind);
            text += &match letter {
                '$' => self.value(kind(), depth),
                '@' => self.place(kind(), depth),
                '\'' => self.place(kind(), 0),
                '#' if !form.starts_with("#version") => self.type_name(kind()).to_owned(),
                _ => letter.to_string(),
            };
        }
        text
    }

    fn lines(&mut self, forms: &[&str]) -> String {
        forms.iter().map(|form| self.expand(form, 0) + "\n").collect()
    }

    fn pick(&mut self, forms: Forms, kind: Kind, depth: u32) -> Option<String> {
        let (_, forms) = forms.iter().find(|it| it.0 == kind).filter(|_| depth > 0)?;
        let form = self.choose(forms);
        Some(self.expand(form, depth - 1))
    }

    fn place(&mut self, kind: Kind, depth: u32) -> String {
        let depth = self.choose(&[0, depth]);
        self.pick(PLACES, kind, depth).unwrap_or_else(|| {
            let fitting: Vec<_> = self.variables.iter().filter(|it| it.1 == kind).map(|it| it.0.clone()).collect();
            self.choose(&fitting)
        })
    }

    fn value(&mut self, kind: Kind, depth: u32) -> String {
        let callees: Vec<_> = (0..self.functions.len()).filter(|&at| self.functions[at].result == kind).collect();
        match self.below(8) {
            0 if kind == Int => self.below(9).to_string(),
            1 | 2 if depth > 0 && self.calls > 0 && !callees.is_empty() => {
                let callee = self.choose(&callees);
                self.call(callee, depth - 1)
            }
            3 => self.place(kind, 0),
            _ => self.pick(VALUES, kind, depth).unwrap_or_else(|| self.place(kind, 0)),
        }
    }

    fn call(&mut self, callee: usize, depth: u32) -> String {
        self.calls -= 1;
        let mut written = Vec::new();
        let parameters = self.functions[callee].parameters.clone();
        let argument = |(direction, kind): (&str, Kind)| match direction {
            "" => self.value(kind, depth),
            _ => self.written_argument(kind, &mut written),
        };
        let arguments: Vec<_> = parameters.into_iter().map(argument).collect();
        format!("{}({})", self.functions[callee].name, arguments.join(", "))
    }

    /// The order of copying out is open, so no two such arguments share a variable. One may be a global that the
    /// callee uses too, though not in HLSL, where DXC passes it by reference.
    fn written_argument(&mut self, kind: Kind, written: &mut Vec<String>) -> String {
        let mut options = Vec::new();
        for (name, whole) in self.variables.iter().skip(if self.is_hlsl { KINDS.len() } else { 0 }) {
            let parts = PARTS.iter().copied().chain([(kind, "", kind)]);
            let fitting = parts.filter(|it| (it.0, it.2) == (*whole, kind) && !written.contains(name));
            options.extend(fitting.map(|it| (name.clone(), it.1)));
        }
        if options.is_empty() {
            return format!("spare_{}", KINDS[kind as usize].letter);
        }
        let (name, part) = self.choose(&options);
        written.push(name.clone());
        name + part
    }

    fn declaration(&mut self, kind: Kind, depth: u32) -> String {
        // In GLSL a local that hides a global can start from it.
        let global = self.variables[kind as usize].0.clone();
        let may_hide = !self.is_hlsl && depth > 0 && self.variables.iter().filter(|it| it.0 == global).count() == 1;
        let name = if may_hide && self.below(3) == 0 { global } else { self.name("local") };
        let value = self.value(kind, depth);
        self.variables.push((name.clone(), kind));
        format!("{} {name} = {value};\n", self.type_name(kind))
    }

    /// Some statements. `jumps` are those that may end one.
    fn block(&mut self, depth: u32, jumps: &[&str]) -> String {
        let scope = self.variables.len();
        let text = (0..=self.below(3)).map(|_| self.statement(depth, jumps)).collect();
        self.variables.truncate(scope);
        text
    }

    fn statement(&mut self, depth: u32, jumps: &[&str]) -> String {
        let kind = self.kind();
        match self.below(if depth == 0 { 7 } else { 13 }) {
            0 => self.declaration(kind, 3),
            1 | 2 if !jumps.is_empty() => format!("if ({}) {}\n", self.value(Bool, 2), self.choose(jumps)),
            3 if self.calls > 0 && !self.functions.is_empty() => {
                let callee = self.below(self.functions.len());
                format!("{} = {};\n", self.place(self.functions[callee].result, 0), self.call(callee, 2))
            }
            1..=5 => format!("{} = {};\n", self.place(kind, 0), self.value(kind, 3)),
            6 => format!("{} = {};\n", self.place(kind, 2), self.place(kind, 0)),
            7 | 8 => {
                let arms: Vec<_> = (0..=self.below(3))
                    .map(|_| format!("if ({}) {{\n{}}}", self.value(Bool, 2), self.block(depth - 1, jumps)))
                    .collect();
                format!("{} else {{\n{}}}\n", arms.join(" else "), self.block(depth - 1, jumps))
            }
            9..=11 => self.repetition(depth - 1, &[jumps, &["break;", "continue;"]].concat()),
            _ => self.switch(depth - 1, &[jumps, &["break;"]].concat()),
        }
    }

    fn repetition(&mut self, depth: u32, jumps: &[&str]) -> String {
        let (n, test, step) = (self.name("n"), self.value(Bool, 2), self.value(Int, 2));
        let body = format!("{{\n{} += {n};\n{}}}", self.place(Int, 0), self.block(depth, jumps));
        match self.below(5) {
            0 => format!("for (int {n} = 0; {n} < 3 && ({test} || {n} < 1); {n}++, {step}) {body}\n"),
            1 => format!("for (int {n} = 3; {n} > 0; {n}--) {body}\n"),
            2 => format!("for (int {n} = {step} & 3; {n} < 4; {n} += 2) {body}\n"),
            3 => format!("int {n} = 0;\ndo {body} while (++{n} < 3 && {test});\n"),
            _ => format!("int {n} = 0;\nwhile ({n}++ < 2 && {test}) {body}\n"),
        }
    }

    fn switch(&mut self, depth: u32, jumps: &[&str]) -> String {
        let mut text = format!("switch (({} + global_i) & 3) {{\n", self.value(Int, 2));
        for label in self.choose(LABELS) {
            // DXC miscompiles fall-through.
            let end = if self.is_hlsl { "break;" } else { self.choose(&["break;", ""]) };
            text += &format!("{label} {{\n{}}}\n{end}\n", self.block(depth, jumps));
        }
        text + "}\n"
    }

    /// A local of each kind, and a spare one for the arguments that find no other.
    fn locals(&mut self) -> String {
        let both = |it: &forms::Spelling| {
            let (letter, ty) = (it.letter, self.type_name(it.kind));
            format!("{ty} spare_{letter} = global_{letter};\n{}", self.declaration(it.kind, 0))
        };
        KINDS.iter().map(both).collect()
    }

    fn function(&mut self) -> String {
        let (result, name, scope) = (self.kind(), self.name("function"), self.variables.len());
        let count = self.below(3);
        let parameters: Vec<_> = (0..count).map(|_| (self.choose(&["", "inout ", "out "]), self.kind())).collect();
        let (mut declared, mut start) = (Vec::new(), String::new());
        for &(direction, kind) in &parameters {
            let name = self.name("parameter");
            declared.push(format!("{direction}{} {name}", self.type_name(kind)));
            if direction == "out " {
                start += &format!("{name} = {};\n", self.value(kind, 0));
            }
            self.variables.push((name, kind));
        }
        self.calls = 1;
        let (locals, early) = (self.locals(), format!("return {};", self.place(result, 0)));
        let (body, last) = (self.block(1, &[&early]), self.value(result, 2));
        self.variables.truncate(scope);
        let (ty, declared) = (self.type_name(result), declared.join(", "));
        let text = format!("{ty} {name}({declared}) {{\n{start}{locals}{body}return {last};\n}}\n");
        self.functions.push(Function { name, result, parameters });
        text
    }
}

/// A fragment shader whose colour depends on every variable.
pub fn program(seed: u64, language: Language) -> String {
    let is_hlsl = language == Language::Hlsl;
    let variables: Vec<_> = KINDS.iter().map(|it| (format!("global_{}", it.letter), it.kind)).collect();
    let mut it = Generator { state: seed, is_hlsl, variables, functions: Vec::new(), names: 0, calls: 0 };
    let mut text = it.lines(HEAD);
    let storage = it.in_language(" ~~ static ");
    text.extend(it.variables.iter().map(|(name, kind)| format!("{storage}{} {name};\n", it.type_name(*kind))));
    text.extend((0..4).map(|_| it.function()));

    it.calls = 6;
    text += &it.lines(START);
    text += &it.locals();
    text.extend((0..4).map(|_| it.statement(2, &[])));
    text += "int sum = seed;\n";
    let digests = it.variables.iter().map(|(name, kind)| KINDS[*kind as usize].digest.replace('X', name));
    let arrays =
        ["table[0] + 3 * table[1] + 5 * table[2] + 7 * table[3]", "grid[0][0] + 3 * grid[0][1] + 5 * grid[1][1]"];
    for digest in digests.chain(arrays.map(String::from)).collect::<Vec<_>>() {
        text += &format!("sum = (sum * 7 + (({}) & 1023)) % 4001;\n", it.expand(&digest, 0));
    }
    text + "return sum;\n}\n" + &it.lines(TAIL)
}

/// One case for each seed, in JSON Lines: HLSL for the odd ones, and for the even ones Vulkan GLSL, whose
/// reference compiler evaluates operands from left to right as hachure does.
pub fn corpus(seeds: std::ops::Range<u64>) -> String {
    let case = |seed| {
        let (from, language) = if seed % 2 == 0 { ("vulkan", Language::Vulkan) } else { ("hlsl", Language::Hlsl) };
        let row = serde_json::json!({ "name": format!("random/{seed}"), "from": from, "stage": "frag", "source": program(seed, language) });
        format!("{row}\n")
    };
    seeds.map(case).collect()
}

#[cfg(test)]
mod tests {
    use hachure::{HlslVersion, Options, ReadOptions, Shader, Source, Stage};

    use super::*;

    /// A debug build validates the IR after every pass, and the front ends judge the text that comes out.
    #[test]
    fn random_programs_translate_to_text_that_reads_back() {
        let strict = ReadOptions { strict: true, hlsl_version: HlslVersion::V2018, ..ReadOptions::default() };
        for (seed, language) in (0..12).zip([Language::Glsl, Language::Hlsl].into_iter().cycle()) {
            let read = |text: &str, language| {
                let source = Source::new("random", text).stage(Stage::Fragment).language(language);
                Shader::parse(&source, &strict).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            };
            let shader = read(&program(seed, language), language);
            let targets = [
                ("essl100", Some(Language::Glsl)),
                ("essl300", Some(Language::Glsl)),
                ("vulkan", Some(Language::Vulkan)),
                ("hlsl50", Some(Language::Hlsl)),
                ("spirv", None),
                ("wgsl", None),
            ];
            for (target, written) in targets {
                let translation = shader.translate(target.parse().unwrap(), &Options::default());
                let code = translation.unwrap_or_else(|error| panic!("seed {seed}, to {target}: {error}")).into_code();
                written.map(|language| read(&code.to_string(), language));
            }
        }
    }
}
