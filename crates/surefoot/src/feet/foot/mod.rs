//! One foot: the animation's, with an offset on a leash.
//!
//! A foot is locked or free. Locked, its offset takes out the travel of the point in contact. Free, the offset glides
//! to a goal, which is zero on level ground.

mod bounds;
mod clearance;
mod context;
mod foothold;
mod heel;
mod landing;
mod leash;
mod limits;
mod passing;
mod shape;
mod swing;
mod turn;

pub(super) use context::FootContext;
pub(super) use limits::Limit;

use self::landing::Landing;
use self::shape::Shape;
use super::glide::at_rest;
use super::ground::{Edge, Footprint, Ground, Need, Patch, Probe, Surface, Touch};
use super::planar::{SurfaceMotion, level};
use crate::math::{Lane, Spring, Vec3};

/// Edges within this of a foot's middle, in leg lengths, can meet it.
const NEARBY: f32 = 0.35;
/// A foot that is this far off the ground is stepping, not sliding.
const CLEAR: f32 = 0.022;
/// One that points down by this much has its weight on its toes.
const ON_TOES: f32 = 0.25;
/// An animated foot that accelerates harder than this, in leg lengths a second squared, has jumped.
const HARDEST_CLIP: f32 = 250.0;
/// Walls are looked for this far past where a foot will be after this many seconds.
const WALL_RANGE: f32 = 0.46;
const WALL_FORESIGHT: f32 = 0.1;
/// And again once that place has moved by this much, or after this many seconds.
const WALL_REUSE: [f32; 2] = [0.14, 1.1];

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Foot {
    /// Where the animation has its base once the stride is fitted, and how fast that moves over the ground.
    fitted: Spring<Vec3>,
    /// From there, on the level.
    offset: Spring<Vec3>,
    goal: Vec3,
    /// The height to which the animation's floor is moved for this foot.
    floor: Spring<f32>,
    shape: Shape,
    is_locked: bool,
    /// The seconds that are left of a step that the animation does not have.
    own_step: f32,
    /// How many of those it has lately taken under a root at rest.
    fidgets: f32,
    /// By how much the last stage found it out of reach.
    strain: f32,
    /// How fast that is growing.
    straightening: f32,
    /// How much shorter than the animation's it left the leg.
    crouch: f32,
    /// How much higher the hips could have been.
    slack: Option<f32>,
    /// How far that stage moved it on the level.
    overruled: Vec3,
    /// How far the ground then held it over where its leg would fold to.
    propped: f32,
    /// How far the point in contact has moved over the ground in this frame, and since it last held.
    skid: Vec3,
    skidded: f32,
    /// It is being held clear of the ground for that.
    is_skimming: bool,
    /// How much further than the animation's its knee stood out from the line of the leg.
    bulge: Option<f32>,
    landing: Landing,
    under: Patch,
    foothold: Patch,
    pub surface: Surface,
    /// Where walls were last looked for, and how long ago.
    wall_check: (Vec3, f32),
}

impl Foot {
    /// The point of the floor under the middle of the sole.
    #[inline]
    pub fn base(&self) -> Vec3 {
        Vec3 { y: self.floor.offset, ..self.fitted.offset + self.offset.offset }
    }

    pub fn is_planted(&self) -> bool {
        self.is_locked && self.under.has_ground()
    }

    /// The ground that it stands on, or last passed over.
    pub fn tread(&self) -> &Touch {
        &self.under.tread
    }

    /// The ground that it stands on, or will.
    pub fn support(&self) -> &Touch {
        if self.is_locked || !self.foothold.has_ground() { &self.under.tread } else { &self.foothold.tread }
    }

    /// How far its next foothold is from where the animation would land.
    pub fn goal(&self) -> Vec3 {
        self.goal
    }

