//! A move and flat pose keys, laid over the animated pose.

use std::rc::Rc;

use surefoot::Transform;
use surefoot::posing::{FittedMove, FlatKey, Puppet};

use crate::wire::Reader;

pub struct Layer {
    pub motion: Option<Rc<FittedMove>>,
    time: f32,
    weight: f32,
    /// In the order of [`FlatKey::all`]. NaN leaves a key to what is underneath.
    keys: Vec<f32>,
    animated: Vec<Transform>,
    /// With the move and the keys, at full weight.
    posed: Vec<Transform>,
    blended: Vec<Transform>,
    /// Room for [`Self::hold_keys`].
    spare: [Vec<Transform>; 2],
}

impl Layer {
    pub fn new(rest: &[Transform]) -> Self {
        let [animated, posed, blended, spare @ ..] = std::array::from_fn::<_, 5, _>(|_| rest.to_vec());
        let keys = FlatKey::all().map(|_| f32::NAN).collect();
        Self { motion: None, time: 0.0, weight: 1.0, keys, animated, posed, blended, spare }
    }

    pub fn read_controls(&mut self, input: &mut Reader<'_>) {
        let weight = input.number();
        self.weight = if weight > 0.0 { weight.min(1.0) } else { 0.0 };
        self.time = input.number();
    }

    pub fn read_pose(&mut self, input: &mut Reader<'_>) {
        self.keys.fill_with(|| input.number());
        self.animated.fill_with(|| input.transform());
    }

    fn has_keys(&self) -> bool {
        self.keys.iter().any(|key| key.is_finite())
    }

    fn has_every_key(&self) -> bool {
        self.keys.iter().all(|key| key.is_finite())
    }

    pub fn is_used(&self) -> bool {
        self.motion.is_some() || self.has_keys()
    }

    /// The share of the pose that is not from clips. A few keys leave the steps to them.
    pub fn share(&self) -> f32 {
        if self.motion.is_some() || self.has_every_key() { self.weight } else { 0.0 }
    }

    pub fn apply(&mut self, puppet: &Puppet) {
        self.posed.copy_from_slice(&self.animated);
        if let Some(motion) = &self.motion {
            motion.sample(self.time, &mut self.posed);
        }
        if self.has_keys() {
            self.hold_keys(puppet);
        }
        for ((blended, animated), posed) in self.blended.iter_mut().zip(&self.animated).zip(&self.posed) {
            *blended = match self.weight {
                1.0 => *posed,
                weight if weight == 0.0 || posed == animated => *animated,
                weight => animated.lerp(posed, weight),
            };
        }
    }

    fn hold_keys(&mut self, puppet: &Puppet) {
        let free = puppet.capture(&self.posed);
        let mut held = free.clone();
        for (key, &value) in FlatKey::all().zip(&self.keys).filter(|(_, value)| value.is_finite()) {
            held.set(key, value);
        }
        if self.has_every_key() {
            return puppet.apply(&held, &mut self.posed);
        }
        // A portable pose leaves out some of what a clip does, such as twist joints, so add only what the keys change.
        for (pose, joints) in [free, held].iter().zip(&mut self.spare) {
            joints.copy_from_slice(&self.posed);
            puppet.apply(pose, joints);
        }
        let [free, held] = &self.spare;
        for (joint, (free, held)) in self.posed.iter_mut().zip(free.iter().zip(held)) {
            if free != held {
                joint.rotation = (held.rotation * free.rotation.inverse() * joint.rotation).normalize();
                joint.translation += held.translation - free.translation;
            }
        }
    }

    /// What the rig is to adjust.
    pub fn joints(&self) -> &[Transform] {
        if self.is_used() { &self.blended } else { &self.animated }
    }

    pub fn joints_mut(&mut self) -> &mut [Transform] {
        if self.is_used() { &mut self.blended } else { &mut self.animated }
    }

    /// The value of a key that is not held, so that a tween starts from where the body is.
    pub fn key(&self, puppet: &Puppet, key: usize) -> f32 {
        let pose = puppet.capture(if self.is_used() { &self.posed } else { &self.animated });
        FlatKey::all().nth(key).map_or(0.0, |key| pose.get(key))
    }
}
