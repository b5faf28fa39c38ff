//! Input that is broken, huge or deep gives a result or a located error, on a thread with a small stack.

use std::{io, thread};

use hachure::{
    Error, IncludeRequest, Language, MessageFormat, Options, ReadOptions, Shader, Source, SourceFile, Stage,
    build::Build,
};
use proptest::{prelude::*, sample::Index};

/// Without optimization, frames are several times larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 4 << 20 } else { 2 << 20 };

const GLSL: &str = "#version 450
#define SCALE(v, by) ((v) * (by))
struct Wave { vec2 direction; float height[2]; };
layout(std140, binding = 0) uniform Sea { mat3 turn; Wave waves[3]; int count; };
layout(binding = 1) uniform sampler2D foam;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
float swell(Wave wave, inout float time) { return sin(dot(wave.direction, uv) + time++) * wave.height[1]; }
void main() {
    float time = 0.5, sum = 0.0; // running total
    for (int i = 0; i < count; ++i) { if (i == 2 && sum > 1.0) break; else sum += swell(waves[i], time); }
#if defined(SCALE) && 2 > 1
    switch (count & 3) { case 0: sum = -sum; default: sum = SCALE(sum, 2.0); }
#endif
    pixel = sum < 0.0 ? texture(foam, uv).bgra : vec4(turn * vec3(uv, sum), 1);
}";

const HLSL: &str = "#define GLUE(a, b) a##b
struct Wave { float2 direction; float height[2]; float peak() { return height[0]; } };
cbuffer Sea : register(b0) { float3x3 turn; Wave waves[3]; int count; };
Texture2D<float4> foam : register(t0);
SamplerState smoothly;
template <typename T> T twice(T value) { return value + value; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    GLUE(float, 1) sum = 0; /* running total */
    [loop] for (int i = 0; i < count; ++i) { Wave wave = waves[i]; sum += twice(wave.peak()); }
    do { sum *= 0.5f; } while (sum.x > 1);
    return sum.x < 0 ? foam.Sample(smoothly, uv).bgra : float4(mul(turn, float3(uv, (float)sum)), 1);
}";

const MANIFEST: &str = r#"out = "build"
targets = ["essl300", "hlsl50"]
shaders = ["post/*.frag"]
[target.hlsl50]
shift-binding = { texture = 0x10 }
[program.sea]
stages = ["sea.vert", { file = "sea.hlsl", stage = "frag", entry = "PS" }]
variants = { FOAM = [false, true], WAVES = [1, 4.5] }
"#;

fn show(error: &Error) -> String {
    assert!(matches!(error, Error::Invalid(_)), "{error}");
    for format in [MessageFormat::Human, MessageFormat::Json] {
        assert!(!error.render(format).is_empty());
    }
    error.render(MessageFormat::Short)
}