    /// The outline of its sole where it is, and where it will land if it is on its way.
    pub fn prints(&self) -> (Footprint, Option<Footprint>) {
        let landing = Footprint { middle: self.foothold.tread.point, ..self.landing.print };
        (self.shape.print.moved(self.base()), (!self.is_locked && self.foothold.has_ground()).then_some(landing))
    }

    /// Moves all that it remembers. Its floor goes only if it `rides` on what has moved.
    #[inline(always)]
    pub fn carry(&mut self, by: &SurfaceMotion, rides: bool) {
        let base = by.point(self.base());
        self.offset.offset = by.level_vector(self.offset.offset);
        self.fitted.offset = level(base) - self.offset.offset;
        self.floor.offset = if rides { base.y } else { self.floor.offset };
        self.shape.carry(by);
        self.under.carry(by);
        self.foothold.carry(by);
        self.wall_check.0 = by.point(self.wall_check.0);
    }

    /// Goes along with a root that has been put somewhere else.
    pub fn relocate(&mut self, shift: Vec3) {
        self.carry(&SurfaceMotion::by(shift), true);
        self.skid += level(shift);
        self.under.forget();
        self.foothold.forget();
        self.wall_check.1 = WALL_REUSE[1];
    }

    /// Whether any of its sole is behind a wall, as seen from the root.
    pub fn is_walled_off(&self, ground: &mut Ground, probe: &mut Probe<'_>) -> bool {
        let (middle, floor) = (level(self.base()) + self.shape.print.middle, ground.profile.height_near(Vec3::ZERO));
        let way = middle.normalize_or(Vec3::Z);
        let furthest = Vec3 { y: floor, ..middle + way * self.shape.print.radius(way) };
        ground.edges.look_for_wall(Vec3::Y * floor, furthest, probe).is_some()
    }

    /// Takes its place at once.
    pub fn start(&mut self, now: &FootContext<'_>, ground: &mut Ground, probe: &mut Probe<'_>, is_cheap: bool) {
        *self = Self { fitted: at_rest(now.fitted_base()), wall_check: (Vec3::ZERO, WALL_REUSE[1]), ..Self::default() };
        self.shape.follow(now);
        if is_cheap {
            self.under.glance(self.base(), probe);
        } else {
            self.look_for_walls(now, ground, probe);
            self.feel(now, ground, probe);
            (self.goal, _) = self.choose_foothold(&self.shape.print.moved(self.base()), now, ground);
            self.offset.offset = self.goal;
            self.feel(now, ground, probe);
        }
        if !now.is_airborne {
            self.shape.lie_on(self.under.tread.gradient);
            self.shape.follow(now);
            self.floor.offset = self.seat(&ground.edges.near(self.base(), NEARBY)) + now.gap;
        }
        self.is_locked = now.phase.bears && !is_cheap;
        probe.stand_on(&mut self.surface, self.under.surface(false));
    }

    /// Moves on by one frame.
    pub fn advance(&mut self, now: &FootContext<'_>, ground: &mut Ground, probe: &mut Probe<'_>) {
        let (before, moved) = (self.base(), self.follow_animation(now));
        self.look_for_walls(now, ground, probe);
        self.mind_the_leash(now, ground);
        let is_free = !now.phase.bears || self.own_step > 0.0;
        if is_free {
            self.plan_landing(now, ground, probe);
        }
        self.turn(now, is_free);
        let sole = self.shape.sole;
        self.shape.follow(now);
        let (slip, offset) = (self.shape.slip(&sole, moved, now.is_take) * self.grip(now), self.offset.offset);
        // One that has left early rises before it moves forward, unless a body on two legs needs it on the level.
        let is_climbing = self.foothold.tread.point.y > self.under.tread.point.y + CLEAR;
        let is_rising = now.phase.is_released && (is_climbing || now.pair.is_none());
        if self.is_locked || is_rising {
            self.hold(slip, now)
        } else if self.is_dragged(now) {
            self.hold(Vec3::ZERO, now)
        } else {
            self.glide_to_goal(now);
            self.give_way(now)
        }

        self.feel(now, ground, probe);
        let edges = ground.edges.near(self.base(), NEARBY);
        let seat = (!is_free).then(|| self.seat(&edges));
        match seat {
            Some(seat) => self.settle(seat, now),
            None => self.swing(before, now, ground),
        }
        self.stay_out_of_the_ground(before, &edges, seat, now);
        self.skid += slip + self.offset.offset - offset;
        let surface = self.under.surface(self.shape.heel - self.shape.pitch > ON_TOES);
        if surface != self.surface.id {
            probe.stand_on(&mut self.surface, surface);
        }
    }

