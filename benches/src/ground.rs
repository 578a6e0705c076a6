//! Rolling hills with bumps about as long as a stride, as a formula and as about 100,000 triangles.

use surefoot::{Error, Hit, MeshWorld, Ray, Vec3};

/// In metres, from the middle to each edge.
pub const REACH: f32 = 45.0;
/// Squares along each edge of the mesh.
const CELLS: u32 = 224;
/// Each wave's height in metres, and its cycles in a metre along X and along Z.
const WAVES: [[f32; 3]; 4] = [[0.45, 0.037, 0.03], [0.45, 0.037, -0.03], [0.04, 0.49, 0.21], [0.04, -0.3, 0.43]];

/// The height of the ground, and its unit normal.
pub fn surface(x: f32, z: f32) -> (f32, Vec3) {
    let (mut height, mut normal) = (0.0, Vec3::Y);
    for [size, along_x, along_z] in WAVES {
        // Two parabolas stand in for a sine. The added cycles keep the truncated number positive.
        let cycles = x * along_x + z * along_z;
        let phase = 2.0 * (cycles - ((cycles + 1000.5) as i32 - 1000) as f32);
        height += size * 4.0 * phase * (1.0 - phase.abs());
        normal -= Vec3::new(along_x, 0.0, along_z) * (size * 8.0 * (1.0 - 2.0 * phase.abs()));
    }
    (height, normal.normalize_or(Vec3::Y))
}

/// The formula as a world. It answers only rays that go straight down, as the feet's do.
pub fn analytic(ray: &Ray) -> Option<Hit> {
    let (height, normal) = surface(ray.origin.x, ray.origin.z);
    let distance = ray.origin.y - height;
    (ray.direction.y < -0.999 && (0.0..=ray.length).contains(&distance)).then(|| Hit::new(distance, normal))
}

pub fn mesh() -> Result<MeshWorld, Error> {
    let point = |index: u32| {
        let [x, z] =
            [index % (CELLS + 1), index / (CELLS + 1)].map(|line| (2.0 * line as f32 / CELLS as f32 - 1.0) * REACH);
        Vec3::new(x, surface(x, z).0, z)
    };
    let square = |cell: u32| {
        let near = cell + cell / CELLS;
        let far = near + CELLS + 1;
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    let points: Vec<Vec3> = (0..(CELLS + 1).pow(2)).map(point).collect();
    let triangles: Vec<[u32; 3]> = (0..CELLS.pow(2)).flat_map(square).collect();
    MeshWorld::new(&points, &triangles)
}
