//! A host's mistakes are typed errors.

use inkhull_wgpu::glam::{DMat4, UVec2, Vec3};
use inkhull_wgpu::{Item, MeshError, OutlineMesh, OutlinePass, PassError, PlanError, Style, Target, TargetError, View};
use wgpu::TextureFormat;

use crate::host::{COLOR_FORMAT, DEPTH_FORMAT, HOST, gpu};
use crate::shapes::cube;

#[test]
fn unsuitable_targets_are_refused() {
    let gpu = gpu();
    let refusal = |target| OutlinePass::new(&gpu.0, &target).unwrap_err();
    assert_eq!(
        refusal(Target::new(TextureFormat::R32Uint, DEPTH_FORMAT)),
        TargetError::ColorFormat(TextureFormat::R32Uint)
    );
    assert_eq!(refusal(Target::new(COLOR_FORMAT, COLOR_FORMAT)), TargetError::DepthFormat(COLOR_FORMAT));
    assert_eq!(
        refusal(Target { sample_count: 3, ..Target::new(COLOR_FORMAT, DEPTH_FORMAT) }),
        TargetError::SampleCount(3)
    );
}

#[test]
fn stale_meshes_short_poses_and_blind_views_are_refused() {
    let gpu = gpu();
    let (device, queue) = &*gpu;
    let mut pass = OutlinePass::new(device, &Target::new(COLOR_FORMAT, DEPTH_FORMAT)).unwrap();
    let mesh = pass.add_mesh(OutlineMesh::new(&cube().data()).unwrap());
    let items = [Item { mesh, world_from_mesh: DMat4::IDENTITY, style: &Style::default(), group: 0 }];
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut prepare = |pass: &mut OutlinePass, view| pass.prepare(device, queue, &mut encoder, &view, &items);

    assert!(matches!(pass.set_pose(mesh, &[Vec3::ZERO], None), Err(PlanError::Mesh(MeshError::Length { .. }))));
    assert_eq!(prepare(&mut pass, View { size_px: UVec2::ZERO, ..HOST.view() }), Err(PlanError::View.into()));
    assert!(matches!(
        prepare(&mut pass, View { size_px: UVec2::splat(1 << 20), ..HOST.view() }),
        Err(PassError::TooLarge { .. })
    ));
    pass.remove_mesh(mesh).unwrap();
    pass.add_mesh(OutlineMesh::new(&cube().data()).unwrap());
    assert_eq!(prepare(&mut pass, HOST.view()), Err(PlanError::UnknownMesh.into()));
    assert_eq!(pass.remove_mesh(mesh), Err(PlanError::UnknownMesh));
}
