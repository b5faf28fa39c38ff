#include <stdio.h>

#include "sprite.h"

int main(void) {
    Sprite sprite = {.tint = {1.0f, 0.5f, 0.25f, 1.0f}};
    printf("a sprite takes %zu bytes\n", sizeof sprite);
    return 0;
}
