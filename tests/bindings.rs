//! Compiles the bindings of seeded random blocks with `rustc`, and with `cc` as C and as C++.

use std::{env, fmt::Write, fs, path::Path, process::Command};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// One to five members of the `types`, some of them arrays.
fn members(random: &mut Random, types: &[String], stem: &str) -> String {
    let mut text = String::new();
    for number in 0..=random.below(5) {
        let dimensions = ["", "", "", "[1]", "[3]", "[2][2]"][random.below(6)];
        _ = write!(text, " {} {stem}{number}{dimensions};", types[random.below(types.len())]);
    }
    text
}

/// Some structs that hold each other, and then blocks of each of the `forms`, with `N` for a number and `M` for members.
fn declarations(seed: u64, plain_types: &str, forms: &[&str]) -> String {
    let (mut random, mut text) = (Random(seed), String::new());
    let mut types: Vec<_> = plain_types.split(',').map(str::to_owned).collect();
    for number in 0..8 {
        _ = writeln!(text, "struct S{number} {{{} }};", members(&mut random, &types, "m"));
        types.push(format!("S{number}"));
    }
    for (number, form) in forms.iter().cycle().take(40).enumerate() {
        let members = members(&mut random, &types, &format!("b{number}_"));
        _ = writeln!(text, "{}", form.replace('N', &number.to_string()).replace('M', &members));
    }
    text
}

fn glsl(seed: u64) -> String {
    let types = "float,bool,uint8_t,i16vec3,f16vec2,vec2,vec3,uvec4,double,dvec3,int64_t,mat2,mat3,mat4x3,dmat2x3";
    let forms = [
        "layout(std140, binding = N) uniform UniformN {M };",
        "layout(std140, row_major, binding = N) uniform RowsN {M };",
        "layout(std430, binding = N) buffer StorageN {M };",
        "layout(scalar, binding = N) buffer ScalarN {M };",
        "layout(std430, binding = N) buffer OpenN {M float restN[]; };",
    ];
    let extensions = ["shader_explicit_arithmetic_types", "scalar_block_layout", "shader_8bit_storage"];
    let extensions = extensions.map(|name| format!("#extension GL_EXT_{name} : require\n")).concat();
    format!("#version 460\n{extensions}{}void main() {{}}\n", declarations(seed, types, &forms))
}

fn hlsl(seed: u64) -> String {
    let types = "float,bool,half,half3,int16_t,float2,float3,uint4,double,double3,float3x3,float2x4,row_major float3x2";
    let forms = ["cbuffer ConstantsN {M };", "struct ElementN {M }; StructuredBuffer<ElementN> bufferN;"];
    format!("{}float4 main() : SV_Target {{ return 0; }}\n", declarations(seed, types, &forms))
}

fn bindings(folder: &Path, shader: &str, options: &[&str], language: &str) -> String {
    fs::write(folder.join("shader"), shader).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_hachure"))
        .current_dir(folder)
        .args(["bindings", "shader", "--stage", "frag", "--lang", language])
        .args(options)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What the compiler says if it rejects `code`.
fn complaint(folder: &Path, command: &[&str], code: &str) -> Option<String> {
    fs::write(folder.join("code"), code).unwrap();
    let output = Command::new(command[0]).current_dir(folder).args(&command[1..]).arg("code").output().unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Checks that the bindings compile, and no longer do once the first `marked` is `shift`, which adds a field.
fn check(language: &str, command: &[&str], (marked, shift): (&str, &str)) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for seed in 1..=3 {
        let vulkan = (glsl(seed), &["--from", "vulkan"][..]);
        for (shader, options) in [vulkan, (hlsl(seed), &["--from", "hlsl", "--enable-16bit-types"])] {
            let code = bindings(folder, &shader, options, language);
            assert_eq!(complaint(folder, command, &code), None, "seed {seed}");
            let shifted = complaint(folder, command, &code.replacen(marked, shift, 1));
            assert!(shifted.is_some_and(|it| it.contains("assert")), "seed {seed}: a wrong offset went unnoticed");
        }
    }
}

#[test]
fn rust_bindings_compile_and_notice_a_wrong_offset() {
    let rustc = env::var("RUSTC").unwrap_or_else(|_| "rustc".to_owned());
    let command = [&rustc, "--edition=2021", "--crate-type=lib", "--emit=metadata", "--deny=warnings"];
    check("rust", &command, ("    pub m0:", "    pub extra: u64,\n    pub m0:"));
}

#[test]
#[cfg(unix)]
fn c_bindings_compile_and_notice_a_wrong_offset() {
    for [language, standard] in [["-xc", "-std=c11"], ["-xc++", "-std=c++11"]] {
        let command = ["cc", language, standard, "-fsyntax-only", "-Wall", "-pedantic-errors", "-Werror=padded"];
        check("c", &command, (" {\n    float ", " {\n    uint64_t extra;\n    float "));
    }
}
