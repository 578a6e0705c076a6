//! A level of about 100,000 triangles.

use surefoot::{MeshWorld, Vec3};

/// In metres, from the middle to each edge.
pub const REACH: f32 = 45.0;
/// Squares along each edge.
const CELLS: u32 = 224;

/// Rolling hills with bumps about as long as a stride, and their number of triangles.
pub fn world() -> Result<(MeshWorld, usize), surefoot::Error> {
    let point = |index: u32| {
        let [x, z] =
            [index % (CELLS + 1), index / (CELLS + 1)].map(|line| (2.0 * line as f32 / CELLS as f32 - 1.0) * REACH);
        let hills = 0.9 * (0.23 * x).sin() * (0.19 * z).cos();
        let bumps = 0.04 * (3.1 * x + 1.3 * z).sin() + 0.04 * (2.7 * z - 1.9 * x).sin();
        Vec3::new(x, hills + bumps, z)
    };
    let square = |cell: u32| {
        let near = cell + cell / CELLS;
        let far = near + CELLS + 1;
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    let points: Vec<Vec3> = (0..(CELLS + 1).pow(2)).map(point).collect();
    let triangles: Vec<[u32; 3]> = (0..CELLS.pow(2)).flat_map(square).collect();
    Ok((MeshWorld::new(&points, &triangles)?, triangles.len()))
}
