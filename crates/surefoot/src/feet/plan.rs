//! One character's frame: from its animated legs to goals for its hips and ankles.

use arrayvec::ArrayVec;

use super::body::BodyGoal;
use super::foot::{Foot, Limit, Moment};
use super::gait::{Beat, Gait, Stride, StrideFit, has_footwork, seems_to_bear};
use super::glide::at_rest;
use super::ground::{Ground, Scout};
use super::pace::Terrain;
use super::place::{Carry, level, no_longer_than, tilt_to};
use super::state::{Carriage, FeetState, LegState};
use super::{Feet, FeetMode, FeetReport, Walker, hips};
use crate::math::{Lane, Spring, closed_share};
use crate::{Frame, Vec3, World};

/// A body that leans further than this cosine is not on its feet.
const UPRIGHT: f32 = 0.5;
/// The share of the highest step that a foot takes before the root has shown that it will.
const FORESEEN_STEP: f32 = 0.62;
/// The most that a cross-fade sinks a foot.
const FADE_SINK: f32 = 0.08;
const MOST_DROP: f32 = 0.1;
const ANCHOR_HALF_LIFE: f32 = 0.056;
/// How far the hips may be under every foot's floor.
const MOST_CROUCH: f32 = 0.14;
/// The trail is laid for this many seconds of travel, and this much further.
const FORESIGHT: [f32; 2] = [0.31, 0.86];
/// The hips follow the ground within this distance, and as far again as they travel in this share of their half-life.
const SMOOTHING: [f32; 2] = [0.62, 0.95];
/// How far over that line they try to stay, for each unit of its slope. The legs' reach holds them down.
const TALL: f32 = 0.074;
/// From this speed on, the hips follow the ground on their way. Slower, they settle on the feet.
const UNDER_WAY: f32 = 0.32;
/// How far a body on two legs leans forwards for each unit of slope, in radians: going up, and going down.
const SLOPE_LEAN: [f32; 2] = [0.28, 0.08];
/// The fastest that a body climbs, in leg lengths a second, before its stride is shortened and its feet left to skim.
const MOST_CLIMB: f32 = 1.9;
/// How far the hips roll for each unit by which one foot is higher, and the body leans for each unit of acceleration.
const HIPS_ROLL: f32 = 0.2;
const TURN_LEAN: f32 = 0.025;
const DESCENT: f32 = 0.49;
const CLIMB_FORESIGHT: f32 = 0.11;

/// One character in one frame.
pub(super) struct Plan<'a> {
    feet: &'a Feet,
    state: &'a mut FeetState,
    frame: &'a Frame,
    scout: Scout<'a>,
    /// There is no last frame to carry on from.
    is_first: bool,
    is_cheap: bool,
}

impl<'a> Plan<'a> {
    pub fn new(feet: &'a Feet, walker: &'a mut Walker<'_>, world: &'a dyn World) -> Self {
        let Walker { state, frame, id, rays, .. } = walker;
        let is_first = !(core::mem::replace(&mut state.is_placed, true) && state.root.has_travelled(frame.dt));
        // What is nearly as high as the hips is a seat, not a step.
        let hips = state.legs.iter().map(|leg| leg.pose.stretch.hip.y).sum::<f32>() / state.legs.len() as f32;
        let scout = Scout {
            world,
            origin: state.root.origin,
            unit: state.root.unit,
            to_world: feet.ground_to_world,
            character: *id,
            mask: feet.settings.mask,
            step_up: feet.settings.max_step * (hips / feet.balance.middle.y).within(0.3, 1.0),
            step_down: feet.settings.max_step,
            tall: feet.settings.max_step * FORESEEN_STEP,
            rays,
        };
        Self { feet, is_cheap: state.mode == FeetMode::Cheap, state, frame, scout, is_first }
    }

    pub fn run(mut self) -> FeetReport {
        self.follow_root();
        self.find_contacts();
        self.survey();
        self.fit_stride();
        self.move_feet();
        self.carry_body();
        self.bound_legs();
        self.advise()
    }

