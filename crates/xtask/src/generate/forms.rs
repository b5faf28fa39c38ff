//! What random programs are made of.
//!
//! In a form, `$i` is a value of the kind with the letter `i`, `@i` a place, `'i` a variable and `#i` the type's name.
//! Of `a ~~ b`, the first is GLSL and the second HLSL, which leaves open whether an index or its base comes first.

use Kind::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Bool,
    Float,
    Unsigned,
    Ints,
    Bools,
    Floats,
    Matrix,
    Oblong,
    Array,
    Record,
    Nest,
}

/// How a kind is written.
pub struct Spelling {
    pub kind: Kind,
    pub letter: char,
    pub name: &'static str,
    /// An `int` that depends on all of the variable `X`.
    pub digest: &'static str,
}

const fn spell(kind: Kind, letter: char, name: &'static str, digest: &'static str) -> Spelling {
    Spelling { kind, letter, name, digest }
}

/// In the order of [`Kind`].
pub const KINDS: [Spelling; 12] = [
    spell(Int, 'i', "int", "X"),
    spell(Bool, 'b', "bool", "int(X)"),
    spell(Float, 'f', "float", "int(X)"),
    spell(Unsigned, 'u', "uint", "int(X)"),
    spell(Ints, 'v', "ivec3 ~~ int3", "X.x + 3 * X.y + 5 * X.z"),
    spell(Bools, 'c', "bvec2 ~~ bool2", "int(X.x) + 2 * int(X.y)"),
    spell(Floats, 'w', "vec2 ~~ float2", "int(X.x + 3.0 * X.y)"),
    spell(Matrix, 'm', "mat2 ~~ float2x2", "int(dot(X[0] + 5.0 * X[1], #w(1, 3)))"),
    spell(Oblong, 'o', "mat3x2 ~~ float3x2", "int(dot(X[0] + 5.0 * X[1] + 7.0 * X[2], #w(1, 3)))"),
    spell(Array, 'a', "int[2] ~~ Pair", "X[0] + 3 * X[1]"),
    spell(Record, 'r', "Record", "X.count + int(X.spot.x + 3.0 * X.spot.y) + X.pair[0] + 3 * X.pair[1]"),
    spell(Nest, 'n', "Nest", "X.records[0].count + 3 * X.records[1].pair[1] + int(X.records[1].spot.y) + int(X.flag)"),
];

