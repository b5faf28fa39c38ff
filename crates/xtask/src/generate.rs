//! Seeded random programs whose results the languages define, in GLSL or HLSL.
//!
//! They stress what translators get wrong: effects inside expressions, `inout` arguments that alias, nested control
//! flow, structs, arrays and matrices. Floats only ever hold small integers, so that no result depends on rounding.

use hachure::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Int,
    Bool,
    Float,
    Ints,
    Floats,
    Matrix,
    Record,
}
use Kind::*;

/// Each kind with its name in GLSL and HLSL, and the letter that stands for an expression of it in a form.
const KINDS: [(Kind, [&str; 2], char); 7] = [
    (Int, ["int", "int"], 'i'),
    (Bool, ["bool", "bool"], 'b'),
    (Float, ["float", "float"], 'f'),
    (Ints, ["ivec3", "int3"], 'v'),
    (Floats, ["vec2", "float2"], 'w'),
    (Matrix, ["mat2", "float2x2"], 'm'),
    (Record, ["Record", "Record"], 'r'),
];

/// The forms of an expression. `$i` is a value, `@i` a place and `#i` a type's name; `a ~~ b` is GLSL's, then HLSL's.
const VALUES: &[(Kind, &[&str])] = &[
    (
        Int,
        &[
            "($i + $i)",
            "($i - $i)",
            "($i * $i)",
            "($i ^ $i)",
            "($i | $i)",
            "(($i & 255) / (($i & 7) + 1))",
            "(($i & 255) % 7)",
            "($i << ($i & 7))",
            "($i >> 2)",
            "(- $i)",
            "(~$i)",
            "($b ? $i : $i)",
            "min($i, $i)",
            "int($f)",
            "int($b)",
            "$v.y",
            "$r.count",
            "@i++",
            "--@i",
            "(@i = $i)",
            "(@i += 3)",
            "(@i++, $i)",
            "table[$i & 3]",
        ],
    ),
    (
        Bool,
        &[
            "($i < $i)",
            "($i == $i)",
            "($f >= $f)",
            "($b && $b)",
            "($b || $b)",
            "(!$b)",
            "($b != $b)",
            "($v == $v) ~~ all($v == $v)",
            "($r == $r) ~~ ($i > 2)",
        ],
    ),
    (
        Float,
        &[
            "float($i & 15)",
            "clamp($f + $f, -9.0, 9.0)",
            "clamp($f * $f, -9.0, 9.0)",
            "(- $f)",
            "abs($f)",
            "$w.x",
            "$m[1][0]",
            "clamp(dot($w, $w), -9.0, 9.0)",
            "mod($f, 4.0) ~~ fmod($f, 4.0)",
            "step($f, $f)",
            "sign($f) ~~ float(sign($f))",
            "($b ? $f : $f)",
        ],
    ),
    (
        Ints,
        &[
            "#v($i, $i, $i)",
            "($v + $v)",
            "($v * $i)",
            "$v.zxy",
            "#v($i) ~~ ((int3)$i)",
            "#v($w, $i)",
            "max($v, $i)",
            "(@v = $v)",
            "@v++",
        ],
    ),
    (
        Floats,
        &[
            "#w($f, $f)",
            "$w.yx",
            "$m[$i & 1]",
            "clamp($m * $w, -9.0, 9.0) ~~ clamp(mul($m, $w), -9.0, 9.0)",
            "$r.spot",
            "clamp($w * $m, -9.0, 9.0) ~~ clamp(mul($w, $m), -9.0, 9.0)",
            "#w($v.xy & 7)",
            "min($w, $f)",
        ],
    ),
    (
        Matrix,
        &[
            "#m($w, $w)",
            "#m($f, $f, $f, $f)",
            "transpose($m)",
            "(- $m)",
            "#m($f) ~~ ((float2x2)$f)",
            "($b ? $m : $m) ~~ transpose($m)",
        ],
    ),
    (Record, &["Record($i, $w, int[2]($i, $i)) ~~ $r", "($b ? $r : $r) ~~ $r", "(@r = $r)"]),
];

/// The forms of a place, other than a variable.
const PLACES: &[(Kind, &[&str])] = &[
    (Int, &["table[$i & 3]", "@r.count", "@r.pair[$i & 1]", "@v.z", "@v[$i & 1]"]),
    (Float, &["@w.y", "@m[$i & 1][1]"]),
    (Floats, &["@r.spot", "@m[$i & 1]"]),
    (Ints, &["@v.yzx ~~ @v"]),
];

struct Function {
    name: String,
    result: Kind,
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

    fn kind(&mut self) -> Kind {
        KINDS[self.below(KINDS.len() + 3).saturating_sub(3)].0
    }

