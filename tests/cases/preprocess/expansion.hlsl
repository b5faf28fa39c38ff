// run: preprocess -DOUTSIDE=7 -DFLAG
#define TWICE(v) ((v) + (v))
#define NAME_OF(v) #v
#define VALUE_OF(v) NAME_OF(v)
#define GLUE(a, b) a##b
#define GLUE3(a, b, c) a ## b ## c
#define APPLY(f, ...) f(0, ## __VA_ARGS__)
#define LATE TWICE
#define NOTHING
#define NEGATIVE -1
#define ping pong + 1
#define pong ping + 2
#define open_call(v) v * next_call
#define next_call(v) open_call(v)

nested: TWICE(TWICE(OUTSIDE)) FLAG
quoted: NAME_OF( a  "b\n" ) NAME_OF(OUTSIDE) VALUE_OF(OUTSIDE) NAME_OF()
pasted: GLUE(float, 4) GLUE(Texture2, D) GLUE(2, D) GLUE(+, =) GLUE(OUT, SIDE) GLUE(OUTSIDE, _)
empty: GLUE(, x) GLUE(x, ) GLUE(, ) GLUE3(a, , c) GLUE3(, , c) TWICE()
variadic: APPLY(g) APPLY(g, 1, (2, 3))
late: LATE
    (1) TWICE NOTHING (2) TWICE;
apart: -NEGATIVE +NOTHING+
recursive: ping pong open_call(2)(9)
built_in: __LINE__ __FILE__ __COUNTER__ __COUNTER__ __HLSL_VERSION
numbers: 1.xxx 1.0f.xx 1e-3 0xE+1 1.#INF
across: TWICE(
#if FLAG
    yes
#else
    no
#endif
)
jo\
ined: 1\
2 +\
= // a continued \
comment
