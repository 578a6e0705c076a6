//! What a game has a character do: interactions, weapons, hits and leans.

use super::State;
use super::controls::{Effector, Slot};
use super::travel::Travel;
use crate::error::{Error, ErrorKind};
use crate::gaze::Weapon;
use crate::hands::Interaction;
use crate::math::{Quat, Vec3, rotation_vector};
use crate::near::Goal;
use crate::offsets::{Impulse, Offset};
use crate::skeleton::{Part, Side};
use crate::warp::Warp;

impl State {
    /// Sends a hand, or both, to an object. Each goal becomes that hand's target, until it is
    /// [cleared](Self::clear_target) or [replaced](Self::set_target), or is out of reach. A hand that carries something
    /// takes it along, so this also puts things down. It fails if a number is not finite, or the time is negative.
    pub fn interact(&mut self, interaction: Interaction) -> Result<(), Error> {
        interaction.check()?;
        for (side, goal) in Side::BOTH.into_iter().zip(interaction.goals) {
            if let Some((goal, slot)) = goal.zip(self.controls.slot_mut(Effector::Hand(side))) {
                *slot = Slot { goal, is_set: true };
                self.upper.hands[side as usize].interact(Some(&interaction));
                self.upper.is_awake = true;
            }
        }
        Ok(())
    }

    /// Tells an [interacting](Self::interact) hand where its object is now. Call it in each frame in which that moves.
    /// It does nothing once the hand carries the object, or has let go.
    pub fn move_object(&mut self, side: Side, goal: impl Into<Goal>) {
        let progress = &self.upper.hands[side as usize].progress;
        if progress.is_active()
            && !progress.is_carrying()
            && let Some(slot) = self.controls.slot_mut(Effector::Hand(side))
        {
            slot.goal = goal.into();
        }
    }

    pub(in crate::rig) fn end_interaction(&mut self, effector: Effector) {
        if let Effector::Hand(side) = effector {
            self.upper.hands[side as usize].interact(None);
        }
    }

    /// Whether a hand is on its way to an object, or has it.
    pub fn is_interacting(&self, side: Side) -> bool {
        self.upper.hands[side as usize].progress.is_active()
    }

    /// Whether a hand has arrived on an object, and has not let go.
    pub fn is_holding(&self, side: Side) -> bool {
        self.upper.hands[side as usize].progress.is_holding()
    }

    /// Says what [`Effector::Aim`] aims and a [recoil](Impulse::recoil) kicks. It can change at any time. The arm that
    /// carries it leaves walls alone. Default: none.
    pub fn set_weapon(&mut self, weapon: impl Into<Option<Weapon>>) {
        self.controls.weapon = weapon.into();
    }

    /// Plays a hit or a recoil over the aimed pose, adding to any that are playing. Feet stay planted, and hands on
    /// their targets. It fails if a number is not finite, or the duration is not above 0.
    pub fn add_impulse(&mut self, impulse: Impulse) -> Result<(), Error> {
        impulse.check()?;
        self.upper.impulses.add(impulse);
        self.upper.is_awake = true;
        Ok(())
    }

    /// Fades to a lasting offset of [`Part::Hips`] or [`Part::Chest`], for a duck or a lean. It is in model space, so
    /// it turns with the character. Feet stay planted, and every target is still met. No shift and no turn end it.
    pub fn set_offset(&mut self, part: Part, shift: Vec3, turn: Quat) -> Result<(), Error> {
        let Some(index) = [Part::Hips, Part::Chest].iter().position(|&known| known == part) else {
            return Err(Error::new(ErrorKind::Setting, format!("{} has no offset; give hips or chest", part.name())));
        };
        if !(shift.is_finite() && turn.is_finite()) {
            return Err(Error::new(ErrorKind::Setting, "an offset has a number that is not finite"));
        }
        self.upper.posture.wanted[index] = Offset { shift, turn: rotation_vector(turn.normalize()) };
        self.upper.is_awake |= self.upper.posture.is_awake();
        Ok(())
    }
}

impl State {
    /// Bends a clip's root motion whenever its span plays, until this is changed or cleared. Call it every frame for
    /// a target that moves. It acts through [`Rig::take_root_motion`](crate::Rig::take_root_motion), and
    /// [`Report::warp`](crate::Report::warp) tells how it goes.
    pub fn set_warp(&mut self, warp: Warp) {
        if self.travel.warp.is_none_or(|old| (old.clip, old.span) != (warp.clip, warp.span)) {
            self.clear_warp();
        }
        self.travel.warp = Some(warp);
    }

    /// Lets every clip follow its own path.
    pub fn clear_warp(&mut self) {
        self.travel = Travel { playheads: self.travel.playheads, ..Travel::default() };
    }
}
