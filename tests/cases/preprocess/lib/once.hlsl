#pragma once
#include "guarded.hlsl"
once
