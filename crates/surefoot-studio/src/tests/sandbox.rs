use eframe::egui::Key;

use super::User;

#[test]
fn target_is_dragged_in_one_pane_and_every_solver_follows() {
    let mut user = User::in_mode("2D sandbox");
    let before = user.desk().document.trials.sandbox;
    user.drag("CCD target", [-25.0, -10.0]);
    assert!(user.desk().document.trials.sandbox.target[0] < before.target[0] - 0.05);
    for run in &user.studio().modes.sandbox.runs {
        assert!(run[0].miss > 0.3 && run[run.len() - 1].miss < 0.02);
    }
    assert!(!user.studio().files.is_unsaved(user.desk()));
    user.undo();
    assert_eq!(user.desk().document.trials.sandbox, before);
}

#[test]
fn iterations_are_stepped_one_at_a_time() {
    let mut user = User::in_mode("2D sandbox");
    user.key(Key::Home);
    user.click("Step forward");
    assert!(user.sees("Iteration 1"));
    let ccd = &user.studio().modes.sandbox.runs[1];
    assert!(ccd[1].miss > ccd[2].miss && ccd[2].reach.unwrap().iterations == 2);
}