    /// Brings everything that is remembered into this frame's ground space.
    fn follow_root(&mut self) {
        let (FeetState { root, carriage, legs, ground, .. }, &Frame { dt, velocity, .. }) =
            (&mut *self.state, self.frame);
        let given = velocity.map(|velocity| level(self.feet.ground_to_world.inverse() * velocity / root.unit));
        if self.is_first {
            root.start(given);
            (*carriage, *ground) = Default::default();
            return legs.iter_mut().for_each(|leg| leg.cadence = Default::default());
        }
        // In the air the body goes with the root. On the ground it ignores the root's steps.
        let (left_behind, is_grounded) = (Carry::by(-root.moved), !carriage.is_airborne);
        let follow = |surface: &mut _| self.scout.follow(surface).filter(|carry| root.keeps_up_with(carry, dt));
        let carrier = follow(&mut ground.trail.surface);
        ground.carry(&left_behind);
        carrier.inspect(|carrier| ground.carry(carrier));
        for LegState { foot, .. } in legs.iter_mut() {
            foot.carry(&left_behind, is_grounded);
            let own = follow(&mut foot.surface);
            if let Some(carry) = if foot.is_planted() { own } else { carrier } {
                foot.carry(&carry, is_grounded);
            }
            carrier.inspect(|carrier| foot.twist_by(-carrier.yaw()));
        }
        let carrier = carrier.unwrap_or_default();
        let rise = if is_grounded { root.moved.y - carrier.travel(-root.moved).y } else { 0.0 };
        match root.measure(given, &carrier, dt) {
            Some(correction) => {
                legs.iter_mut().for_each(|leg| leg.foot.relocate(correction + Vec3::Y * rise));
                ground.trail.forget();
            }
            None => carriage.height.offset -= rise,
        }
    }

    /// From the host's curves, or the clips' steps, or else the poses alone.
    fn find_contacts(&mut self) {
        let (FeetState { root, carriage, legs, upright, .. }, &Frame { dt, contacts, .. }) =
            (&mut *self.state, self.frame);
        let (clips, velocity) = (&self.feet.clips, root.heading.inverse().yawed(root.velocity));
        let settling = if self.is_first { 1.0 } else { closed_share(ANCHOR_HALF_LIFE, dt) };
        let gait = carriage.playback.follow(self.frame, clips);
        let planted = legs.iter().filter(|leg| leg.foot.is_planted()).count();
        carriage.has_footwork = gait.is_none() && has_footwork(self.frame, clips);
        for (index, LegState { pose, cadence, beat, foot, .. }) in legs.iter_mut().enumerate() {
            let (was_released, bore) = (beat.is_released, beat.bears || beat.is_released);
            let standing = Stride { landing: pose.stretch, ..Stride::standing(&self.feet.rest[index]) };
            let foretold = gait.and_then(|gait| {
                let beat = carriage.playback.beat(index, clips)?;
                let stride = standing.lerp(&beat.stride, gait.share);
                Some(Beat { stride: stride.scaled(root.distortion), ..beat })
            });
            pose.contact_travel = if self.is_first { velocity * -dt } else { pose.contact_travel };
            let seems_to = seems_to_bear(pose, root, bore, dt.at_least(1e-6));
            let bears = match (contacts, foretold) {
                (Some(contacts), _) => contacts >> index & 1 == 1,
                _ if dt <= 0.0 && !self.is_first => bore,
                (_, Some(foretold)) => foretold.confirmed(pose, bore || self.is_first, seems_to),
                _ => seems_to || carriage.playback.is_playing() && root.speed < UNDER_WAY && pose.gap < 0.02,
            };
            let bears = bears && *upright > UPRIGHT;
            if carriage.has_footwork {
                *cadence = Default::default()
            } else {
                cadence.watch(pose, bears, root, dt)
            }
            let anchor = beat.stride.anchor;
            *beat = Beat { bears, ..foretold.unwrap_or_else(|| cadence.beat(standing)) };
            // A stride is scaled about its anchor, so the foot would jump with it.
            beat.stride.anchor = anchor.lerp(beat.stride.anchor, settling);
            if bears
                && !self.is_first
                && (foot.is_spent(beat, planted > 1) || was_released && beat.is_past_mid_stance())
            {
                *beat = beat.released();
            }
        }
        carriage.follows_clip = gait.is_some();
        carriage.gait = match gait {
            Some(gait) => Gait { velocity: gait.velocity.scaled(root.distortion), ..gait },
            None => learnt_gait(legs),
        };
    }

