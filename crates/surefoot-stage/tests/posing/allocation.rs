//! What runs on every frame allocates nothing.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use surefoot::posing::{Move, MoveBox, MoveKey, Pins};
use surefoot::{Part, Target, Vec3};

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: `memory` came from `alloc`, and so from the system.
        unsafe { System.dealloc(memory, layout) }
    }

    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.set(CALLS.get() + 1);
        // SAFETY: the caller vouches for `layout`.
        unsafe { System.alloc(layout) }
    }
}

#[test]
fn reach_tweens_moves_and_boxes_do_not_allocate() {
    let mut poser = crate::cast::mannequin(1.75).standing();
    let (puppet, from) = (poser.puppet().clone(), poser.pose());
    poser.move_by(Part::Hips, Vec3::Y * -0.2).unwrap();
    let (to, mut joints) = (poser.pose(), poser.joints().to_vec());
    let keys = vec![MoveKey::new(0.0, from.clone()), MoveKey::new(1.0, to.clone())];
    let fitted = puppet.fit(&Move::new("", keys, vec![MoveBox::new("hit", Part::LeftHand, 0.0, 1.0)]).unwrap());

    let before = CALLS.get();
    puppet.reach().solve(&mut joints, &[(Part::LeftHand, Target::new(Vec3::Z))], Pins::FEET);
    puppet.tween(&from, &to, 0.5, &mut joints);
    fitted.sample(0.5, &mut joints);
    assert!(fitted.active_boxes(0.5, &joints).count() + puppet.hurt_boxes(&joints).count() > 10);
    assert_eq!(CALLS.get(), before);
}
