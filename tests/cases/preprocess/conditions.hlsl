// run: preprocess
#define HAS(name) defined(name)
#define FOUR 4
#define HAS_FOUR defined FOUR
#if FOUR * 2 + 1 == 9 && HAS_FOUR && !defined(FIVE) && UNKNOWN == 0
arithmetic
#endif
#if (0 && 1 / 0) || (1 ? 0x10 == 020 : 1 % 0)
short_circuit
#endif
#if -1 > 0u && -1 < 0 && true && 'A' == 65
unsigned_comparison
#endif
#if 0
    it's not /* lexed
#endif
    */ "/*"
    #bogus
    #if 1 / 0
    #else
    #endif
#elif FOUR
second_branch
#elif 1 / 0
#else
#endif
