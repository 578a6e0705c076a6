//! Choosing between two hits.

use surefoot::Hit;

pub(super) fn nearer(a: Option<Hit>, b: Option<Hit>) -> Option<Hit> {
    a.into_iter().chain(b).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
