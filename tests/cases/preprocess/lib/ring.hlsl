#include "../cycle.hlsl"
