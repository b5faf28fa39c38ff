#version 450
// run: preprocess
// run: preprocess --message-format json
#define PAIR(a, b) a + b
#define ONE(a) PAIR(a)
#line 100
float x = ONE(__LINE__);
