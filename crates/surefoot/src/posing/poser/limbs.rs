//! Edits of one limb, and reaching with several.

use super::body::TIGHTEST_FOLD;
use super::{Poser, check, is_near};
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Vec3};
use crate::posing::anatomy::{Anatomy, LimbJoints, missing};
use crate::posing::controls::LimbControls;
use crate::posing::grip::Anchor;
use crate::posing::parts::Limb;
use crate::posing::reach::BodyReachReport;
use crate::skeleton::Part;
use crate::solvers::Target;

impl Poser {
    /// A limb's direction, swivel and extension, if the character has that limb.
    pub fn limb(&self, limb: Limb) -> Option<LimbControls> {
        Some(self.anatomy().limb(limb)?.controls(self.anatomy(), &self.joints))
    }

    /// Turns a limb's two bones to match `controls`. A pinned hand or foot keeps its orientation, and takes its pin
    /// along if the direction or the extension moves it.
    pub fn set_limb(&mut self, limb: Limb, controls: &LimbControls) -> Result<(), Error> {
        check(controls.is_finite(), "a limb's control")?;
        let anatomy = self.puppet.anatomy();
        let joints = joints_of(anatomy, limb)?;
        let (grip, anchor) = (Anchor::measure(anatomy, joints, &self.joints), self.anchors[limb as usize]);
        joints.set_controls(anatomy, &mut self.joints, controls);
        grip.place_end(anatomy, joints, &mut self.joints, anchor.map(|anchor| anchor.rotation));
        self.renew_pin(limb);
        Ok(())
    }

    /// Points a knee or elbow, in radians as in [`LimbControls::swivel`]. The hand or foot stays where it is.
    pub fn set_swivel(&mut self, limb: Limb, swivel: f32) -> Result<(), Error> {
        let controls = joints_of(self.anatomy(), limb)?.controls(self.anatomy(), &self.joints);
        self.set_limb(limb, &LimbControls { swivel, ..controls })
    }

    /// Bends a limb along its own line, from 0, fully bent, to 100, straight. Where the hand or foot is pinned, it stays,
    /// and the hips move instead, as far as the other pins allow. Gives the extension that results.
    pub fn set_extension(&mut self, limb: Limb, extension: f32) -> Result<f32, Error> {
        check(extension.is_finite(), "an extension")?;
        let puppet = self.puppet.clone();
        let (anatomy, extension) = (puppet.anatomy(), extension.within(0.0, 100.0));
        let joints = joints_of(anatomy, limb)?;
        if self.pins().contains(limb) {
            let bones = joints.bones(anatomy, &self.joints);
            let span = bones.span((1.0 - extension / 100.0) * limb.deepest_bend());
            self.move_by(Part::Hips, anatomy.to_model.transform_vector(bones.tip - bones.axis() * span - bones.root))?;
        } else {
            self.set_limb(limb, &LimbControls { extension, ..joints.controls(anatomy, &self.joints) })?;
        }
        Ok(joints.controls(anatomy, &self.joints).extension)
    }

    /// Pulls parts to targets with the whole body, as [`BodyReach::solve`](crate::posing::BodyReach::solve) does, and
    /// keeps the hands out of the floor. A pinned hand or foot that has a target takes its pin along.
    pub fn reach(&mut self, targets: &[(Part, Target)]) -> Result<BodyReachReport, Error> {
        for &(part, target) in targets {
            self.frame(part.into())?;
            check(is_near(self.anatomy().from_model.transform_point(target.position())), "a target")?;
            if !self.puppet.reach().can_pull(part) {
                let message =
                    format!("{} cannot reach\n  choose a hand, a foot, the head or a part of the trunk", part.name());
                return Err(Error::new(ErrorKind::Setting, message));
            }
        }
        let report = self.puppet.reach().solve_anchored(&mut self.joints, targets, &self.anchors);
        check(!report.is_bad_input(), "a target")?;
        let target_of =
            |limb: Limb| targets.iter().rfind(|(part, target)| *part == limb.end() && target.weight() > 0.0);
        for limb in Limb::ALL {
            let (target, is_pinned) = (target_of(limb), self.pins().contains(limb));
            if !limb.is_leg() && target.map_or(!is_pinned, |(_, target)| target.orientation().is_none()) {
                self.keep_hand_off_the_floor(limb, target.is_none());
            }
            if target.is_some() {
                self.renew_pin(limb);
            }
        }
        Ok(report)
    }

    pub(super) fn move_end(&mut self, limb: Limb, goal: Vec3) -> Result<(), Error> {
        let puppet = self.puppet.clone();
        let joints = joints_of(puppet.anatomy(), limb)?;
        self.stretch_to(joints, goal);
        let (bones, is_pinned) = (joints.bones(puppet.anatomy(), &self.joints), self.pins().contains(limb));
        let span = goal.distance(bones.root).at_least(bones.span(TIGHTEST_FOLD) * 1.001);
        let goal = bones.root + (goal - bones.root).normalize_or(bones.axis()) * span;
        puppet.reach().carry_end(&mut self.joints, limb, goal, is_pinned);
        self.renew_pin(limb);
        Ok(())
    }

    pub(super) fn point_middle(&mut self, limb: Limb, pole: Vec3) -> Result<(), Error> {
        let anatomy = self.puppet.anatomy();
        let joints = joints_of(anatomy, limb)?;
        let grip = Anchor::measure(anatomy, joints, &self.joints);
        joints.face(anatomy, &mut self.joints, pole, 1.0);
        grip.place_end(anatomy, joints, &mut self.joints, Some(grip.end));
        Ok(())
    }

    /// Moves a limb's pin, if it has one, to where its hand or foot now is.
    pub(super) fn renew_pin(&mut self, limb: Limb) {
        self.anchors[limb as usize] = self.anatomy().anchors(&self.joints, self.pins())[limb as usize];
    }
}

fn joints_of(anatomy: &Anatomy, limb: Limb) -> Result<&LimbJoints, Error> {
    anatomy.limb(limb).ok_or_else(|| missing(limb.parts()[1]))
}
