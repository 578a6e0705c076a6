//! `surefoot clean`

use crate::sandbox::Sandbox;

#[test]
fn one_clip_is_trimmed_and_the_others_are_kept() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeeds("clean mannequin --clip run --span 0.1,0.5 -o all.glb");
    assert!(report.contains("\nbefore ") && report.contains("\nafter "), "{report}");
    let all = sandbox.open("all.glb");
    assert!(
        (all.clips()[all.find_clip("run").unwrap()].duration() - 0.4).abs() < 1e-5 && all.find_clip("walk").is_ok()
    );
    sandbox.succeeds("clean all.glb --clip run -o run.bvh");
    assert!((sandbox.open("run.bvh").clips()[0].duration() - 0.4).abs() < 1e-3);
}

#[test]
fn what_cannot_be_cleaned_says_why() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fails("clean mannequin -o x.glb").contains("choose one with --clip"));
    assert!(sandbox.fails("clean mannequin --clip walk --span 5,6 -o x.glb").contains("not within the take"));
    sandbox.save_stump("stump.glb", "stump");
    assert!(sandbox.fails("clean stump.glb -o x.glb").contains("stump.glb"));
}