    fn type_name(&self, kind: Kind) -> &'static str {
        KINDS[kind as usize].1[usize::from(self.is_hlsl)]
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn expand(&mut self, form: &str, depth: u32) -> String {
        let form = form.split_once(" ~~ ").map_or(form, |(glsl, hlsl)| if self.is_hlsl { hlsl } else { glsl });
        let (mut text, mut letters) = (String::new(), form.chars());
        while let Some(letter) = letters.next() {
            let mut kind =
                || letters.next().and_then(|next| KINDS.iter().find(|it| it.2 == next)).map_or(Int, |it| it.0);
            text += &match letter {
                '$' => self.value(kind(), depth),
                '@' => self.place(kind(), depth),
                '#' => self.type_name(kind()).to_owned(),
                _ => letter.to_string(),
            };
        }
        text
    }

    fn pick(&mut self, forms: &[(Kind, &[&str])], kind: Kind, depth: u32) -> Option<String> {
        let (_, forms) = forms.iter().find(|it| it.0 == kind).filter(|_| depth > 0)?;
        let form = forms[self.below(forms.len())];
        Some(self.expand(form, depth - 1))
    }

    fn place(&mut self, kind: Kind, depth: u32) -> String {
        let depth = if self.below(2) == 0 { 0 } else { depth };
        self.pick(PLACES, kind, depth).unwrap_or_else(|| {
            let fitting: Vec<_> = self.variables.iter().filter(|it| it.1 == kind).map(|it| it.0.clone()).collect();
            fitting[self.below(fitting.len())].clone()
        })
    }

    fn value(&mut self, kind: Kind, depth: u32) -> String {
        let callee = (0..self.functions.len()).rfind(|&at| self.functions[at].result == kind);
        match (self.below(8), callee) {
            (0, _) if kind == Int => self.below(9).to_string(),
            (1 | 2, Some(callee)) if depth > 0 && self.calls > 0 => self.call(callee, depth - 1),
            (3, _) => self.place(kind, 0),
            _ => self.pick(VALUES, kind, depth).unwrap_or_else(|| self.place(kind, 0)),
        }
    }

    fn call(&mut self, callee: usize, depth: u32) -> String {
        self.calls -= 1;
        let mut written = Vec::new();
        let mut arguments = Vec::new();
        for (direction, kind) in self.functions[callee].parameters.clone() {
            // The order of copying out is open, so no two such arguments share a variable; one may alias a global.
            let free = self
                .variables
                .iter()
                .skip(if self.is_hlsl { KINDS.len() } else { 0 })
                .filter(|it| it.1 == kind && !written.contains(&it.0));
            let free: Vec<_> = free.map(|it| it.0.clone()).collect();
            let argument =
                if direction.is_empty() { self.value(kind, depth) } else { free[self.below(free.len())].clone() };
            written.extend((!direction.is_empty()).then(|| argument.clone()));
            arguments.push(argument);
        }
        format!("{}({})", self.functions[callee].name, arguments.join(", "))
    }

    fn declaration(&mut self, kind: Kind, depth: u32) -> String {
        let (value, name) = (self.value(kind, depth), self.name("local"));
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
        let in_loop = [jumps, &["break;", "continue;"]].concat();
        match self.below(if depth == 0 { 5 } else { 11 }) {
            0 => self.declaration(kind, 3),
            1 if !jumps.is_empty() => format!("if ({}) {}\n", self.value(Bool, 2), jumps[self.below(jumps.len())]),
            1..=4 => format!("{} = {};\n", self.place(kind, 0), self.value(kind, 3)),
            5 => format!("{} = {};\n", self.place(kind, 2), self.place(kind, 0)),
            6 | 7 => {
                let arms: Vec<_> = (0..=self.below(3))
                    .map(|_| format!("if ({}) {{\n{}}}", self.value(Bool, 2), self.block(depth - 1, jumps)))
                    .collect();
                format!("{} else {{\n{}}}\n", arms.join(" else "), self.block(depth - 1, jumps))
            }
            8 => {
                let (i, condition, step) = (self.name("i"), self.value(Bool, 2), self.value(Int, 2));
                format!(
                    "for (int {i} = 0; {i} < 3 && ({condition} || {i} < 1); {i}++, {step}) {{\n{}}}\n",
                    self.block(depth - 1, &in_loop)
                )
            }
            9 => {
                let (n, condition, body) = (self.name("n"), self.value(Bool, 2), self.block(depth - 1, &in_loop));
                match self.below(2) {
                    0 => format!("int {n} = 0;\ndo {{\n{body}}} while (++{n} < 3 && {condition});\n"),
                    _ => format!("int {n} = 0;\nwhile ({n}++ < 2 && {condition}) {{\n{body}}}\n"),
                }
            }
            _ => {
                let mut text = format!("switch (({} + global_i) & 3) {{\n", self.value(Int, 2));
                for label in ["case 0:", "default:", "case 2:"] {
                    let end = if self.is_hlsl || self.below(2) == 0 { "break;" } else { "" };
                    text += &format!("{label} {{\n{}}}\n{end}\n", self.block(depth - 1, jumps));
                }
                text + "}\n"
            }
        }
    }

