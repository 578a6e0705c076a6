//! Entities as the objects of interactions, and as weapons.

use bevy_ecs::entity::Entity;
use bevy_log::warn_once;
use surefoot::{Effector, Error, Interaction, Side, Vec3, Weapon};

use crate::character::Character;
use crate::placement::Placement;
use crate::target::Target;
use crate::targets::anchored;

impl Character {
    /// Sends a hand, or both, to an entity, and follows that until the hand carries it or lets go. `plan` sets the time
    /// and the rest. To let go, clear the hand's target in the [state](Self::state_mut). Until then, it overrules the
    /// hand's place in [`Targets`](crate::Targets).
    pub fn interact(
        &mut self,
        hands: impl IntoIterator<Item = (Side, Target)>,
        plan: impl FnOnce(Interaction) -> Interaction,
    ) -> Result<(), Error> {
        // The entities' places are read before the next step.
        let (mut objects, mut interaction) = (self.objects, None::<Interaction>);
        for (side, target) in hands {
            objects[side as usize] = Some(target);
            interaction = Some(interaction.unwrap_or(Interaction::new(side, Vec3::ZERO)).with_hand(side, Vec3::ZERO));
        }
        interaction.map(|interaction| self.state.interact(plan(interaction))).transpose()?;
        self.objects = objects;
        Ok(())
    }

    pub(crate) fn is_taken(&self, effector: Effector) -> bool {
        matches!(effector, Effector::Hand(side) if self.state.is_interacting(side))
    }

    /// An object that is despawned is let go.
    pub(crate) fn read_objects(&mut self, placement: &Placement) {
        for side in Side::BOTH {
            let object = self.objects[side as usize].take().filter(|_| self.state.is_interacting(side));
            let Some(object) = object else { continue };
            match object.goal(self, placement) {
                Some(goal) => self.state.move_object(side, goal),
                None => self.state.clear_target(Effector::Hand(side)),
            }
            self.objects[side as usize] = Some(object);
        }
    }

    /// A weapon that was given to the state itself stands while no entity is.
    pub(crate) fn read_weapon(&mut self, muzzle: Option<Entity>, placement: &Placement) {
        let weapon = muzzle.and_then(|muzzle| anchored(muzzle, self, placement)).and_then(|(place, joint)| {
            if joint.is_none() {
                warn_once!(
                    "a weapon is not aimed, because its muzzle does not hang from one of the character's joints"
                );
            }
            Some(Weapon::new(joint?, place))
        });
        if std::mem::replace(&mut self.is_armed, weapon.is_some()) || weapon.is_some() {
            self.state.set_weapon(weapon);
        }
    }
}
