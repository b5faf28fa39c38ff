//! Picks a variant of a program that the build script translated, and fills its uniform block.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::lit::{self, Fog, Lights, Variant, spirv::bindings::lights_4_fog_1::Scene};

fn main() {
    let variant = Variant { lights: Lights::V4, fog: Fog::V1 };
    println!("{}", lit::essl300::code(variant).frag);
    println!("SPIR-V begins with {:#010x}", lit::spirv::code(variant).vert[0]);

    let mut scene = Scene::ZERO;
    scene.lights[3].colour = [1.0, 0.9, 0.8];
    println!("the scene takes {} bytes", size_of_val(&scene));
}
