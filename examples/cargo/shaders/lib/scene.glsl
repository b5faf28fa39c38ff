struct Light {
    vec3 direction;
    vec3 colour;
};

// What stays the same for a whole frame.
layout(std140, set = 0, binding = 0) uniform Scene {
    mat4 view_projection;
    Light lights[LIGHTS];
};