pub type Forms = &'static [(Kind, &'static [&'static str])];

/// The forms of an expression.
pub const VALUES: Forms = &[
    (
        Int,
        &[
            "($i + $i)",
            "($i - $i)",
            "(($i & 31) * ($i & 7))",
            "($i ^ $i)",
            "($i | $i)",
            "($i / (($i & 7) + 1))",
            "(($i & 255) % 7) ~~ ($i % 7)",
            "(($i & 63) << ($i & 3))",
            "($i >> 2)",
            "(- $i)",
            "(~$i)",
            "($b ? $i : $i)",
            "min($i, $i)",
            "clamp(int($i), -20, 20)",
            "abs($i)",
            "sign($i) ~~ sign(int($i))",
            "int($f)",
            "int($f * 0.25)",
            "int($u)",
            "int($b) ~~ ($b + 1)",
            "$v.y",
            "$v[$i & 1] ~~ 'v[$i & 1]",
            "$a[$i & 1] ~~ 'a[$i & 1]",
            "$r.count",
            "@i++",
            "--@i",
            "(@i = $i)",
            "(@i += 3)",
            "(@i &= 29)",
            "(@i++, $i)",
            "table[$i & 3]",
            "grid[$i & 1][$i & 1]",
            "PRIMES[$i & 3]",
        ],
    ),
    (
        Bool,
        &[
            "($i < $i)",
            "($i == $i)",
            "($u > $u)",
            "($f >= $f)",
            "($b && $b)",
            "($b || $b)",
            "($b ^^ $b) ~~ ('i && $f)",
            "(!$b)",
            "($b != $b)",
            "(@b = $b)",
            "any($c)",
            "all($c)",
            "$c.y",
            "$n.flag",
            "($v == $v) ~~ all($v == $v)",
            "($r == $r) ~~ ($i > 2)",
            "($a != $a) ~~ (!'i)",
            "($o == $o) ~~ any($w)",
            "($n != $n) ~~ bool($f)",
        ],
    ),
    (
        Float,
        &[
            "float($i & 15)",
            "clamp($f + $f, -9.0, 9.0)",
            "clamp($f * $f, -9.0, 9.0)",
            "clamp($f - $i, -9.0, 9.0)",
            "(- $f)",
            "abs($f)",
            "$w.x",
            "$m[1][0] ~~ $m._m10",
            "$o[$i & 1][$i & 1] ~~ 'o[$i & 1][1]",
            "clamp(dot($w, $w), -9.0, 9.0)",
            "clamp(determinant($m), -9.0, 9.0)",
            "mod($f, 4.0) ~~ fmod($f, 4.0)",
            "trunc($f * 0.25) ~~ ($f % 4.0)",
            "roundEven($f * 0.5) ~~ round($f * 0.5)",
            "step($f, $f)",
            "sign($f) ~~ float(sign($f))",
            "($b ? $f : $f)",
            "@f--",
            "(@f *= -1.0)",
        ],
    ),
    (
        Unsigned,
        &["uint($i & 63)", "($u + $u)", "($u >> 1)", "($u % 5u)", "($u / 3u)", "($u | $u)", "max($u, 2u)", "@u++"],
    ),
    (
        Ints,
        &[
            "#v($i, $i, $i)",
            "($v + $v)",
            "($v * ($i & 3))",
            "($v & $i)",
            "$v.zxy",
            "#v($i) ~~ ((int3)$i)",
            "#v($w, $i)",
            "#v($i, $c) ~~ ($i).xxx",
            "max($v, $i)",
            "(@v = $v)",
            "(@v -= 2)",
            "@v++",
        ],
    ),
    (
        Bools,
        &[
            "#c($b, $b)",
            "lessThan($w, $w) ~~ ($w < $w)",
            "notEqual($v.xy, $v.zx) ~~ ($v.xy != $v.zx)",
            "not($c) ~~ (!$c)",
            "#c($w) ~~ ($c && $c)",
            "$c.yx",
        ],
    ),
    (
        Floats,
        &[
            "#w($f, $f)",
            "$w.yx",
            "$m[$i & 1] ~~ 'm[$i & 1]",
            "$o[($i & 1) + 1] ~~ 'o[($i & 1) + 1]",
            "clamp($m * $w, -9.0, 9.0) ~~ clamp(mul($m, $w), -9.0, 9.0)",
            "clamp($w * $m, -9.0, 9.0) ~~ clamp(mul($w, $m), -9.0, 9.0)",
            "clamp($o * $w.xyx, -9.0, 9.0) ~~ clamp(mul($w.xyx, $o), -9.0, 9.0)",
            "clamp(($w * $o).zy, -9.0, 9.0) ~~ clamp(mul($o, $w).zy, -9.0, 9.0)",
            "$r.spot",
            "#w($v.xy & 7)",
            "min($w, $f)",
            "mix($w, $w, $c) ~~ ($c ? $w : $w)",
            "#w($m) ~~ $m._m01_m10",
            "(@w *= QUARTER_TURN) ~~ (@w *= -1)",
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
            "#m($o) ~~ ((float2x2)$o)",
            "($b ? $m : $m) ~~ transpose($m)",
            "($m * QUARTER_TURN) ~~ mul($m, QUARTER_TURN)",
            "matrixCompMult($m, QUARTER_TURN) ~~ ($m * QUARTER_TURN)",
            "(@m *= QUARTER_TURN)",
            "outerProduct($w, sign($w)) ~~ abs($m)",
        ],
    ),
    (
        Oblong,
        &[
            "#o($w, $w, $w)",
            "#o($f, $w, $w, $f)",
            "#o($m) ~~ ((float3x2)$f)",
            "(QUARTER_TURN * $o) ~~ mul($o, QUARTER_TURN)",
            "transpose(transpose($o) * QUARTER_TURN) ~~ transpose(mul(QUARTER_TURN, transpose($o)))",
            "(1.0 - $o)",
            "(@o = $o)",
        ],
    ),
    (Array, &["int[2]($i, $i) ~~ $a", "$r.pair", "grid[$i & 1]", "($b ? $a : $a) ~~ $a", "(@a = $a) ~~ $a"]),
    (
        Record,
        &[
            "Record($i, $w, $a) ~~ ((Record)0)",
            "($b ? $r : $r) ~~ $r",
            "(@r = $r)",
            "$n.records[$i & 1] ~~ 'n.records[$i & 1]",
        ],
    ),
    (Nest, &["Nest(Record[2]($r, $r), $b) ~~ $n", "($b ? $n : $n) ~~ $n", "(@n = $n)"]),
];

/// The forms of a place, other than a variable.
pub const PLACES: Forms = &[
    (Int, &["table[$i & 3]", "@r.count", "@a[$i & 1]", "@v.z", "@v[$i & 1]"]),
    (Bool, &["@c.x", "@n.flag"]),
    (Float, &["@w.y", "@m[$i & 1][1]", "@o[2][$i & 1]"]),
    (Ints, &["@v.yzx ~~ @v"]),
    (Floats, &["@r.spot", "@m[$i & 1]", "@o[$i & 1].yx ~~ @o[1].yx"]),
    (Array, &["@r.pair", "grid[$i & 1]"]),
    (Record, &["@n.records[$i & 1]"]),
];

/// What follows a variable to make a smaller place of it: the variable's kind, the text, and the part's kind.
pub const PARTS: &[(Kind, &str, Kind)] = &[
    (Ints, ".y", Int),
    (Array, "[1]", Int),
    (Record, ".count", Int),
    (Floats, ".x", Float),
    (Matrix, "[1]", Floats),
    (Record, ".spot", Floats),
    (Record, ".pair", Array),
    (Nest, ".records[1]", Record),
];

/// The labels of a `switch` on 0 to 3.
pub const LABELS: &[&[&str]] = &[
    &["case 0:", "default:", "case 2:"],
    &["case 1: case 3:", "case 0:"],
    &["case 2:", "case 1:", "case 0: default:"],
    &["default:", "case 3:"],
];

/// The lines that come before the globals of each kind.
pub const HEAD: &[&str] = &[
    "#version 450 ~~ typedef int Pair[2];",
    "layout(binding = 0) uniform Given { vec4 given; }; ~~ cbuffer Given { float4 given; };",
    "layout(location = 0) out vec4 colour; ~~ ",
    "const mat2 QUARTER_TURN = mat2(0, 1, -1, 0); ~~ static const float2x2 QUARTER_TURN = { 0, 1, -1, 0 };",
    "const int PRIMES[] = { 2, 3, 5, 7 }; ~~ static const int PRIMES[] = { 2, 3, 5, 7 };",
    "struct Record { int count; #w spot; int pair[2]; };",
    "struct Nest { Record records[2]; bool flag; };",
    "int table[4], grid[2][2]; ~~ static int table[4], grid[2][2];",
];

/// The lines that give every global a value from `seed`.
pub const START: &[&str] = &[
    "int trial(int seed) {",
    "global_v = #v(seed % 7 - 2, seed % 11 - 3, seed % 5);",
    "global_i = seed % 13 - 3;",
    "global_b = seed % 3 > 0;",
    "global_u = uint(seed % 17);",
    "global_f = float(seed % 9 - 2);",
    "global_w = #w(global_v.yz);",
    "global_c = #c(global_i > 2, global_b);",
    "global_m = #m(global_w, -global_f, 2.0);",
    "global_o = #o(global_f, global_w, 1.0, global_w.yx);",
    "for (int k = 0; k < 4; k++) table[k] = grid[k / 2][k % 2] = global_a[k % 2] = global_r.pair[k / 2] = global_i + k;",
    "global_r.count = 5;",
    "global_r.spot = global_w.yx;",
    "global_n.records[0] = global_n.records[1] = global_r;",
    "global_n.flag = global_c.x;",
];

/// The entry point. Its trials follow one another, and are alike for all pixels: Mesa 22's llvmpipe miscomputes some
/// loops that neighbouring pixels leave at different times.
pub const TAIL: &[&str] = &[
    "void main() { ~~ float4 main() : SV_Target {",
    "int sum = int(abs(given.x) * 50.0);",
    "for (int k = 0; k < (given.y < 1000.0 ? 16 : 1); k++) sum = trial(sum + k);",
    "colour = vec4(sum % 64, sum / 64, 0, 1); ~~ return float4(sum % 64, sum / 64, 0, 1);",
    "}",
];