/// The errors from taking a fragment shader to each family of targets.
fn errors(language: Language, text: &str) -> String {
    // `N` includes `N+1` twice, so that the whole is exponentially large.
    let includes = |request: &IncludeRequest<'_>| match request.path.parse::<u32>() {
        Ok(40) => Ok(SourceFile::new("40", "")),
        Ok(number) => Ok(SourceFile::new(request.path, &format!("#include \"{}\"\n", number + 1).repeat(2))),
        Err(_) => Err(io::ErrorKind::NotFound.into()),
    };
    let work = || {
        let source = Source::new("input", text).language(language).stage(Stage::Fragment);
        let shader = match Shader::parse_with(&source, &ReadOptions::default(), &includes) {
            Ok(shader) => shader,
            Err(error) => return show(&error),
        };
        let of_naga = ["wgsl", "msl"].into_iter().filter(|_| cfg!(feature = "naga"));
        let targets = ["glsl450", "essl300", "glsl120", "vulkan", "hlsl50", "spirv"]
            .into_iter()
            .chain(of_naga)
            .map(|name| name.parse().unwrap());
        let results =
            targets.map(|target| shader.translate(target, &Options::default()).and_then(|it| it.reflect().map(drop)));
        results.filter_map(Result::err).map(|error| show(&error)).collect()
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// A shader in each language whose entry point has `body`, with a `float` called `x`.
fn shaders(globals: &str, body: &str) -> [(Language, String); 2] {
    [
        (
            Language::Glsl,
            format!("#version 450\n{globals}\nin float v; out float o;\nvoid main() {{ float x = v; {body} o = x; }}"),
        ),
        (Language::Hlsl, format!("{globals}\nfloat main(float x : X) : SV_Target {{ {body} return x; }}")),
    ]
}

#[test]
fn the_samples_are_valid() {
    assert_eq!(errors(Language::Glsl, GLSL) + &errors(Language::Hlsl, HLSL), "");
    Build::from_manifest_text(&SourceFile::new("hachure.toml", MANIFEST)).unwrap();
}

#[test]
fn long_input_translates() {
    let chain: String = (0..20_000).map(|n| format!("#define M{n} M{}\n", n + 1)).collect();
    let calls: String = (0..2000).map(|n| format!("float f{}(float a) {{ return f{n}(a); }}\n", n + 1)).collect();
    let inputs = [
        shaders("", &format!("x = x{};", " + x".repeat(50_000))),
        shaders("", &format!("{} x = 0.0;", "if (x > 1.0) x = 2.0; else ".repeat(5000))),
        shaders(&format!("{chain}#define M20000 1.0"), "x = M0;"),
        shaders(&format!("float f0(float a) {{ return a; }}\n{calls}"), "x = f2000(x);"),
        shaders(&format!("{}{}", "#if 1\n".repeat(50_000), "#endif\n".repeat(50_000)), ""),
    ];
    for (language, text) in inputs.into_iter().flatten() {
        assert_eq!(errors(language, &text), "", "{}", &text[..200]);
    }
}

#[test]
fn many_empty_structs_are_not_copied_one_by_one() {
    let globals = "struct None {}; struct Row { None cells[65536]; }; RWByteAddressBuffer bytes;";
    let [_, (language, text)] = shaders(globals, "bytes.Store(4, bytes.Load<Row[65536]>(0));");
    errors(language, &text);
}

#[test]
fn input_beyond_a_limit_names_it() {
    let nest = |open: &str, middle: &str, close: &str| open.repeat(20_000) + middle + &close.repeat(20_000);
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let inputs = [
        shaders("", &format!("x = {};", nest("(", "x", ")"))),
        shaders("", &format!("x = {};", nest("- ", "x", ""))),
        shaders("", &format!("x = {};", nest("abs(", "x", ")"))),
        shaders("", &nest("{", "", "}")),
        shaders("", &nest("if (x > 0.0) ", "x = 0.0;", "")),
        shaders("#define F(a) a", &format!("x = {};", nest("F(", "x", ")"))),
        shaders(&format!("#if {}\n#endif", nest("(", "1", ")")), ""),
        shaders(&doubling, "M40"),
        shaders("#define GLUE(a) a##a\n#define G(a) GLUE(a)", &("G(".repeat(60) + "x" + &")".repeat(60))),
        shaders("#include \"0\"", ""),
        shaders("#include \"100\"", ""),
        shaders("", "float huge[65536][65536][65536]; x = huge[1][1][1];"),
    ];
    let handing_down = |n: usize| {
        let call = "if (true) {".repeat(90) + &format!("return f{n}(it);") + &"}".repeat(90);
        format!("float f{}(Texture2D it) {{ {call} return 0; }}\n", n + 1)
    };
    let calls: String = (0..40).map(handing_down).collect();
    let only_hlsl = [
        shaders("template <int N> float f(float a) { return f<N + 1>(a); }", "x = f<0>(x);"),
        shaders("static float huge[1 << 24];", "x = huge[(int)x];"),
        shaders(
            &format!("Texture2D map; float f0(Texture2D it) {{ return it[int2(0, 0)].x; }}\n{calls}"),
            "x = f40(map);",
        ),
    ];
    let [only_glsl, _] = shaders("uniform Turns { layout(row_major) mat2 turns[1 << 20]; };", "mat2 all[] = turns;");
    for (language, text) in inputs.into_iter().flatten().chain(only_hlsl.map(|[_, hlsl]| hlsl)).chain([only_glsl]) {
        let errors = errors(language, &text);
        assert!(errors.contains("limit"), "{errors}\n{}", &text[..text.len().min(200)]);
    }
}

#[test]
fn empty_lines_at_the_end_change_nothing() {
    let translate =
        |text: &str| hachure::translate(&Source::new("sea.hlsl", text), "glsl450".parse().unwrap()).unwrap();
    assert_eq!(translate(HLSL), translate(&format!("{HLSL}\n \n\n")));
}

#[test]
fn an_invisible_character_is_named() {
    assert!(errors(Language::Glsl, "float\u{A0}x;").contains("U+00A0"));
}

/// `text` with a few of its words dropped, replaced by others of it, or by something odd.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    const ODD: [&str; 14] =
        ["\\\n", "\n#", "/*", "\"", "'", "é", "\0", "##", "0", "-1", "4294967295", "1e39", "[]", "void"];
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut words = Vec::<String>::new();
    for letter in text.chars() {
        match words.last_mut() {
            Some(last) if letter == ' ' || is_word(letter) && last.ends_with(is_word) => last.push(letter),
            _ => words.push(letter.into()),
        }
    }
    prop::collection::vec((0..4, any::<Index>(), any::<Index>()), 1..4).prop_map(move |edits| {
        let mut edited = words.clone();
        for (kind, place, other) in edits {
            let word = place.get_mut(&mut edited);
            match kind {
                0 => word.clear(),
                1 => word.clone_from(other.get(&words)),
                2 => word.push_str(other.get::<String>(&words)),
                _ => *word = (*other.get(&ODD)).to_owned(),
            }
        }
        edited.concat()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_glsl(text in damaged(GLSL)) {
        errors(Language::Glsl, &text);
    }

    #[test]
    fn damaged_hlsl(text in damaged(HLSL)) {
        errors(Language::Hlsl, &text);
    }

    #[test]
    fn damaged_manifests(text in damaged(MANIFEST)) {
        _ = Build::from_manifest_text(&SourceFile::new("hachure.toml", &text)).map_err(|error| show(&error));
    }

    #[test]
    fn jumbled_directives(words in prop::collection::vec(prop::sample::select(&[
        "\n#define A ", "\n#define F(a, b) ", "\n#define V(...) ", "\n#if ", "\n#elif ", "\n#else\n", "\n#endif\n",
        "\n#line ", "\n#undef ", "\n#pragma ", "\n#include ", "\n", " ", "A", "F(", "V(", "a", "b", "(", ")", ",", "#", "##",
        "defined", "1", ".", "/", "*", "<<", "-", "?", ":", "\\\n", "\"", "'", "é", "__VA_ARGS__", "__LINE__", "__FILE__",
    ][..]), 0..24), language in prop::sample::select(&[Language::Glsl, Language::Hlsl][..])) {
        let source = Source::new("input", &words.concat()).language(language);
        let options = ReadOptions { include_scope: hachure::IncludeScope::Off, ..ReadOptions::default() };
        _ = hachure::preprocess(&source, &options).map(|it| it.warnings.to_string()).map_err(|error| show(&error));
    }
}
