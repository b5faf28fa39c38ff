// run: preprocess -Ilib
// run: preprocess -Ilib --include-scope confined
// run: preprocess --include-scope confined
// run: preprocess --include-scope off
#include "lib/once.hlsl"
#include "Lib\Once.hlsl"
#define HEADER <guarded.hlsl>
#include HEADER
#include <guarded.hlsl>
end_of(__FILE__)
