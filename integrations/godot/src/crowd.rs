//! Stepping characters together. Godot updates skeletons one by one, but only once all have been animated, so the
//! first to be updated steps the rest, and each then writes its own pose in its own turn.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::skeleton_3d::ModifierCallbackModeProcess as Callback;
use surefoot::Member;

use crate::character::Character;
use crate::ground::Ground;
use crate::turn::{Moment, Turn};

/// A multiple of every SIMD width, and few enough to stay in the cache between being read and being stepped.
const BATCH: usize = 16;

thread_local! {
    static CROWD: RefCell<Vec<Weak<RefCell<Character>>>> = const { RefCell::new(Vec::new()) };
}

/// It leaves when it is dropped.
pub fn join(character: Character) -> Rc<RefCell<Character>> {
    let character = Rc::new(RefCell::new(character));
    CROWD.with_borrow_mut(|crowd| {
        crowd.retain(|member| member.strong_count() > 0);
        crowd.push(Rc::downgrade(&character));
    });
    character
}

/// Steps a character whose skeleton is being updated, unless its crowd has done so already.
pub fn take_turn(character: &Rc<RefCell<Character>>, dt: f32) {
    let now = Moment::now();
    let is_done = |turn: &Turn| turn.is_unwritten && turn.stepped == Some(now);
    if !is_done(&character.borrow().turn) {
        let crowd = if is_due(&character.borrow(), now) { all_due(now) } else { vec![character.clone()] };
        step(&crowd, dt, now);
    }
    character.borrow_mut().turn.is_unwritten = false;
}

fn is_due(character: &Character, now: Moment) -> bool {
    let (turn, nodes) = (&character.turn, &character.nodes);
    let callback = if now.is_physics { Callback::PHYSICS } else { Callback::IDLE };
    turn.can_go_early
        && turn.stepped != Some(now)
        && character.lines.is_none()
        && nodes.modifier.is_active()
        && nodes.skeleton.get_modifier_callback_mode_process() == callback
        && nodes.skeleton.can_process()
        && character.is_sound()
}

fn all_due(now: Moment) -> Vec<Rc<RefCell<Character>>> {
    let mut due: Vec<_> = CROWD.with_borrow(|crowd| crowd.iter().filter_map(Weak::upgrade).collect());
    due.retain(|member| member.try_borrow_mut().is_ok_and(|member| is_due(&member, now)));
    due.sort_by_key(|member| Arc::as_ptr(&member.borrow().kind));
    due
}

fn step(crowd: &[Rc<RefCell<Character>>], dt: f32, now: Moment) {
    let mut crowd: Vec<_> = crowd.iter().map(|member| member.borrow_mut()).collect();
    let ground = Ground::new(crowd.iter().map(|member| member.nodes.probe.clone()).collect());
    crowd.iter_mut().zip(0..).for_each(|(member, probe)| member.state.set_id(probe));
    for kin in crowd.chunk_by_mut(|a, b| Arc::ptr_eq(&a.kind, &b.kind)) {
        let (kind, company) = (kin[0].kind.clone(), kin.len());
        for batch in kin.chunks_mut(BATCH) {
            let members = batch.iter_mut().filter_map(|member| {
                let frame = member.read(dt, now);
                let Character { state, pose, report, lines, turn, .. } = &mut **member;
                (turn.stepped, turn.is_unwritten, turn.company) = (Some(now), true, company);
                let Some(lines) = lines else { return Some(Member::new(state, pose, frame, report)) };
                lines.clear();
                *report = kind.rig.step_with_lines(state, pose, &frame, &ground, |line| lines.push(line));
                None
            });
            kind.rig.step_crowd(members, &ground);
        }
    }
}
