//! The numbers of a pose.

use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::angles::{about, angles, mirrored, rotation, twist};
use crate::posing::parts::{Limb, PARTS, opposite, parent};
use crate::skeleton::{Part, Side};

/// Smaller values are rounding, in radians or leg lengths. Leaving them out keeps a pose sparse.
const NOISE: f32 = 2e-6;

/// Everything is 0 in the neutral stance. Lengths are in leg lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::posing) struct Posture {
    /// Each part's turn from the part that carries it.
    pub angles: [Vec3; PARTS],
    /// How far the point between the hip sockets is from its neutral place, in the pivot's axes.
    pub offset: Vec3,
    /// X and Z place the pivot on the floor, and Y is the angle by which it has turned.
    pub pivot: Vec3,
    /// Each limb's extra length, as a share of its own.
    pub stretch: [f32; 4],
}

impl Posture {
    pub const NEUTRAL: Self =
        Self { angles: [Vec3::ZERO; PARTS], offset: Vec3::ZERO, pivot: Vec3::ZERO, stretch: [0.0; 4] };

    pub fn pivot(&self) -> Transform {
        Transform::new(self.pivot.across(Vec3::Y), about(Vec3::Y, self.pivot.y))
    }

    /// Keeps what a pivot on the floor can follow of `place`.
    pub fn set_pivot(&mut self, place: &Transform) {
        self.pivot = tidy(Vec3 { y: twist(place.rotation), ..place.translation });
    }

    /// Each part's whole turn from neutral.
    pub fn attitudes(&self) -> [Quat; PARTS] {
        let mut attitudes = [self.pivot().rotation; PARTS];
        for &part in Part::ALL {
            let carrier = attitudes[parent(part).unwrap_or(part) as usize];
            attitudes[part as usize] = (carrier * rotation(self.angles[part as usize])).normalize();
        }
        attitudes
    }

    /// The inverse of `attitudes`. The pivot must be set first.
    pub fn set_attitudes(&mut self, attitudes: &[Quat; PARTS]) {
        for &part in Part::ALL {
            let carrier = parent(part).map_or_else(|| self.pivot().rotation, |above| attitudes[above as usize]);
            self.angles[part as usize] = tidy(angles((carrier.inverse() * attitudes[part as usize]).normalize()));
        }
    }

    pub fn fingers_mut(&mut self, side: Side) -> &mut [Vec3] {
        let fingers = side.fingers();
        &mut self.angles[fingers[0] as usize..][..fingers.len()]
    }

    pub fn mirrored(&self) -> Self {
        Self {
            angles: core::array::from_fn(|index| mirrored(self.angles[opposite(Part::ALL[index]) as usize])),
            offset: Vec3 { x: 0.0 - self.offset.x, ..self.offset },
            pivot: Vec3::new(0.0 - self.pivot.x, 0.0 - self.pivot.y, self.pivot.z),
            stretch: Limb::ALL.map(|limb| self.stretch[limb.opposite() as usize]),
        }
    }

    /// Every turn goes the shorter way. An `amount` outside 0 to 1 overshoots.
    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        let turned = |index: usize| match (self.angles[index], other.angles[index]) {
            (ours, theirs) if ours == theirs || amount == 0.0 => ours,
            (_, theirs) if amount == 1.0 => theirs,
            (ours, theirs) => tidy(angles(rotation(ours).slerp(rotation(theirs), amount))),
        };
        let turn = self.pivot.y + twist(about(Vec3::Y, other.pivot.y - self.pivot.y)) * amount;
        Self {
            angles: core::array::from_fn(turned),
            offset: self.offset.lerp(other.offset, amount),
            pivot: Vec3 { y: turn, ..self.pivot.lerp(other.pivot, amount) },
            stretch: core::array::from_fn(|limb| self.stretch[limb].mix(other.stretch[limb], amount)),
        }
    }
}

pub(in crate::posing) fn tidy(values: Vec3) -> Vec3 {
    values.to_array().map(|value| if value.abs() < NOISE { 0.0 } else { value }).into()
}
