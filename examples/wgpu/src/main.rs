//! Draws an ESSL 100 program and an HLSL program with wgpu, off screen, into `waves.png` and `rings.png`.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::{error::Error, fs::File};

use shaders::{rings::wgsl as rings, waves::wgsl as waves};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

const SIZE: u32 = 256;

/// One program, with its only uniform block.
struct Picture<'a> {
    file: &'a str,
    vertex: &'a str,
    fragment: &'a str,
    binding: u32,
    uniforms: &'a [u8],
}

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let globals = waves::bindings::Globals {
        crests: 3.0,
        sea: [0.0, 0.4, 0.8],
        sky: [1.0, 0.85, 0.6],
        ..waves::bindings::Globals::ZERO
    };
    let (code, binding) = (waves::code(), waves::bindings::GLOBALS_BINDING);
    draw(
        &device,
        &queue,
        Picture {
            file: "waves.png",
            vertex: code.vert,
            fragment: code.frag,
            binding,
            uniforms: bytemuck::bytes_of(&globals),
        },
    )?;

    let mut target = rings::bindings::Target { centre: [0.3, 0.3], count: 6.0, ..rings::bindings::Target::ZERO };
    (target.colours[0].value, target.colours[1].value) = ([0.8, 0.1, 0.1], [1.0, 1.0, 1.0]);
    let (code, binding) = (rings::code(), rings::bindings::TARGET_BINDING);
    draw(
        &device,
        &queue,
        Picture {
            file: "rings.png",
            vertex: code.vert,
            fragment: code.frag,
            binding,
            uniforms: bytemuck::bytes_of(&target),
        },
    )
}

fn pipeline(device: &wgpu::Device, picture: &Picture<'_>) -> wgpu::RenderPipeline {
    let module = |code: &str| {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(code.into()),
        })
    };
    let corners = wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module(picture.vertex),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(corners)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module(picture.fragment),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn draw(device: &wgpu::Device, queue: &wgpu::Queue, picture: Picture<'_>) -> Result<(), Box<dyn Error>> {
    use wgpu::BufferUsages as Usage;
    let buffer =
        |contents: &[u8], usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let triangle = buffer(bytemuck::cast_slice(&[-1.0f32, -1.0, 3.0, -1.0, -1.0, 3.0]), Usage::VERTEX);
    let uniforms = buffer(picture.uniforms, Usage::UNIFORM);
    let pixels = buffer(&vec![0; (4 * SIZE * SIZE) as usize], Usage::COPY_DST | Usage::MAP_READ);
    let canvas = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let pipeline = pipeline(device, &picture);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: picture.binding, resource: uniforms.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let view = canvas.create_view(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_vertex_buffer(0, triangle.slice(..));
    pass.draw(0..3, 0..1);
    drop(pass);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        canvas.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        canvas.size(),
    );
    queue.submit([encoder.finish()]);
    pixels.map_async(wgpu::MapMode::Read, .., |result| result.expect("the pixels can be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png = png::Encoder::new(File::create(picture.file)?, SIZE, SIZE);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&pixels.get_mapped_range(..)?)?;
    println!("wrote {}", picture.file);
    Ok(())
}
