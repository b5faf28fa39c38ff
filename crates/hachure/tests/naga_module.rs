//! The module that wgpu takes.

use hachure::{Error, Options, ReadOptions, Shader, Source, Target};

#[test]
fn only_wgsl_has_a_module_and_it_keeps_the_interface() {
    let text = "#version 450
        layout(local_size_x = 8) in;
        layout(set = 1, binding = 2) buffer Counts { uint counts[]; };
        void main() { counts[gl_GlobalInvocationID.x] += 1u; }";
    let shader = Shader::parse(&Source::new("count.comp", text), &ReadOptions::default()).unwrap();
    let module_for = |target| shader.translate(target, &Options::default()).unwrap().naga_module();

    let module = module_for(Target::Wgsl).unwrap();
    let entry_points: Vec<_> = module.entry_points.iter().map(|it| (&it.name[..], it.workgroup_size)).collect();
    assert_eq!(entry_points, [("main", [8, 1, 1])]);
    let bindings = module.global_variables.iter().filter_map(|(_, it)| it.binding);
    assert_eq!(bindings.map(|it| (it.group, it.binding)).collect::<Vec<_>>(), [(1, 2)]);
    assert!(matches!(module_for(Target::Msl), Err(Error::Usage(_))));
}