    /// Two locals of each kind, so that any call can be given its own.
    fn locals(&mut self) -> String {
        KINDS.iter().chain(&KINDS).map(|it| self.declaration(it.0, 0)).collect()
    }

    fn function(&mut self) -> String {
        let (result, name, scope) = (self.kind(), self.name("function"), self.variables.len());
        let parameters: Vec<_> = (0..self.below(3)).map(|_| (["", "inout "][self.below(2)], self.kind())).collect();
        let mut declared = Vec::new();
        for &(direction, kind) in &parameters {
            let name = self.name("parameter");
            declared.push(format!("{direction}{} {name}", self.type_name(kind)));
            self.variables.push((name, kind));
        }
        self.calls = 1;
        let (locals, early) = (self.locals(), format!("return {};", self.place(result, 0)));
        let (body, last) = (self.block(1, &[&early]), self.value(result, 2));
        self.variables.truncate(scope);
        let text = format!(
            "{} {name}({}) {{\n{locals}{body}return {last};\n}}\n",
            self.type_name(result),
            declared.join(", ")
        );
        self.functions.push(Function { name, result, parameters });
        text
    }
}

/// A fragment shader whose colour depends on every variable.
pub fn program(seed: u64, language: Language) -> String {
    let is_hlsl = language == Language::Hlsl;
    let variables: Vec<_> = KINDS.iter().map(|it| (format!("global_{}", it.2), it.0)).collect();
    let mut it =
        Generator { state: seed, is_hlsl, variables: variables.clone(), functions: Vec::new(), names: 0, calls: 0 };
    let (head, storage, entry, tail) = match is_hlsl {
        true => ("", "static ", "float4 main(float4 given : TEXCOORD0) : SV_Target", "return float4"),
        false => (
            "#version 450\nlayout(location = 0) in vec4 given;\nlayout(location = 0) out vec4 colour;\n",
            "",
            "void main()",
            "colour = vec4",
        ),
    };
    let mut text = head.to_owned()
        + &it.expand("struct Record { int count; #w spot; int pair[2]; };\n", 0)
        + storage
        + "int table[4];\n";
    text.extend(variables.iter().map(|(name, kind)| format!("{storage}{} {name};\n", it.type_name(*kind))));
    text.extend((0..4).map(|_| it.function()));
    text += entry;
    text += &it.expand(
        " {\nglobal_v = #v(given.xyz * 7.0);\nglobal_i = int(given.w * 9.0);\nglobal_b = global_i > 4;\nglobal_f = float(global_v.x & 7);\n\
         global_w = #w(global_v.yz & 7);\nglobal_m = #m(global_w, -global_f, 2.0);\nglobal_r.count = 5;\nglobal_r.spot = global_w.yx;\n\
         for (int k = 0; k < 4; k++) { table[k] = global_i + k; global_r.pair[k & 1] = k; }\n",
        0,
    );
    it.calls = 6;
    text += &it.locals();
    text.extend((0..4).map(|_| it.statement(2, &[])));
    text += "int sum = table[0] + 3 * table[1] + 5 * table[2] + 7 * table[3];\n";
    let digests = [
        "X",
        "int(X)",
        "int(X)",
        "X.x + 3 * X.y + 5 * X.z",
        "int(X.x + 3.0 * X.y)",
        "int(X[0][0] + 3.0 * X[0][1] + 5.0 * X[1][0] + 7.0 * X[1][1])",
        "X.count + int(X.spot.x + 3.0 * X.spot.y) + X.pair[0] + 3 * X.pair[1]",
    ];
    text.extend(
        it.variables
            .iter()
            .map(|(name, kind)| format!("sum = sum * 31 + {};\n", digests[*kind as usize].replace('X', name))),
    );
    text + tail + "(sum & 255, (sum >> 8) & 255, (sum >> 16) & 255, (sum >> 24) & 255);\n}\n"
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
        for (seed, language) in (0..24).zip([Language::Glsl, Language::Hlsl].into_iter().cycle()) {
            let read = |text: &str, language| {
                let source = Source::new("random", text).stage(Stage::Fragment).language(language);
                Shader::parse(&source, &strict).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            };
            let shader = read(&program(seed, language), language);
            let targets = [
                ("essl300", Some(Language::Glsl)),
                ("vulkan", Some(Language::Vulkan)),
                ("hlsl50", Some(Language::Hlsl)),
                ("spirv", None),
            ];
            for (target, written) in targets {
                let translation = shader.translate(target.parse().unwrap(), &Options::default());
                let code = translation.unwrap_or_else(|error| panic!("seed {seed}, to {target}: {error}")).into_code();
                written.map(|language| read(&code.to_string(), language));
            }
        }
    }
}
