//! What a click in the viewport does.

use surefoot::Vec3;

/// What a click in the viewport does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tool {
    Select,
    /// With its first joint, once that has been clicked.
    Chain(Option<usize>),
    Path(Vec<Vec3>),
}
