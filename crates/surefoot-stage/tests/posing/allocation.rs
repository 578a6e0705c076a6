//! What runs on every frame allocates nothing.

use surefoot::posing::{Move, MoveBox, MoveKey, Pins};
use surefoot::{Part, Target, Vec3};

#[test]
fn reach_tweens_moves_and_boxes_do_not_allocate() {
    let mut poser = crate::cast::mannequin(1.75).standing();
    let (puppet, from) = (poser.puppet().clone(), poser.pose());
    poser.move_by(Part::Hips, Vec3::Y * -0.2).unwrap();
    let (to, mut joints) = (poser.pose(), poser.joints().to_vec());
    let keys = vec![MoveKey::new(0.0, from.clone()), MoveKey::new(1.0, to.clone())];
    let fitted = puppet.fit(&Move::new("", keys, vec![MoveBox::new("hit", Part::LeftHand, 0.0, 1.0)]).unwrap());

    let allocations = allocation_counter::measure(|| {
        puppet.reach().solve(&mut joints, &[(Part::LeftHand, Target::new(Vec3::Z))], Pins::FEET);
        puppet.tween(&from, &to, 0.5, &mut joints);
        fitted.sample(0.5, &mut joints);
        assert!(fitted.active_boxes(0.5, &joints).count() + puppet.hurt_boxes(&joints).count() > 10);
    });
    assert_eq!(allocations.count_total, 0);
}
