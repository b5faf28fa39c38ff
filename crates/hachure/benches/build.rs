//! Times a build of 1,000 variants of a 300-line program for three targets: `cargo bench -p hachure --bench build`.
//!
//! The outputs go to the temporary folder, whose file system weighs on the figures.

use std::{fmt::Write, fs, num::NonZeroUsize, thread, time::Instant};

use hachure::build::{Build, Program};

const VERTEX: &str = "#version 450
layout(std140, binding = 0) uniform Camera { mat4 view_projection; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 place;

void main() {
    place = position * float(SIZE + 1);
    gl_Position = view_projection * vec4(place, 1.0);
}
";

fn fragment() -> String {
    let mut text = String::from(
        "#version 450
layout(std140, binding = 1) uniform Lights { vec4 lights[LIGHTS + 1]; };
layout(binding = 2) uniform sampler2D grain;
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 pixel;

vec3 layer0(vec3 colour) { return colour; }
",
    );
    for layer in 1..=28 {
        _ = write!(
            text,
            "
// Lights one layer of the surface.
vec3 layer{layer}(vec3 colour) {{
    vec3 sum = layer{}(colour);
    for (int i = 0; i <= LIGHTS; i++) {{
        float facing = max(dot(normalize(place), lights[i].xyz), 0.0);
        sum += colour * pow(facing, float(GLOSS + {layer}));
    }}
    return mix(sum, texture(grain, place.xy).rgb, 0.25);
}}
",
            layer - 1
        );
    }
    text + "\nvoid main() {\n    pixel = vec4(layer28(vec3(0.5)), 1.0);\n}\n"
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (vertex, fragment_path) = (folder.path().join("layers.vert"), folder.path().join("layers.frag"));
    fs::write(&vertex, VERTEX)?;
    fs::write(&fragment_path, fragment())?;
    let program = Program::new("layers").stage(vertex).stage(fragment_path);
    let mut build = Build::new();
    build.program(["SIZE", "LIGHTS", "GLOSS"].iter().fold(program, |program, name| program.variant(name, 0..10)));
    for target in ["essl300", "vulkan", "hlsl50"] {
        build.target(target.parse()?);
    }

    let cores = thread::available_parallelism()?.get();
    for jobs in (0..).map(|power| 1 << power).take_while(|&jobs| jobs <= cores).filter_map(NonZeroUsize::new) {
        build.jobs(jobs).out(folder.path().join(format!("out{jobs}")));
        for state in ["cold", "unchanged"] {
            let started = Instant::now();
            let report = build.run()?;
            println!("{jobs:>2} threads, {state:<9} {:>6} ms   {report}", started.elapsed().as_millis());
        }
    }
    Ok(())
}
