//! What a file is trusted to do.

/// Settings for [`Model::open_with`](crate::Model::open_with) and [`Level::open_with`](crate::Level::open_with).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpenOptions {
    pub(crate) outside_files: bool,
    pub(crate) bvh_z_up: Option<bool>,
}

impl OpenOptions {
    /// The defaults, which are safe for a file from anyone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a file may take buffers and textures from outside its own folder. Default: false, since saving copies
    /// them into the output.
    pub fn with_outside_files(mut self, allowed: bool) -> Self {
        self.outside_files = allowed;
        self
    }

    /// Whether a BVH file has Z up, and is turned to have Y up. Default: told from how the figure stands and moves.
    pub fn with_bvh_z_up(mut self, z_up: bool) -> Self {
        self.bvh_z_up = Some(z_up);
        self
    }
}
