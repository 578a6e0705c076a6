//! Entities to look at and reach for.

use std::collections::BTreeMap;

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_log::warn_once;
use bevy_reflect::prelude::*;
use surefoot::{Effector, Goal, Part, Rig, Side, Transform};

use crate::character::Character;
use crate::placement::{Placement, to_runtime};
use crate::target::Target;

/// An entity's place in the space of the character's joint that it hangs from, and that joint; or else in the world.
pub(crate) fn anchored(
    entity: Entity,
    character: &Character,
    placement: &Placement,
) -> Option<(Transform, Option<usize>)> {
    placement.lineage(entity).next()?;
    let mut placed = Transform::IDENTITY;
    for (entity, local) in placement.lineage(entity) {
        if let Some(joint) = character.entities.iter().position(|&joint| joint == Some(entity)) {
            return Some((placed, Some(joint)));
        }
        placed = to_runtime(local) * placed;
    }
    Some((placed, None))
}

/// What a character looks at and reaches for. Taking a target, changing it and letting it go are all smoothed.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[component(map_entities)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Targets {
    /// The spine, neck, head and eyes turn to it.
    pub gaze: Option<Target>,
    /// The spine, and then the wrist, point the weapon at it.
    pub aim: Option<Target>,
    /// The muzzle of what is aimed, whose +Z runs along the barrel. It hangs from one of the character's joints.
    pub weapon: Option<Entity>,
    /// The left arm alone puts the palm on it.
    pub left_hand: Option<Target>,
    /// The right arm alone puts the palm on it.
    pub right_hand: Option<Target>,
    /// The whole body brings a hand, a foot or the head to each, by the part's VRM name, such as `rightHand`.
    pub reach: BTreeMap<String, Target>,
    /// The tip of each of the rig's chains goes to the target of its name.
    pub chains: BTreeMap<String, Target>,
}

impl Targets {
    /// See [`gaze`](Self::gaze).
    pub fn with_gaze(self, target: impl Into<Target>) -> Self {
        Self { gaze: Some(target.into()), ..self }
    }

    /// See [`aim`](Self::aim).
    pub fn with_aim(self, target: impl Into<Target>) -> Self {
        Self { aim: Some(target.into()), ..self }
    }

    /// See [`weapon`](Self::weapon).
    pub fn with_weapon(self, muzzle: Entity) -> Self {
        Self { weapon: Some(muzzle), ..self }
    }

    /// See [`left_hand`](Self::left_hand) and [`right_hand`](Self::right_hand).
    pub fn with_hand(self, side: Side, target: impl Into<Target>) -> Self {
        match side {
            Side::Left => Self { left_hand: Some(target.into()), ..self },
            Side::Right => Self { right_hand: Some(target.into()), ..self },
        }
    }

    /// See [`reach`](Self::reach).
    pub fn with_reach(mut self, part: Part, target: impl Into<Target>) -> Self {
        self.reach.insert(part.name().to_owned(), target.into());
        self
    }

    /// See [`chains`](Self::chains).
    pub fn with_chain(mut self, name: impl Into<String>, target: impl Into<Target>) -> Self {
        self.chains.insert(name.into(), target.into());
        self
    }

    fn each<'a>(&'a self, rig: &'a Rig) -> impl Iterator<Item = (Effector, &'a Target)> {
        use Part::{Head, LeftFoot, LeftHand, RightFoot, RightHand};

        let single = [
            (Effector::Gaze, &self.gaze),
            (Effector::Aim, &self.aim),
            (Effector::Hand(Side::Left), &self.left_hand),
            (Effector::Hand(Side::Right), &self.right_hand),
        ];
        let reach = self.reach.iter().filter_map(|(name, target)| {
            let part = Part::from_name(name).filter(|part| matches!(part, LeftHand | RightHand | LeftFoot | RightFoot | Head));
            if part.is_none() {
                warn_once!("a reach target is not used, because {name:?} is not leftHand, rightHand, leftFoot, rightFoot or head");
            }
            Some((Effector::Reach(part?), target))
        });
        let chains = self.chains.iter().filter_map(|(name, target)| {
            let index = rig.chains().position(|(known, _)| known == name);
            if index.is_none() {
                warn_once!("a target is not used, because the rig has no chain {name:?}; add it to the rig file");
            }
            Some((Effector::Chain(index?), target))
        });
        single
            .into_iter()
            .filter_map(|(effector, target)| Some((effector, target.as_ref()?)))
            .chain(reach)
            .chain(chains)
    }
}

impl MapEntities for Targets {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.weapon.map_entities(mapper);
        let single = [&mut self.gaze, &mut self.aim, &mut self.left_hand, &mut self.right_hand].into_iter().flatten();
        for target in single.chain(self.reach.values_mut()).chain(self.chains.values_mut()) {
            target.entity.map_entities(mapper);
            target.pole.map_entities(mapper);
        }
    }
}

pub(crate) fn read_targets(mut characters: Query<(&mut Character, Option<&Targets>)>, placement: Placement) {
    characters.par_iter_mut().for_each(|(character, targets)| {
        let character = character.into_inner();
        // An effector that no entity holds any more goes back to what the rig file gave it.
        while let Some(effector) = character.aimed.pop() {
            match character.kind.start.target(effector) {
                _ if character.is_taken(effector) => {}
                Some(goal) => character.state.set_target(effector, goal),
                None => character.state.clear_target(effector),
            }
        }
        for (effector, target) in targets.into_iter().flat_map(|targets| targets.each(&character.kind.rig)) {
            if let Some(goal) = target.goal(character, &placement).filter(|_| !character.is_taken(effector)) {
                character.state.set_target(effector, goal);
                character.aimed.push(effector);
            }
        }
        character.read_objects(&placement);
        character.read_weapon(targets.and_then(|targets| targets.weapon), &placement);
    });
}

impl Target {
    pub(crate) fn goal(&self, character: &Character, placement: &Placement) -> Option<Goal> {
        let (placed, anchor) = anchored(self.entity, character, placement)?;
        let mut goal = Goal::new(placed.transform_point(self.offset.into())).with_open_hand(self.open_hand);
        goal = self.grip.map_or(goal, |grip| goal.with_grip(grip));
        if self.orients {
            goal = goal.with_orientation(placed.rotation);
        }
        if let Some(pole) = self.pole.and_then(|pole| placement.world(pole)) {
            let space = anchor.and_then(|joint| placement.world(character.joint(joint)?)).unwrap_or_default();
            goal = goal.with_pole(space.inverse().transform_point(pole.translation));
        }
        Some(anchor.map_or(goal, |joint| goal.relative_to(joint)))
    }
}
