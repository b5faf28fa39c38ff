//! What stands in for each function and operator, by the types of its arguments.

use hachure_ir::{BinaryOp, BuiltIn, Op, Scalar, Scalars, ShaderModel, Target};

use super::{
    How, Key, Row, Site, aggregates, gather,
    inline::{self, function, hlsl_unsigned, operator},
    matrices,
    source::{Body::*, Source},
    subgroups::{self, Bound::*, Combine, Lanes::*, combine},
};

fn always(_: &Site) -> bool {
    true
}

fn scalar(site: &Site) -> bool {
    site.first.is_scalar()
}

fn integer(site: &Site) -> bool {
    site.first.is_of(Scalars::INTEGERS)
}

fn unsigned(site: &Site) -> bool {
    site.first.is_of(Scalars::UNSIGNED)
}

fn signed(site: &Site) -> bool {
    site.first.is_of(Scalars::SIGNED)
}

fn double(site: &Site) -> bool {
    site.first.scalar() == Some(Scalar::F64)
}

fn half(site: &Site) -> bool {
    site.first.scalar() == Some(Scalar::F16)
}

fn hlsl(site: &Site) -> bool {
    site.target.is_hlsl()
}

fn hlsl_single(site: &Site) -> bool {
    hlsl(site) && !double(site)
}

fn model5(site: &Site) -> bool {
    matches!(site.target, Target::Hlsl(model) if model >= ShaderModel::V5_0)
}

fn waves(site: &Site) -> bool {
    matches!(site.target, Target::Hlsl(model) if model >= ShaderModel::V6_0)
}

/// Whether the target's integers have bits.
fn bits(site: &Site) -> bool {
    match site.target {
        Target::Glsl(version) => version.at_least(130, 300),
        target => target != Target::Hlsl(ShaderModel::Level9_3),
    }
}

/// Whether the target's integers have no bits, but are whole numbers to its loops.
fn arithmetic(site: &Site) -> bool {
    site.target.is_glsl_before(130, 300)
}

/// Each row is a key, a guard, and either a builder or a helper's name, parameters and body.
macro_rules! rows {
    ($($kind:ident $(($name:ident))? if $applies:expr => $how:tt;)*) => {
        &[$(Row { key: rows!(@key $kind $($name)?), applies: $applies, how: rows!(@how $how) }),*]
    };
    (@key Operator $name:ident) => { Key::Operator(BinaryOp::$name) };
    (@key Read $name:ident) => { Key::Read(BuiltIn::$name) };
    (@key Form $name:ident) => { Key::$name };
    (@key $name:ident) => { Key::Call(Op::$name) };
    (@how [$name:literal $parameters:literal $body:expr]) => {
        How::Helper(Source { name: $name, parameters: $parameters, body: $body })
    };
    (@how ($build:expr)) => { How::Inline($build) };
    (@how ($build:path, $($extra:expr),+)) => { How::Inline(|builder, site| $build(builder, site, $($extra),+)) };
}

