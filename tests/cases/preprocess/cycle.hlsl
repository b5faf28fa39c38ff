// run: preprocess
#include "lib/ring.hlsl"
