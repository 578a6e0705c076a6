//! Prints figures as they come, and all of them as JSON at the end.

use crate::race::Plan;

pub struct Results {
    is_timed: bool,
    has_avx512: bool,
    figures: Vec<(&'static str, f64)>,
}

impl Results {
    pub fn new(Plan { characters, turns }: Plan, is_held_to_avx2: bool) -> Self {
        let (is_timed, has_avx512) = (turns > 0, has_avx512() && !is_held_to_avx2);
        if is_timed {
            let lanes = if has_avx512 { "with" } else { "without" };
            println!("batches of {characters}, {lanes} AVX-512; the lowest decile of the rounds in {turns} turns");
        }
        Self { is_timed, has_avx512, figures: Vec::new() }
    }

    pub fn has_avx512(&self) -> bool {
        self.has_avx512
    }

    /// How many times as quick `ours` is as the `rival`'s time, and what it must be `at_least`.
    pub fn ratio(&mut self, key: &'static str, ours: f64, rival: (&str, f64), at_least: f64) {
        self.compare(key, ours, rival, &format!("{} {at_least}", verdict(rival.1 / ours >= at_least)));
    }

    /// A ratio with no aim.
    pub fn aside(&mut self, key: &'static str, ours: f64, rival: (&str, f64)) {
        self.compare(key, ours, rival, "");
    }

    fn compare(&mut self, key: &'static str, ours: f64, (rival, theirs): (&str, f64), aim: &str) {
        let ratio = theirs / ours;
        self.add(key, ratio, &format!("{ratio:8.2}×  {aim:10}  {ours:7.1} ns beside {theirs:.1} ns for {rival}"));
    }

    /// A figure that has an upper limit.
    pub fn limited(&mut self, key: &'static str, value: f64, at_most: f64, meaning: &str) {
        self.add(key, value, &format!("{value:8.2}   {} {at_most:<3}  {meaning}", verdict(value <= at_most)));
    }

    /// Nanoseconds for each character.
    pub fn cost(&mut self, key: &'static str, time: f64) {
        self.add(key, time, &format!("{time:8.0} ns, or {:.0} characters in a millisecond", 1e6 / time));
    }

    pub fn add(&mut self, key: &'static str, value: f64, text: &str) {
        if self.is_timed {
            println!("{key:15}{text}");
            self.figures.push((key, value));
        }
    }

    pub fn finish(&self) {
        if self.is_timed {
            let members: Vec<String> = self.figures.iter().map(|(key, value)| format!("{key:?}: {value:.2}")).collect();
            println!("{{{}}}", members.join(", "));
        } else {
            println!("every side's answers are right");
        }
    }
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "meets " } else { "MISSES" }
}

/// Surefoot uses it on processors from Ice Lake and Zen 4 on.
fn has_avx512() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vbmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
