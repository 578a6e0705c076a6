//! Gathers a crowd's rays into batches.
//!
//! A step asks for each ray as it needs it, and where it casts one can depend on the last one's answer. So a member
//! is stepped on guesses, to learn what it will ask, and is then put back. Once the host has answered, it is stepped
//! again. The step that needs no guess is the one that counts, so the bits are those of an ordinary step.

use std::cell::RefCell;

use surefoot::{Hit, Purpose, Ray, Rig, State, Transform, World};

use super::crowd::{GROUP, Seat};
use super::world::{HostWorld, SfHit, SfRay};
use crate::joints::Layout;

/// After so many batches, the members that are left ask as they go. It bounds the steps that one member can cost.
const MOST_BATCHES: usize = 8;

#[derive(Default)]
pub(super) struct Rounds {
    /// One for each seat.
    inquiries: Vec<RefCell<Inquiry>>,
    /// The states that the group in hand started from.
    backups: Vec<State>,
    /// The seats that have not been stepped for good, in order.
    waiting: Vec<usize>,
    rays: Vec<SfRay>,
    hits: Vec<SfHit>,
}

/// What one member has asked in this frame.
#[derive(Default)]
struct Inquiry {
    id: u64,
    /// The first `answered` have the host's answer, and the others a guess.
    rays: Vec<(Ray, Option<Hit>)>,
    answered: usize,
}

impl Inquiry {
    fn open(&mut self) -> &mut [(Ray, Option<Hit>)] {
        &mut self.rays[self.answered..]
    }

    /// The ground is taken to go on as it was last seen, or else to be half way down the ray.
    fn guess(&self, ray: &Ray) -> Option<Hit> {
        let mut seen = self.rays[..self.answered].iter().filter(|(known, _)| known.purpose == Purpose::Foot);
        match seen.next_back() {
            _ if ray.purpose != Purpose::Foot => None,
            Some((known, hit)) => {
                let hit = hit.as_ref()?;
                Some(ray.hit_plane(known.point_at(hit.distance), hit.normal)?.with_surface(hit.surface))
            }
            None => Some(Hit::new(0.5 * ray.length, -ray.direction)),
        }
    }
}

/// The world as the members see it. Their rays carry their seats in place of their ids.
struct Rehearsal<'a> {
    inquiries: &'a [RefCell<Inquiry>],
    host: &'a HostWorld,
    may_guess: bool,
}

impl World for Rehearsal<'_> {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let (mut inquiry, mut ray) = (self.inquiries[ray.character as usize].borrow_mut(), *ray);
        ray.character = inquiry.id;
        if let Some((_, hit)) = inquiry.rays.iter().find(|(known, _)| *known == ray) {
            return *hit;
        }
        if !self.may_guess {
            return self.host.cast_ray(&ray);
        }
        let guess = inquiry.guess(&ray);
        inquiry.rays.push((ray, guess));
        guess
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.host.surface_transform(surface)
    }
}

impl Rounds {
    pub fn step(&mut self, rig: &Rig, layout: &Layout, seats: &mut [Seat], host: &HostWorld) {
        self.inquiries.resize_with(seats.len().max(self.inquiries.len()), Default::default);
        self.backups.resize_with(GROUP, || rig.new_state());
        for (seat, inquiry) in seats.iter_mut().zip(&mut self.inquiries) {
            let inquiry = inquiry.get_mut();
            (inquiry.id, inquiry.answered) = (seat.character.id, 0);
            inquiry.rays.clear();
            seat.read(layout);
        }
        self.waiting.clear();
        self.waiting.extend(0..seats.len());
        for batches in 0..=MOST_BATCHES {
            self.rehearse(rig, layout, seats, host, batches < MOST_BATCHES);
            self.waiting.retain(|&seat| !self.inquiries[seat].get_mut().open().is_empty());
            if self.waiting.is_empty() {
                return;
            }
            self.ask(host);
        }
    }

    /// Steps each waiting member. Those that needed a guess are put back, and the others are written to the host.
    fn rehearse(&mut self, rig: &Rig, layout: &Layout, seats: &mut [Seat], host: &HostWorld, may_guess: bool) {
        let world = Rehearsal { inquiries: &self.inquiries, host, may_guess };
        for group in self.waiting.chunks(GROUP) {
            for (&seat, backup) in group.iter().zip(&mut self.backups) {
                backup.clone_from(&seats[seat].character.state);
                seats[seat].character.state.set_id(seat as u64);
            }
            let span = seats.iter_mut().enumerate().take(group[group.len() - 1] + 1).skip(group[0]);
            rig.step_crowd(span.filter(|(seat, _)| group.contains(seat)).map(|(_, seat)| seat.member()), &world);
            for (&seat, backup) in group.iter().zip(&mut self.backups) {
                let (has_guessed, seat) = (!self.inquiries[seat].borrow_mut().open().is_empty(), &mut seats[seat]);
                if has_guessed {
                    std::mem::swap(&mut seat.character.state, backup);
                    seat.character.workspace.start_again();
                } else {
                    seat.character.keep_id();
                    seat.write(layout);
                }
            }
        }
    }

    fn ask(&mut self, host: &HostWorld) {
        self.rays.clear();
        for &seat in &self.waiting {
            self.rays.extend(self.inquiries[seat].get_mut().open().iter().map(|(ray, _)| host.ray_out(ray)));
        }
        self.hits.clear();
        self.hits.resize(self.rays.len(), SfHit::MISS);
        host.ask(&self.rays, &mut self.hits);
        let mut hits = self.hits.iter();
        for &seat in &self.waiting {
            let inquiry = self.inquiries[seat].get_mut();
            inquiry.open().iter_mut().zip(&mut hits).for_each(|((_, guess), hit)| *guess = host.hit_in(hit));
            inquiry.answered = inquiry.rays.len();
        }
    }
}
