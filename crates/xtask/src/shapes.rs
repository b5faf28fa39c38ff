//! Large generated shaders, each of which strains one part of a compiler.

use hachure::Language;

use crate::shaders::Sample;

/// A name, and the lines before `main` and inside it for a size of about `n` lines.
pub type Shape = (&'static str, fn(usize) -> (String, String));

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

/// Every shape.
pub const SHAPES: &[Shape] = &[
    ("many functions", |n| {
        let function = |i| {
            format!(
                "float f{i}(float a, vec3 b) {{\n    vec3 c = normalize(b) * {i}.5;\n    return mix(a, dot(c, b), 0.25);\n}}"
            )
        };
        (lines(n / 5, function), lines(n / 5, |i| format!("x = f{i}(x, v.xyz);")))
    }),
    ("one huge function", |n| {
        let step = |i| format!("float t{i} = x * {i}.0 + v.y;\nif (t{i} > v.z) {{\n    x += sin(t{i});\n}}");
        (String::new(), lines(n / 4, step))
    }),
    ("many macros", |n| {
        (
            lines(n / 2, |i| format!("#define M{i}(a, b) ((a) * {i}.0 + (b))")),
            lines(n / 2, |i| format!("x = M{i}(x, v.y);")),
        )
    }),
    ("many structs", |n| {
        let definition = |i| format!("struct S{i} {{\n    vec3 p;\n    float w;\n}};");
        (lines(n / 6, definition), lines(n / 6, |i| format!("S{i} s{i} = {{v.xyz, x}};\nx += s{i}.w * s{i}.p.x;")))
    }),
    ("one wide struct", |n| {
        let uses = lines(n / 4, |i| format!("s.m{i} = x;\nx += s.m{i} * v.y;\nx *= 0.5;"));
        (format!("struct S {{\n{}}};\n", lines(n / 4, |i| format!("    float m{i};"))), format!("S s;\n{uses}"))
    }),
    ("many globals", |n| {
        (lines(n / 2, |i| format!("const float c{i} = {i}.0 * 0.5;")), lines(n / 2, |i| format!("x = x * v.x + c{i};")))
    }),
    ("long expressions", |n| {
        let sum = |_| format!("x = x\n{};", lines(50, |i| format!("    + v.y * {i}.0")));
        (String::new(), lines(n / 52, sum))
    }),
    ("big table", |n| {
        let rows = lines(n, |i| format!("    vec4({i}.0, 0.5, 1.5, -2.0){}", if i + 1 < n { "," } else { "" }));
        (format!("const vec4 table[{n}] = {{\n{rows}}};\n"), "x += table[int(v.x)].x;\n".to_owned())
    }),
    ("calls with effects", |n| {
        let random = "float seed = 1.0;\nfloat next() { seed = fract(seed * 13.5 + 0.1); return seed; }\n";
        (random.to_owned(), lines(n, |i| format!("x += next() * mod(v.x, {i}.5) + next();")))
    }),
];

/// What makes HLSL of the shapes' GLSL.
const HLSL_WORDS: [(&str, &str); 6] = [
    ("vec", "float"),
    ("mix(", "lerp("),
    ("fract(", "frac("),
    ("mod(", "fmod("),
    ("const ", "static const "),
    ("float seed", "static float seed"),
];

/// The file name and the text of a fragment shader of a shape.
pub fn source(shape: Shape, language: Language, lines: usize) -> (&'static str, String) {
    let (globals, body) = shape.1(lines);
    if language == Language::Hlsl {
        let text = format!("{globals}vec4 main(vec4 v : COLOR) : SV_Target {{\nfloat x = v.w;\n{body}return x;\n}}\n");
        return ("generated.ps.hlsl", HLSL_WORDS.iter().fold(text, |text, (glsl, hlsl)| text.replace(glsl, hlsl)));
    }
    let text = format!(
        "#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 0) out vec4 colour;\n{globals}\
         void main() {{\nfloat x = v.w;\n{body}colour = vec4(x);\n}}\n"
    );
    ("generated.frag", text)
}

/// The same, as a sample.
pub fn sample(shape: Shape, language: Language, lines: usize) -> hachure::Result<Sample> {
    let (name, text) = source(shape, language, lines);
    Sample::new(name, text)
}
