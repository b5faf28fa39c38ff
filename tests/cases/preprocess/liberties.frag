#version 100
// run: preprocess --message-format short
// run: preprocess --strict
#define SCALE 1.0
#define SCALE 2.0
#define LONG \
    3.0
#if MISSING
#endif MISSING
#define GLUE(a, b) a ## b
GLUE(vec, 4) colour;
#extension GL_OES_standard_derivatives : enable
#include "lib/once.hlsl"
