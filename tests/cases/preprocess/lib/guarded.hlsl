#ifndef GUARDED
#define GUARDED
#include "once.hlsl"
guarded(__FILE__, __LINE__)
#endif
