//! Holds a test's figures against the project's one list of known failures.

use std::collections::BTreeMap;

const LIST: &str = include_str!("../../../../.ci/known-failures.txt");

/// Takes every case of a group, with its figure and the most that the figure may be. Panics unless the cases that
/// fail are just those that are listed, and none is worse than it is there.
#[track_caller]
pub fn assert_as_listed(group: &str, cases: impl IntoIterator<Item = (String, f32, f32)>) {
    let (mut known, mut faults) = (listed(group), Vec::new());
    for (case, figure, limit) in cases {
        if figure <= limit {
            continue;
        }
        let row = format!("{group} | {case} | {limit} | {figure}");
        match known.remove(case.as_str()) {
            None => faults.push(format!("fails, and is not listed: {row}")),
            Some([listed, _]) if listed != limit => faults.push(format!("is listed with another limit: {row}")),
            Some([_, worst]) if figure <= worst => println!("known failure: {row}"),
            Some([_, worst]) => faults.push(format!("is worse than the listed {worst}: {row}")),
        }
    }
    faults.extend(known.keys().map(|case| format!("is listed, but no longer fails: {group} | {case}")));
    assert!(faults.is_empty(), "known-failures.txt:\n{}", faults.join("\n"));
}

/// The limit and the figure of each known failure in a group.
fn listed(group: &str) -> BTreeMap<&'static str, [f32; 2]> {
    let lines = LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let entry = |line: &'static str| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let [own, case, limit, figure] = cells[..] else { panic!("a known failure needs four cells: {line}") };
        (own == group).then(|| (case, [limit, figure].map(|number| number.parse().expect(line))))
    };
    lines.filter_map(entry).collect()
}
