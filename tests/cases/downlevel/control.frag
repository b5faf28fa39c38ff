#version 330
// run: translate --to essl100
layout(location = 0) out vec4 colour;

void main() {
    int n = int(gl_FragCoord.x), failed = 0;
    int sum = 0;
    for (int i = 0; i < n; i++) {
        switch (i) {
        case 0:
            int step = 1;
            sum += step;
        default:
            step = 2;
            if (i == 4) break;
            sum += step;
            break;
        case 2:
            continue;
        }
        sum += 10;
    }
    if (n == 6 && sum != 59) failed = 1;

    int rounds = 0;
    do {
        rounds++;
        if (rounds < 3) continue;
        sum = 0;
    } while (rounds < n);
    if (rounds != max(n, 1)) failed = 2;

    while (rounds > 0) rounds -= 2;
    switch (rounds) {
    case 0:
    case -1:
        break;
    default:
        failed = 3;
    }
    colour = failed == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, failed, 1.0);
}
