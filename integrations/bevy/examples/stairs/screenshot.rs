//! Makes the manual's pictures. With `--time SECONDS --screenshot FILE`, the example walks by itself for that long, saves
//! a picture and ends.

use std::path::PathBuf;
use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::core_pipeline::tonemapping::DebandDither;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowResolution;
use bevy_surefoot::prelude::*;

const FRAME_RATE: f32 = 60.0;
/// Drawing is slow without a GPU, so it starts only this many frames before the picture.
const DRAWN_FRAMES: i32 = 6;

#[derive(Resource, Clone)]
struct Shot {
    frames_left: i32,
    file: PathBuf,
}

pub fn add_if_asked(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let value = |flag: &str| std::env::args_os().skip_while(|word| word != flag).nth(1);
    let Some(file) = value("--screenshot") else { return plugins };
    let seconds: f32 = value("--time").and_then(|word| word.to_str()?.parse().ok()).unwrap_or(1.0);
    let window = Window { resolution: WindowResolution::new(640, 560), ..default() };
    plugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .add(Shot { frames_left: DRAWN_FRAMES.max((seconds * FRAME_RATE) as i32), file: file.into() })
}

impl Plugin for Shot {
    fn build(&self, app: &mut App) {
        // Time waits for the clips to load, so that every run gives the same picture.
        app.insert_resource(self.clone())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .add_systems(Update, (walk, shoot).chain().before(crate::steer));
    }
}

fn walk(
    mut commands: Commands,
    (mut shot, mut keys): (ResMut<Shot>, ResMut<ButtonInput<KeyCode>>),
    player: Single<(Entity, &Character)>,
) {
    let (entity, character) = *player;
    if character.rig().clip_names().len() == crate::CLIP_SPEEDS.len() {
        commands.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(1.0 / FRAME_RATE)));
        commands.entity(entity).insert(DebugLines::default());
        keys.press(KeyCode::KeyD);
        shot.frames_left -= 1;
    }
}

fn shoot(mut commands: Commands, shot: Res<Shot>, camera: Single<(&mut Camera, &mut DebandDither)>) {
    let (mut camera, mut dither) = camera.into_inner();
    camera.is_active = shot.frames_left < DRAWN_FRAMES;
    // Its noise would make the file several times as large.
    *dither = DebandDither::Disabled;
    if shot.frames_left == 0 {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(shot.file.clone())).observe(end);
    }
}
