use bevy::prelude::*;
use bevy_surefoot::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, SurefootPlugin::default())).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let view = Transform::from_xyz(2.0, 1.5, 3.0).looking_at(Vec3::Y, Vec3::Y);
    let camera = commands.spawn((Camera3d::default(), DirectionalLight::default(), view)).id();
    commands.spawn((
        Ground::default(),
        Mesh3d(assets.add(Plane3d::default().mesh().size(4.0, 4.0).build())),
        MeshMaterial3d(assets.add(StandardMaterial::default())),
        Transform::from_rotation(Quat::from_rotation_z(0.3)),
    ));
    commands.spawn((
        WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
        Surefoot::default(),
        Targets::default().with_gaze(camera),
    ));
}