    /// Lays the trail, and finds whether the body is on it.
    fn survey(&mut self) {
        let FeetState { root, carriage, legs, ground, .. } = &mut *self.state;
        carriage.is_airborne = self.frame.airborne;
        if self.is_cheap {
            *ground = Ground::default();
        } else {
            let (speed, Ground { edges, trail }) = (root.cruise.length(), ground);
            let length = (FORESIGHT[0] * speed + FORESIGHT[1]).at_least(Terrain::foresight(&carriage.gait));
            let way = (root.predict(FORESIGHT[0]).point + root.cruise * 0.1).normalize_or(Vec3::ZERO);
            let under_root =
                if carriage.is_airborne { 0.0 } else { trail.height_near(Vec3::ZERO).at_least(-self.scout.tall) };
            edges.review(length + 1.5, under_root, &mut self.scout, self.frame.dt);
            trail.extend(way * (length * (speed / 0.2).at_most(1.0)), edges, &mut self.scout, self.frame.dt);
            let under_root = trail.under_root().map(|ground| ground.point.y.at_least(carriage.height.offset));
            carriage.is_airborne |= under_root.is_none_or(|height| height < -1.3 * self.feet.settings.max_step);
        }
        legs.iter_mut().for_each(|leg| leg.beat.bears &= !carriage.is_airborne);
    }

