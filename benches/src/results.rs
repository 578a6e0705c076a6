//! Prints figures as they come, and those that have an aim as JSON at the end.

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
        let ratio = rival.1 / ours;
        self.compare(key, ours, rival, &format!("{} {at_least}", verdict(ratio >= at_least)));
        self.figures.push((key, ratio));
    }

    /// A ratio with no aim.
    pub fn aside(&self, name: &str, ours: f64, rival: (&str, f64)) {
        self.compare(name, ours, rival, "");
    }

    fn compare(&self, name: &str, ours: f64, (rival, theirs): (&str, f64), aim: &str) {
        self.print(name, &format!("{:8.2}×  {aim:11}  {ours:.1} ns beside {theirs:.1} ns for {rival}", theirs / ours));
    }

    /// A figure that has an upper limit.
    pub fn limited(&mut self, key: &'static str, value: f64, at_most: f64, meaning: &str) {
        self.print(key, &format!("{value:8.2}   {} {at_most:<4}  {meaning}", verdict(value <= at_most)));
        self.figures.push((key, value));
    }

    /// A figure with no aim.
    pub fn remark(&self, name: &str, value: f64, meaning: &str) {
        self.print(name, &format!("{value:8.2}{:16}{meaning}", ""));
    }

    /// Nanoseconds for each character.
    pub fn cost(&self, name: &str, time: f64) {
        self.remark(name, time / 1e3, &format!("µs, or {:.0} characters in a millisecond", 1e6 / time));
    }

    fn print(&self, name: &str, text: &str) {
        if self.is_timed {
            println!("{name:16}{text}");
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
