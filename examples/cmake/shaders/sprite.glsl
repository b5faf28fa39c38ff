layout(std140, binding = 0) uniform Sprite {
    vec4 rectangle;
    vec4 tint;
};