    fn fit_stride(&mut self) {
        let FeetState { root, carriage, legs, ground, .. } = &mut *self.state;
        let Carriage { gait, fit, .. } = carriage;
        carriage.terrain = Terrain::ahead(ground, gait);
        let wanted = match carriage.follows_clip {
            true => root.heading.inverse().yawed(root.expected()),
            false => legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.cadence.velocities[1]) / legs.len() as f32,
        };
        let slope = ground.trail.grade(root.cruise * CLIMB_FORESIGHT, 1.0).slope;
        let climb = root.speed * slope * if slope > 0.0 { 1.0 } else { -DESCENT };
        let own = if gait.velocity == Vec3::ZERO { root.heading.inverse().yawed(root.cruise) } else { gait.velocity };
        let wanted = if gait.velocity == Vec3::ZERO { own } else { wanted };
        let way = no_longer_than(root.heading.inverse().yawed(root.cruise) / UNDER_WAY, 1.0);
        let is_fitted = root.is_active() && !self.is_cheap && !carriage.has_footwork;
        let goal = if is_fitted {
            StrideFit::of(own, wanted, MOST_CLIMB / climb.at_least(1e-3))
                .on_slope(way, slope)
                .weakened((2.0 * gait.share).at_most(1.0))
        } else {
            StrideFit::default()
        };
        if self.is_first { *fit = goal } else { fit.approach(goal, self.frame.dt) }
    }

    /// Calls `visit` with each leg's foot, and all that it needs.
    fn each_foot(&mut self, mut visit: impl FnMut(usize, &mut Foot, &mut Moment<'_>, &mut Ground, &mut Scout<'_>)) {
        let FeetState { root, carriage, legs, ground, .. } = &mut *self.state;
        let purity = purity(self.frame);
        for (index, LegState { pose, beat, foot, weights, .. }) in legs.iter_mut().enumerate() {
            let mut now = Moment {
                settings: &self.feet.settings,
                root,
                pose,
                beat,
                print: &self.feet.prints[index],
                hangs: {
                    let rest = &self.feet.rest[index].stretch;
                    rest.hip.y - rest.ankle.y > 0.7 * rest.span
                },
                follows_clip: carriage.follows_clip,
                has_footwork: carriage.has_footwork,
                fit: &carriage.fit,
                stepping_share: carriage.gait.share,
                gap: pose.gap + (pose.gap * (purity - 1.0)).within(0.0, FADE_SINK),
                hips: carriage.height.offset,
                lock: weights.lock,
                is_airborne: carriage.is_airborne,
                may_step: false,
                dt: self.frame.dt,
            };
            visit(index, foot, &mut now, ground, &mut self.scout);
        }
    }

    fn move_feet(&mut self) {
        let (is_first, is_cheap) = (self.is_first, self.is_cheap);
        self.state.legs.iter_mut().for_each(|leg| leg.was_planted = leg.foot.is_planted());
        // Feet take turns to step: the most restless goes, if enough of the others are down.
        let lifted = self.state.legs.iter().filter(|leg| !leg.was_planted).count();
        let mut most_restless = (usize::MAX, 0.0);
        if 2 * (lifted + 1) <= self.state.legs.len() && !is_first {
            self.each_foot(|index, foot, now, _, _| {
                let restlessness = foot.restlessness(now);
                most_restless = if restlessness > most_restless.1 { (index, restlessness) } else { most_restless };
            });
        }
        self.each_foot(|index, foot, now, ground, scout| {
            now.may_step = index == most_restless.0;
            match () {
                () if is_first => foot.start(now, ground, scout, is_cheap),
                () if is_cheap => foot.advance_cheaply(now, scout),
                () => foot.advance(now, ground, scout),
            }
        });
        if is_first {
            self.state.legs.iter_mut().for_each(|leg| leg.was_planted = leg.foot.is_planted());
        }
    }

    fn carry_body(&mut self) {
        let (settings, dt) = (&self.feet.settings, self.frame.dt);
        let (line, lean) = self.line_and_lean();
        let carriage = &mut self.state.carriage;
        carriage.lean = if self.is_first {
            at_rest(lean)
        } else {
            carriage.lean.towards(lean, 0.5 * settings.hips_half_life, dt).settled()
        };
        let legs = &self.state.legs;
        let middle = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.pose.stretch.hip) / legs.len() as f32;
        let roll = match &legs[..] {
            [a, b] => (a.foot.base().y - b.foot.base().y) * (a.pose.stretch.hip.x - b.pose.stretch.hip.x).signum(),
            _ => 0.0,
        };
        let roll = roll.within(-0.3, 0.3) * HIPS_ROLL * settings.hips_roll;
        let roll = roll * ((roll.abs() / HIPS_ROLL - 0.05) * 20.0).within(0.0, 1.0);
        carriage.roll = if self.is_first {
            at_rest(roll)
        } else {
            carriage.roll.towards(roll, 0.4 * settings.hips_half_life, dt).settled()
        };
        let turn = tilt_to(carriage.lean.offset) * carriage.hips_turn();
        let body = BodyGoal { turn, shift: middle - turn * middle };

        let mut limits = ArrayVec::<Limit, 257>::new();
        let lowest = legs
            .iter()
            .map(|leg| leg.foot.base().y.at_most(leg.foot.tread().point.y.at_least(leg.foot.support().point.y)))
            .fold(f32::MAX, f32::at_most)
            - MOST_CROUCH;
        if !carriage.is_airborne {
            limits.push(Limit { seconds: 0.0, lowest, highest: f32::MAX });
            self.each_foot(|_, foot, now, _, _| limits.extend(foot.limits(&body, now).into_iter().flatten()));
        }
        // A leg that would need the hips any lower lets go instead.
        for limit in &mut limits {
            limit.highest = limit.highest.at_least(line.offset + line.velocity * limit.seconds - MOST_DROP);
        }
        let FeetState { root, carriage, goal, .. } = &mut *self.state;
        carriage.height = if self.is_first {
            let present = limits.iter().filter(|limit| limit.seconds == 0.0);
            Spring { offset: present.fold(line.offset, |height, limit| height.at_most(limit.highest)), ..line }
        } else {
            hips::carry(carriage.height, line, &limits, 0.5 * settings.hips_half_life, root.cruise.length(), dt)
        };
        *goal = BodyGoal {
            turn,
            shift: body.shift + root.heading.inverse().yawed(root.lag) + Vec3::Y * carriage.height.offset,
        };
    }

    /// The height that the body's floor should follow, and the gradient that it should be turned to.
    fn line_and_lean(&self) -> (Spring<f32>, Vec3) {
        let (FeetState { root, carriage, legs, ground, .. }, Feet { settings, balance, .. }) =
            (&*self.state, self.feet);
        if carriage.is_airborne {
            return Default::default();
        }
        let (middle, speed) = (root.heading.yawed(level(balance.middle)), root.cruise.dot(ground.trail.direction));
        let count = legs.len() as f32;
        let under =
            |(leg, rest): (&LegState, &super::body::LegPose)| leg.foot.tread().height_at(root.heading.yawed(rest.base));
        let heights = || legs.iter().zip(&self.feet.rest).map(under);
        let gradient = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.tread().gradient) / count;
        let on_feet = Spring {
            offset: legs.iter().map(|leg| leg.foot.support().height_at(middle)).sum::<f32>() / count,
            velocity: gradient.dot(root.cruise),
        };

        let under_way = (speed / UNDER_WAY).eased();
        let anchor = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.beat.stride.anchor) / count;
        let grade = ground.trail.grade(
            root.heading.yawed(anchor).lerp(middle, 1.0 - f32::from(carriage.follows_clip)),
            SMOOTHING[0] + SMOOTHING[1] * settings.hips_half_life * speed.at_least(0.0),
        );
        let line = Spring {
            offset: on_feet.offset.mix(grade.height + TALL * grade.slope.abs(), under_way),
            velocity: on_feet.velocity.mix(grade.slope * speed, under_way),
        };
        let lean = if legs.len() > 2 {
            heights().zip(&balance.leverage).fold(Vec3::ZERO, |sum, (height, &leverage)| sum + leverage * height)
        } else {
            let angle = grade.slope.within(-1.0, 1.0) * SLOPE_LEAN[usize::from(grade.slope < 0.0)];
            root.heading.inverse().yawed(ground.trail.direction) * (-angle * settings.slope_lean * under_way)
        };
        (
            line,
            lean - no_longer_than(root.heading.inverse().yawed(root.acceleration()) * TURN_LEAN, 0.25)
                * settings.turn_lean,
        )
    }

    fn bound_legs(&mut self) {
        let (feet, body) = (self.feet, self.state.goal);
        let mut goals = ArrayVec::<_, 64>::new();
        self.each_foot(|index, foot, now, ground, _| {
            goals.push(foot.bound(&body, ground, feet.body.legs[index].has_knee(), now))
        });
        self.state.goal = body.weakened(self.state.weight());
        for (leg, goal) in self.state.legs.iter_mut().zip(goals) {
            leg.goal = goal.weakened(self.state.goal.moved(leg.pose.ankle), leg.weights.foot);
        }
    }

    fn advise(self) -> FeetReport {
        let FeetState { root, carriage, legs, .. } = self.state;
        let shift = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.goal()) / legs.len() as f32;
        carriage.pace.follow(&carriage.terrain, &carriage.gait, root.cruise, shift, self.frame.dt);
        FeetReport {
            planted: legs.iter().enumerate().map(|(index, leg)| u64::from(leg.foot.is_planted()) << index).sum(),
            follows_clip: carriage.follows_clip,
            slope: carriage.terrain.slope,
            rise: carriage.terrain.rise.map(|rise| rise * root.unit),
            support_height: root.origin.dot(self.feet.ground_to_world * Vec3::Y) + carriage.height.offset * root.unit,
            pace: carriage.pace.weakened(self.feet.settings.pace),
        }
    }
}

/// 1 if the pose is one clip's, falling to 0 in a cross-fade, which sinks feet that neither clip does.
fn purity(frame: &Frame) -> f32 {
    let weights = || frame.clips().iter().map(|playing| playing.weight);
    let (heaviest, total) = (weights().fold(0.0, f32::at_least), weights().sum::<f32>());
    if total > 0.0 { (heaviest / total * 5.0 - 4.0).within(0.0, 1.0) } else { 1.0 }
}

/// The mean of what each leg's last step showed, while all of them keep their rhythm.
fn learnt_gait(legs: &[LegState]) -> Gait {
    let count = legs.len() as f32;
    let Some(step_time) = legs.iter().map(|leg| leg.cadence.step_time()).sum::<Option<f32>>() else {
        return Gait { share: 1.0, ..Gait::default() };
    };
    let velocity = legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.cadence.velocities[0]) / count;
    Gait { velocity, share: 1.0, own_step_time: step_time / count, own_speed: velocity.length() }
}
