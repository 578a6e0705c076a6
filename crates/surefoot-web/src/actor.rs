//! One character's state, and the input and outcome of its step.

use surefoot::{Frame, Line, Member, Report, Rig, State, Transform, World};

use crate::layer::Layer;
use crate::wire::Reader;

/// Shares that fall short of 1 by no more than this are the whole pose.
const ROUNDING: f32 = 1e-5;

pub struct Actor {
    pub frame: Frame,
    pub root: Transform,
    pub layer: Layer,
    /// The outcome of the last step.
    pub joints: Vec<Transform>,
    pub report: Report,
    /// `None` unless they are wanted.
    pub lines: Option<Vec<Line>>,
    pub(crate) id: u64,
    pub state: State,
}

impl Actor {
    /// In the order that `package/src/character.ts` writes it.
    pub(crate) fn read(&mut self, input: &mut Reader<'_>, rig: &Rig) {
        self.root = input.transform();
        let mut frame = Frame::new(self.root, input.number()).with_airborne(input.flag());
        if let Some(velocity) = input.optional(Reader::vector) {
            frame = frame.with_velocity(velocity);
        }
        let has_contacts = input.flag();
        self.layer.read_controls(input);
        let contacts = input.numbers(rig.legs().len());
        if has_contacts {
            frame = frame.with_contacts(contacts);
        }
        let count = rig.clip_names().len();
        let [times, weights, layers] = [(); 3].map(|()| input.numbers(count));
        self.layer.read_pose(input);
        let posed = self.layer.share();
        for (clip, &weight) in layers.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
            frame = frame.with_layer(clip, times[clip], weight * (1.0 - posed));
        }
        self.frame = with_clips(frame, times, weights, posed);
    }

    /// Starts a step from the animated pose, so that no step builds on the last one's joints.
    fn start(&mut self) {
        self.state.set_id(self.id);
        self.joints.copy_from_slice(self.layer.joints());
    }

    pub fn step(&mut self, rig: &Rig, world: &dyn World) {
        self.start();
        let Self { state, joints, frame, lines, .. } = self;
        self.report = match lines {
            Some(lines) => {
                lines.clear();
                rig.step_with_lines(state, joints, frame, world, |line| lines.push(line))
            }
            None => rig.step(state, joints, frame, world),
        };
    }

    pub fn member(&mut self) -> Member<'_> {
        self.start();
        Member::new(&mut self.state, &mut self.joints, self.frame.clone(), &mut self.report)
    }
}

/// Gives each clip its share of the pose, beside the share that is `posed`. Weights that add up to less than 1 leave
/// the rest to something that has no steps, such as a clip that the rig was not given.
fn with_clips(mut frame: Frame, times: &[f32], weights: &[f32], posed: f32) -> Frame {
    let total: f32 = weights.iter().sum();
    let scale = (1.0 - posed) / total.max(1.0);
    for (clip, (&time, &weight)) in times.iter().zip(weights).enumerate() {
        if weight * scale != 0.0 {
            frame = frame.with_blended_clip(clip, time, weight * scale);
        }
    }
    let rest = 1.0 - total * scale;
    if rest > ROUNDING { frame.with_blended_clip(None, 0.0, rest) } else { frame }
}