    /// Moves on by one frame with one ray, and no lock or foresight.
    pub fn advance_cheaply(&mut self, now: &FootContext<'_>, probe: &mut Probe<'_>) {
        let (before, _) = (self.base(), self.follow_animation(now));
        (self.is_locked, self.own_step, self.goal, self.landing) = (false, 0.0, Vec3::ZERO, Landing::unforeseen());
        self.foothold.forget();
        self.glide_to_goal(now);
        self.under.glance(level(self.base()), probe);
        self.turn(now, false);
        self.shape.follow(now);
        self.skim(now);
        self.stay_out_of_the_ground(before, &[], None, now);
    }

    /// Returns how far the animation has moved its base over the ground.
    fn follow_animation(&mut self, now: &FootContext<'_>) -> Vec3 {
        let base = now.fitted_base();
        let moved = base - self.fitted.offset;
        // The root's own velocity leaves out its stutter.
        let velocity = if now.dt > 0.0 { moved / now.dt } else { self.fitted.velocity };
        // A pose that jumps is going nowhere at that speed, and a wall that stopped it would fling the foot back.
        let velocity = self.fitted.velocity + (velocity - self.fitted.velocity).no_longer_than(HARDEST_CLIP * now.dt);
        self.fitted = Spring { offset: base, velocity };
        moved
    }

    fn feel(&mut self, now: &FootContext<'_>, Ground { edges, profile }: &mut Ground, probe: &mut Probe<'_>) {
        let print = self.shape.print.moved(level(self.base()));
        let was = if self.under.has_ground() {
            self.under.tread.height_at(print.middle).at_most(now.hips + probe.tall) - 0.5 * probe.tall
        } else {
            f32::MIN
        };
        let clearance = self.floor.offset + now.gap - self.under.tread.height_at(print.middle);
        let need = if self.is_locked { Need::Stance } else { Need::Within(clearance) };
        self.under.cover(&print, need, || profile.height_near(print.middle).at_least(was), edges, probe, now.dt);
    }

    /// The floor at which its lowest point would touch the ground.
    fn seat(&self, edges: &[&Edge]) -> f32 {
        self.under.seat(&self.shape.sole, level(self.base()), edges)
    }

    fn look_for_walls(&mut self, now: &FootContext<'_>, ground: &mut Ground, probe: &mut Probe<'_>) {
        let toes = level(self.base()) + self.shape.print.facing * self.shape.print.half_length;
        let going = toes + (self.fitted.velocity + self.offset.velocity) * WALL_FORESIGHT;
        let (last, age) = self.wall_check;
        self.wall_check.1 += now.dt;
        if (level(going - last).length() > WALL_REUSE[0] || age >= WALL_REUSE[1]) && !ground.profile.is_seated {
            let end = going + going.normalize_or(Vec3::ZERO) * WALL_RANGE;
            let [from, to] = [Vec3::ZERO, end].map(|point| Vec3 { y: ground.profile.height_near(point), ..point });
            let least = if now.is_airborne { 0.0 } else { from.y - probe.tall };
            ground.edges.look_for_wall(
                Vec3 { y: from.y.at_least(least), ..from },
                Vec3 { y: to.y.at_least(least), ..to },
                probe,
            );
            self.wall_check = (going, 0.0);
        }
    }
}
