// run: translate --stage frag --to glsl450

template <typename T, int N = 2>
struct Stack {
    T items[N];
    T top() { return items[N - 1]; }
    template <typename U> U topAs() { return (U)top(); }
};

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };

template <typename T> T twice(T x) { return x + x; }
template <> bool twice<bool>(bool x) { return x; }

template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }
template <typename T, int N> T first(Stack<T, N> stack) { return stack.items[0]; }
template <typename T> T fetch(Texture2D<T> map, int2 at) { return map[at]; }

Texture2D<float2> map;

float4 main(float3 v : TEXCOORD) : SV_Target {
    _Static_assert(Same<float2, vector<float, 2>>::value && !Same<int, uint>::value, "");
    Stack<float> stack = { v.xy };
    Stack<vector<int, 2>, 1> pairs = { 1, 2 };
    return float4(twice(last(v)) + twice(true), stack.topAs<int>() + first(pairs).y, fetch(map, 0));
}
