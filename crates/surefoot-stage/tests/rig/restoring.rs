//! `Rig::restore` undoes all that a step wrote.

use surefoot::{ChainSettings, Effector, Part, Solver, Vec3};

use crate::cast::{CAST, IDLE};

#[test]
fn a_root_that_slides_but_never_turns_is_put_back() {
    let arm = ChainSettings::new("rightUpperArm", "rightHand")
        .with_solver(Solver::Ccd)
        .with_damping("rightUpperArm", 1.0)
        .with_root_slide(0.1);
    let mut game = CAST[0].play_with(CAST[0].model.rig_builder().with_chain("arm", arm).build().unwrap(), IDLE);
    game.actor.state.set_target(Effector::Chain(0), Vec3::new(-3.0, 1.4, 0.0));
    game.step();
    let shoulder = game.character.joint(Part::RightUpperArm);
    assert!(game.actor.pose[shoulder].translation.distance(game.animated[shoulder].translation) > 0.09);
    game.rig.restore(&game.actor.state, &mut game.actor.pose);
    assert!(game.actor.pose == game.animated);
}