pub(super) static ROWS: &[Row] = rows! {
    Operator(Equal) if always => (aggregates::compare);
    Operator(NotEqual) if always => (aggregates::compare);
    Operator(Xor) if always => (operator, BinaryOp::NotEqual);
    Operator(Remainder) if |site| site.result.is_matrix() => (inline::each_column, BinaryOp::Remainder);
    Operator(Remainder) if |site| unsigned(site) && bits(site) => (operator, BinaryOp::Modulo);
    Operator(Remainder) if integer => (inline::integer_remainder);
    Operator(Remainder) if always => ["fmod" "x y" Text("return x - y * trunc(x / y);")];
    Operator(Modulo) if always => (inline::integer_remainder);
    Operator(ShiftLeft) if always => (inline::bit_operator);
    Operator(ShiftRight) if always => (inline::bit_operator);
    Operator(BitAnd) if always => (inline::bit_operator);
    Operator(BitOr) if always => (inline::bit_operator);
    Operator(BitXor) if always => (inline::bit_operator);
    Form(Complement) if always => (inline::complement);
    Form(Diagonal) if always => (inline::diagonal);
    Form(Gather) if bits => (gather::gather);
    Form(Resize) if always => ["resize_" "m" Made(matrices::resize)];

    Radians if always => ["radians" "angle" Text("return angle * 0.017453292519943295#;")];
    Degrees if always => ["degrees" "angle" Text("return angle * 57.29577951308232#;")];
    Tan if always => ["tan" "x" Text("return sin(x) / cos(x);")];
    Atan2 if always => ["atan2" "y x" Each(
        "@x == 0.0# ? sign(@y) * 1.5707963267948966#
            : atan(@y / @x) + (@x > 0.0# ? 0.0# : @y < 0.0# ? -3.141592653589793# : 3.141592653589793#)"
    )];
    Sinh if always => ["sinh" "x" Text("return 0.5# * (exp(x) - exp(-x));")];
    Cosh if always => ["cosh" "x" Text("return 0.5# * (exp(x) + exp(-x));")];
    Tanh if always => ["tanh" "x" Text("$T e = exp(-2.0# * abs(x)); return sign(x) * (1.0# - e) / (1.0# + e);")];
    Asinh if always => ["asinh" "x" Text("return sign(x) * log(abs(x) + sqrt(x * x + 1.0#));")];
    Acosh if always => ["acosh" "x" Text("return log(x + sqrt(x * x - 1.0#));")];
    Atanh if always => ["atanh" "x" Text("return 0.5# * log((1.0# + x) / (1.0# - x));")];
    Pow if always => ["pow" "x y" Text("return exp2(y * log2(x));")];
    Log10 if always => ["log10" "x" Text("return log2(x) * 0.3010299956639812#;")];
    Sqrt if |site| double(site) && scalar(site) => ["sqrt" "x" Text(
        "if (x <= 0.0# || isinf(x)) return x < 0.0# ? double(sqrt(float(x) - 1.0)) : x;
        int exponent;
        double fraction = frexp(x, exponent);
        fraction *= double(1 + (exponent & 1));
        double root = double(sqrt(float(fraction)));
        root = 0.5# * (root + fraction / root);
        root = 0.5# * (root + fraction / root);
        return ldexp(root, exponent >> 1);"
    )];
    Sqrt if double => ["sqrt" "x" Each("sqrt(@x)")];
    InverseSqrt if always => ["inversesqrt" "x" Text("return 1.0# / sqrt(x);")];
    Reciprocal if always => (inline::reciprocal);

    Abs if always => ["abs" "x" Each("@x < $1(0) ? -@x : @x")];
    Sign if hlsl_single => (inline::hlsl_sign);
    Sign if always => ["sign" "x" Each("$1(@x > $1(0)) - $1(@x < $1(0))")];
    Min if always => ["min" "x y" Each("@y < @x ? @y : @x")];
    Max if always => ["max" "x y" Each("@x < @y ? @y : @x")];
    Clamp if always => ["clamp" "x low high" Text("return min(max(x, low), high);")];
    Saturate if always => (inline::saturate);
    Trunc if |site| double(site) && scalar(site) => ["trunc" "x" Text(
        "uvec2 words = unpackDouble2x32(x);
        int spare = 1075 - int(words.y >> 20u & 0x7FFu);
        if (spare > 52) return 0.0#;
        if (spare >= 32) words = uvec2(0u, words.y >> (spare - 32) << (spare - 32));
        else if (spare > 0) words.x = words.x >> spare << spare;
        return packDouble2x32(words);"
    )];
    Trunc if double => ["trunc" "x" Each("trunc(@x)")];
    Trunc if always => ["trunc" "x" Text("return sign(x) * floor(abs(x));")];
    Floor if double => ["floor" "x" Text("$T whole = trunc(x); return whole - (1.0# - step(whole, x));")];
    Ceil if always => ["ceil" "x" Text("return -floor(-x);")];
    Fract if always => ["fract" "x" Text("return x - floor(x);")];
    Round if double => (function, Op::RoundEven);
    Round if always => (inline::round);
    RoundEven if always => ["roundEven" "x" Text(
        "$T below = floor(x), excess = x - below;
        $T tie = step(0.5#, excess) * step(excess, $T(0.5#));
        return below + step(0.5#, excess) - tie * (1.0# - mod(below, 2.0#));"
    )];
    Mod if always => ["mod" "x y" Text("return x - y * floor(x / y);")];
    Modf if always => ["modf" "x whole" Text("whole = trunc(x); return x - whole;")];
    Mix if always => ["mix" "x y a" Text("return x * (1.0# - a) + y * a;")];
    Pick if scalar => (inline::scalar_pick);
    Pick if always => ["pick" "x y which" Each("@which ? @y : @x")];
    Step if always => ["step" "edge x" Each("@x < @edge ? 0.0# : 1.0#")];
    SmoothStep if always => ["smoothstep" "low high x" Text(
        "$R t = clamp((x - low) / (high - low), 0.0#, 1.0#); return t * t * (3.0# - 2.0# * t);"
    )];
    IsNan if always => ["isnan" "x" Each("!(@x < 0.0# || @x > 0.0# || @x == 0.0#)")];
    IsInf if always => ["isinf" "x" Each("@x != 0.0# && @x * 0.5# == @x")];
    Fma if always => (inline::multiply_add);
    Frexp if |site| double(site) && scalar(site) => ["frexp" "x exponent" Text(
        "uvec2 words = unpackDouble2x32(x);
        exponent = x == 0.0# ? 0 : int(words.y >> 20u & 0x7FFu) - 1022;
        return x == 0.0# ? x : packDouble2x32(uvec2(words.x, words.y & 0x800FFFFFu | 0x3FE00000u));"
    )];
    Frexp if double => ["frexp" "x exponent" Each("frexp(@x, @exponent)")];
    Frexp if half => ["frexp" "x exponent" Text("return $T(frexp($F(x), exponent));")];
    Frexp if bits => ["frexp" "x exponent" Text(
        "$U word = floatBitsToUint(x);
        $U nonzero = min(word & 0x7F800000u, 1u);
        exponent = ($I(word >> 23u & 0xFFu) - 126) * $I(nonzero);
        return uintBitsToFloat(word & 0x80000000u | (word & 0x7FFFFFu | 0x3F000000u) * nonzero);"
    )];
    Frexp if always => ["frexp" "x exponent" Text(
        "$T nonzero = abs(sign(x)), size = abs(x) + (1.0 - nonzero);
        $T power = floor(log2(size));
        power += step(2.0, size * exp2(-power)) + step(1.0, size * exp2(-power));
        exponent = $I(power * nonzero);
        return x * exp2(-power);"
    )];
    // The power of two is applied in halves, since it may overflow by itself where the result doesn't.
    Ldexp if |site| double(site) && scalar(site) => ["ldexp" "x exponent" Text(
        "ivec2 halves = clamp(ivec2(exponent / 2, exponent - exponent / 2), -1022, 1023) + 1023;
        return x * packDouble2x32(uvec2(0, halves.x << 20)) * packDouble2x32(uvec2(0, halves.y << 20));"
    )];
    Ldexp if double => ["ldexp" "x exponent" Each("ldexp(@x, @exponent)")];
    Ldexp if always => ["ldexp" "x exponent" Text(
        "$I part = exponent / 2; return $T($F(x) * exp2($F(part)) * exp2($F(exponent - part)));"
    )];

    PackUnorm2x16 if bits => ["packUnorm2x16" "v" Text(
        "uvec2 parts = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0)); return parts.x | parts.y << 16u;"
    )];
    UnpackUnorm2x16 if bits => ["unpackUnorm2x16" "word" Text("return vec2(word & 0xFFFFu, word >> 16u) / 65535.0;")];
    PackSnorm2x16 if bits => ["packSnorm2x16" "v" Text(
        "ivec2 parts = ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)); return uint(parts.x & 0xFFFF | parts.y << 16);"
    )];
    UnpackSnorm2x16 if bits => ["unpackSnorm2x16" "word" Text(
        "return max(vec2(ivec2(word << 16u, word) >> 16) / 32767.0, -1.0);"
    )];
    PackUnorm4x8 if bits => ["packUnorm4x8" "v" Text(
        "uvec4 parts = uvec4(round(clamp(v, 0.0, 1.0) * 255.0));
        return parts.x | parts.y << 8u | parts.z << 16u | parts.w << 24u;"
    )];
    UnpackUnorm4x8 if bits => ["unpackUnorm4x8" "word" Text(
        "return vec4(uvec4(word, word >> 8u, word >> 16u, word >> 24u) & 0xFFu) / 255.0;"
    )];
    PackSnorm4x8 if bits => ["packSnorm4x8" "v" Text(
        "ivec4 parts = ivec4(round(clamp(v, -1.0, 1.0) * 127.0)) & 0xFF;
        return uint(parts.x | parts.y << 8 | parts.z << 16 | parts.w << 24);"
    )];
    UnpackSnorm4x8 if bits => ["unpackSnorm4x8" "word" Text(
        "return max(vec4(ivec4(word << 24u, word << 16u, word << 8u, word) >> 24) / 127.0, -1.0);"
    )];
    PackHalf2x16 if model5 => (inline::hlsl_pack_half);
    PackHalf2x16 if bits => ["packHalf2x16" "v" Text(
        "uvec2 word = floatBitsToUint(v), size = word & 0x7FFFFFFFu;
        uvec2 parts = min((size + 0xFFFu + (size >> 13u & 1u) - 0x38000000u) >> 13u, 0x7C00u);
        parts = mix(parts, uvec2(roundEven(abs(v) * 16777216.0)), lessThan(size, uvec2(0x38800000u)));
        parts = mix(parts, uvec2(0x7E00u), greaterThan(size, uvec2(0x7F800000u))) | word >> 16u & 0x8000u;
        return parts.x | parts.y << 16u;"
    )];
    UnpackHalf2x16 if model5 => (inline::hlsl_unpack_half);
    UnpackHalf2x16 if bits => ["unpackHalf2x16" "word" Text(
        "uvec2 parts = uvec2(word, word >> 16u), size = parts & 0x7FFFu;
        uvec2 wide = (size << 13u) + 0x38000000u * (1u + uvec2(greaterThanEqual(size, uvec2(0x7C00u))));
        wide = mix(wide, floatBitsToUint(vec2(size) / 16777216.0), lessThan(size, uvec2(0x400u)));
        return uintBitsToFloat(wide | (parts & 0x8000u) << 16u);"
    )];
    AddCarry if bits => ["uaddCarry" "x y carry" Text(
        "$T sum = x + y; carry = (x & y | (x | y) & ~sum) >> 31u; return sum;"
    )];
    SubtractBorrow if bits => ["usubBorrow" "x y borrow" Text(
        "$T difference = x - y; borrow = (~x & y | (~x | y) & difference) >> 31u; return difference;"
    )];
    UnsignedMultiplyExtended if bits => ["umulExtended" "x y high low" Text(
        "$T first = (x >> 16u) * (y & 0xFFFFu) + ((x & 0xFFFFu) * (y & 0xFFFFu) >> 16u);
        $T second = (x & 0xFFFFu) * (y >> 16u) + (first & 0xFFFFu);
        high = (x >> 16u) * (y >> 16u) + (first >> 16u) + (second >> 16u);
        low = x * y;"
    )];
    SignedMultiplyExtended if bits => ["imulExtended" "x y high low" Text(
        "$U upper, lower;
        umulExtended($U(x), $U(y), upper, lower);
        high = $T(upper) - (x >> 31 & y) - (y >> 31 & x);
        low = $T(lower);"
    )];
    BitfieldExtract if bits => ["bitfieldExtract" "value offset bits" Text(
        "return bits == 0 ? $T(0) : value << (32 - offset - bits) >> (32 - bits);"
    )];
    BitfieldInsert if bits => ["bitfieldInsert" "base insert offset bits" Text(
        "$1 mask = $1(bits == 0 ? 0u : 0xFFFFFFFFu >> (32 - bits) << offset);
        return base & ~mask | insert << offset & mask;"
    )];
    BitfieldReverse if model5 => (hlsl_unsigned, "reversebits");
    BitfieldReverse if bits => ["bitfieldReverse" "value" Text(
        "$U x = $U(value);
        x = x >> 1u & 0x55555555u | (x & 0x55555555u) << 1u;
        x = x >> 2u & 0x33333333u | (x & 0x33333333u) << 2u;
        x = x >> 4u & 0x0F0F0F0Fu | (x & 0x0F0F0F0Fu) << 4u;
        x = x >> 8u & 0x00FF00FFu | (x & 0x00FF00FFu) << 8u;
        return $T(x >> 16u | x << 16u);"
    )];
    BitCount if model5 => (hlsl_unsigned, "countbits");
    BitCount if bits => ["bitCount" "value" Text(
        "$U x = $U(value);
        x -= x >> 1u & 0x55555555u;
        x = (x & 0x33333333u) + (x >> 2u & 0x33333333u);
        return $I((x + (x >> 4u) & 0x0F0F0F0Fu) * 0x01010101u >> 24u);"
    )];
    FindLsb if model5 => (hlsl_unsigned, "firstbitlow");
    FindLsb if bits => ["findLSB" "value" Text("return findMSB($U(value & (~value + $1(1))));")];
    // DXC's SPIR-V gets `firstbithigh` of a negative number wrong.
    FindMsb if |site| signed(site) && bits(site) => ["findMSB" "value" Text("return findMSB($U(value ^ value >> 31));")];
    FindMsb if model5 => (hlsl_unsigned, "firstbithigh");
    FindMsb if bits => ["findMSB" "x" Text(
        "x |= x >> 1u; x |= x >> 2u; x |= x >> 4u; x |= x >> 8u; x |= x >> 16u; return bitCount(x) - 1;"
    )];

    BitfieldExtract if arithmetic => ["bitfieldExtract" "value offset bits" Text(
        "int top = 1 << (bits - 1);
        value >>= offset;
        return bits == 0 ? $T(0) : (value & (top - 1)) - (value & top);"
    )];
    BitfieldInsert if arithmetic => ["bitfieldInsert" "base insert offset bits" Text(
        "int mask = bits == 0 ? 0 : ((2 << (bits - 1)) - 1) << offset;
        return base - (base & mask) + (insert << offset & mask);"
    )];
    BitCount if |site| arithmetic(site) && scalar(site) => ["bitCount" "value" Text(
        "int rest = value < 0 ? ~value : value, count = 0;
        for (int i = 0; i < 31; i++) { count += rest - rest / 2 * 2; rest /= 2; }
        return value < 0 ? 32 - count : count;"
    )];
    BitCount if arithmetic => ["bitCount" "value" Each("bitCount(@value)")];
    FindLsb if |site| arithmetic(site) && scalar(site) => ["findLSB" "value" Text(
        "for (int i = 0; i < 32; i++) { if (value / 2 * 2 != value) return i; value /= 2; } return -1;"
    )];
    FindLsb if arithmetic => ["findLSB" "value" Each("findLSB(@value)")];
    FindMsb if |site| arithmetic(site) && scalar(site) => ["findMSB" "value" Text(
        "if (value < 0) value = ~value;
        for (int i = -1; i < 30; i++) { if (value == 0) return i; value /= 2; }
        return 30;"
    )];
    FindMsb if arithmetic => ["findMSB" "value" Each("findMSB(@value)")];

    Length if scalar => (function, Op::Abs);
    Length if always => ["length" "v" Text("return sqrt(dot(v, v));")];
    Distance if always => (inline::distance);
    Dot if scalar => (operator, BinaryOp::Multiply);
    Dot if always => ["dot" "a b" Made(|site| {
        let terms = ["a.x * b.x", "a.y * b.y", "a.z * b.z", "a.w * b.w"];
        format!("return {};", terms[..site.first.rows().into()].join(" + "))
    })];
    Cross if always => ["cross" "a b" Text("return a.yzx * b.zxy - a.zxy * b.yzx;")];
    Normalize if scalar => (function, Op::Sign);
    Normalize if always => ["normalize" "v" Text("return v / length(v);")];
    FaceForward if always => ["faceforward" "n i reference" Text("return dot(reference, i) < 0.0# ? n : -n;")];
    Reflect if always => ["reflect" "i n" Text("return i - 2.0# * dot(n, i) * n;")];
    Refract if always => ["refract" "i n eta" Text(
        "$1 cosine = dot(n, i), k = 1.0# - eta * eta * (1.0# - cosine * cosine);
        return k < 0.0# ? $T(0.0#) : eta * i - (eta * cosine + sqrt(k)) * n;"
    )];
    OuterProduct if always => ["outerProduct" "c r" Made(matrices::outer_product)];
    Transpose if always => ["transpose" "m" Made(matrices::transpose)];
    Determinant if always => ["determinant" "m" Made(matrices::determinant)];
    Inverse if always => ["inverse" "m" Made(matrices::inverse)];
    BothTrue if always => ["both" "a b" Each("@a && @b")];
    EitherTrue if always => ["either" "a b" Each("@a || @b")];

    // A coarse derivative may be computed in any way that a plain one may.
    DdxCoarse if always => (function, Op::Ddx);
    DdyCoarse if always => (function, Op::Ddy);
    Fwidth if |site| site.target.dialect().is_none_or(|it| it.version.at_least(110, 300)) => [
        "fwidth" "p" Text("return abs(dFdx(p)) + abs(dFdy(p));")
    ];
    FwidthCoarse if always => (function, Op::Fwidth);
    FwidthFine if hlsl => ["fwidthFine" "p" Text("return abs(dFdxFine(p)) + abs(dFdyFine(p));")];

    Read(SubgroupSize) if waves => (|builder, _| Ok(subgroups::lane_count(builder.editor)));
    Read(SubgroupInvocationId) if waves => (|builder, _| Ok(subgroups::lane(builder.editor)));
    Read(SubgroupEqMask) if waves => (subgroups::mask, This, Next);
    Read(SubgroupGeMask) if waves => (subgroups::mask, This, Count);
    Read(SubgroupGtMask) if waves => (subgroups::mask, Next, Count);
    Read(SubgroupLeMask) if waves => (subgroups::mask, First, Next);
    Read(SubgroupLtMask) if waves => (subgroups::mask, First, This);
    Read(SubgroupEqMask64) if waves => (subgroups::mask, This, Next);
    Read(SubgroupGeMask64) if waves => (subgroups::mask, This, Count);
    Read(SubgroupGtMask64) if waves => (subgroups::mask, Next, Count);
    Read(SubgroupLeMask64) if waves => (subgroups::mask, First, Next);
    Read(SubgroupLtMask64) if waves => (subgroups::mask, First, This);
    Ballot64 if waves => ["ballot" "value" Text("return packUint2x32(subgroupBallot(value).xy);")];
    SubgroupAllEqual if waves => (subgroups::all_equal);
    SubgroupInverseBallot if waves => (subgroups::inverse_ballot);
    SubgroupBallotBitExtract if waves => ["hasLane" "ballot lane" Text(
        "return (ballot[lane / 32u] >> lane % 32u & 1u) != 0u;"
    )];
    SubgroupBallotBitCount if waves => (subgroups::count_bits, Count);
    SubgroupBallotInclusiveBitCount if waves => (subgroups::count_bits, Next);
    SubgroupBallotExclusiveBitCount if waves => (subgroups::count_bits, This);
    SubgroupBallotFindLsb if waves => ["firstLane" "ballot" Text(
        "uvec4 found = uvec4(findLSB(ballot)) | uvec4(0u, 32u, 64u, 96u);
        return min(min(found.x, found.y), min(found.z, found.w));"
    )];
    SubgroupBallotFindMsb if waves => (subgroups::with_lanes, &Source {
        name: "lastLane",
        parameters: "ballot lane lanes",
        body: Text("for (lane = lanes - 1u; lane > 0u; lane--) if (subgroupBallotBitExtract(ballot, lane)) break; return lane;"),
    });
    SubgroupShuffleXor if waves => (subgroups::shuffle_by, BinaryOp::BitXor);
    SubgroupShuffleUp if waves => (subgroups::shuffle_by, BinaryOp::Subtract);
    SubgroupShuffleDown if waves => (subgroups::shuffle_by, BinaryOp::Add);
    SubgroupRotate if waves => (subgroups::with_lanes, &Source {
        name: "rotateLanes",
        parameters: "value delta lane lanes",
        body: Text("return subgroupShuffle(value, (lane + delta) % lanes);"),
    });
    SubgroupClusteredRotate if waves => (subgroups::with_lanes, &Source {
        name: "rotateCluster",
        parameters: "value delta size lane lanes",
        body: Text("return subgroupShuffle(value, lane / size * size + (lane + delta) % size);"),
    });
    SubgroupAnd if waves => (hlsl_unsigned, "WaveActiveBitAnd");
    SubgroupOr if waves => (hlsl_unsigned, "WaveActiveBitOr");
    SubgroupXor if waves => (hlsl_unsigned, "WaveActiveBitXor");
    SubgroupInclusiveAdd if waves => (subgroups::include_own, Op::SubgroupExclusiveAdd, BinaryOp::Add);
    SubgroupInclusiveMul if waves => (subgroups::include_own, Op::SubgroupExclusiveMul, BinaryOp::Multiply);
    SubgroupInclusiveMin if waves => (combine, Combine::Min, Inclusive);
    SubgroupInclusiveMax if waves => (combine, Combine::Max, Inclusive);
    SubgroupInclusiveAnd if waves => (combine, Combine::And, Inclusive);
    SubgroupInclusiveOr if waves => (combine, Combine::Or, Inclusive);
    SubgroupInclusiveXor if waves => (combine, Combine::Xor, Inclusive);
    SubgroupExclusiveMin if waves => (combine, Combine::Min, Exclusive);
    SubgroupExclusiveMax if waves => (combine, Combine::Max, Exclusive);
    SubgroupExclusiveAnd if waves => (combine, Combine::And, Exclusive);
    SubgroupExclusiveOr if waves => (combine, Combine::Or, Exclusive);
    SubgroupExclusiveXor if waves => (combine, Combine::Xor, Exclusive);
    SubgroupClusteredAdd if waves => (combine, Combine::Add, Cluster);
    SubgroupClusteredMul if waves => (combine, Combine::Multiply, Cluster);
    SubgroupClusteredMin if waves => (combine, Combine::Min, Cluster);
    SubgroupClusteredMax if waves => (combine, Combine::Max, Cluster);
    SubgroupClusteredAnd if waves => (combine, Combine::And, Cluster);
    SubgroupClusteredOr if waves => (combine, Combine::Or, Cluster);
    SubgroupClusteredXor if waves => (combine, Combine::Xor, Cluster);
};
