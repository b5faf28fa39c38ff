// run: translate --to glsl330
#version 330
uniform int limit;
out float total;

void main() {
    total = 0.0;
    for (int i = 0, j = limit; i < j; i++, j -= 2) total += 1.0;
    int n = limit;
    while (n-- > 0) total += 2.0;
    do {
        if (total > 9.0) continue;
        total += 3.0;
    } while (++n < limit);
    for (n = 0; n < limit; total > 4.0 ? n++ : (n += 2)) {
        if (n == 3) continue;
        total += 4.0;
    }
}
