//! `MeshWorld` against brute force, and on the seams where rays fall through.
#![cfg(feature = "mesh-world")]

use fastrand::Rng;
use surefoot::{ErrorKind, MeshWorld, Quat, Ray, Transform, Vec3, World};

const DOWN: Vec3 = Vec3::new(0.0, -1.0, 0.0);

#[derive(Default)]
struct Mesh {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn add(&mut self, corners: [Vec3; 3]) {
        let first = self.points.len() as u32;
        self.points.extend(corners);
        self.triangles.push([first, first + 1, first + 2]);
    }

    /// Its two halves are wound opposite ways.
    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4]) {
        self.add([a, b, c]);
        self.add([a, d, c]);
    }

    fn world(&self) -> MeshWorld {
        MeshWorld::new(&self.points, &self.triangles).unwrap()
    }

    fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.points[index as usize]))
    }

    /// The nearest distance by Cramer's rule, with every triangle grown by the fraction `margin`.
    fn brute_force(&self, ray: &Ray, margin: f64) -> f64 {
        let wide = |vector: Vec3| vector.to_array().map(f64::from);
        let minus = |a: Vec3, b: Vec3| [0, 1, 2].map(|axis| wide(a)[axis] - wide(b)[axis]);
        let volume = |a: [f64; 3], b: [f64; 3], c: [f64; 3]| -> f64 {
            (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum()
        };
        let distances = self.corners().filter_map(|[a, b, c]| {
            let (ab, ac, back, offset) = (minus(b, a), minus(c, a), wide(-ray.direction), minus(ray.origin, a));
            let whole = volume(ab, ac, back);
            let (u, v) = (volume(offset, ac, back) / whole, volume(ab, offset, back) / whole);
            let distance = volume(ab, ac, offset) / whole;
            let inside = u >= -margin && v >= -margin && u + v <= 1.0 + margin;
            (inside && (0.0..=f64::from(ray.length)).contains(&distance)).then_some(distance)
        });
        distances.fold(f64::INFINITY, f64::min)
    }
}

fn random_point(rng: &mut Rng, size: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * size))
}

fn random_ray(rng: &mut Rng) -> Ray {
    let direction = match rng.u8(..4) {
        0 | 1 => DOWN,
        2 => [Vec3::X, Vec3::Y, Vec3::Z][rng.usize(..3)] * if rng.bool() { 1.0 } else { -1.0 },
        _ => random_point(rng, 1.0).normalize_or(DOWN),
    };
    Ray::new(random_point(rng, 6.0), direction, [1.0, 8.0, f32::INFINITY][rng.usize(..3)])
}

/// Triangles of very different sizes, some of them crowded together.
fn soup(rng: &mut Rng, count: usize) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..count {
        let spread = if rng.u8(..4) == 0 { 0.5 } else { 5.0 };
        let size = if rng.u8(..40) == 0 { 8.0 } else { [0.05, 0.3, 0.6][rng.usize(..3)] };
        let centre = random_point(rng, spread);
        mesh.add([(); 3].map(|()| centre + random_point(rng, size)));
    }
    mesh
}

fn terrain(rng: &mut Rng, side: usize, offset: Vec3, jitter: f32) -> Mesh {
    let at = |index: usize| Vec3::new((index % side) as f32, 0.0, (index / side) as f32) * 0.3;
    let points: Vec<Vec3> = (0..side * side).map(|index| offset + at(index) + random_point(rng, jitter)).collect();
    let mut mesh = Mesh::default();
    for index in (0..side * (side - 1)).filter(|index| index % side != side - 1) {
        mesh.add_quad([index, index + 1, index + side + 1, index + side].map(|corner| points[corner]));
    }
    mesh
}

fn square(height: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_quad([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| Vec3::new(x, height, z)));
    mesh
}

/// Checks random rays, and returns how many hit.
fn compare_with_brute_force(rng: &mut Rng, world: &MeshWorld, mesh: &Mesh, tolerance: f64) -> usize {
    let check = |ray: &Ray| {
        let hit = world.cast_ray(ray);
        let distance = hit.map_or(f64::INFINITY, |hit| f64::from(hit.distance));
        let (least, most) = (mesh.brute_force(ray, tolerance), mesh.brute_force(ray, -tolerance));
        assert!(least - tolerance <= distance && distance <= most + tolerance, "{ray:?}: {distance}, not {most}");
        let Some(hit) = hit else { return false };
        assert!(hit.normal.dot(ray.direction) <= 0.0 && (hit.normal.length() - 1.0).abs() < 1e-5);
        let lies_across = |corners: [Vec3; 3]| {
            corners.iter().all(|&corner| (corner - ray.point_at(hit.distance)).dot(hit.normal).abs() < 1e-3)
        };
        assert!(mesh.corners().any(lies_across), "{ray:?}: no triangle has the normal {:?}", hit.normal);
        true
    };
    (0..300).map(|_| random_ray(rng)).filter(check).count()
}

#[test]
fn random_meshes_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut hits = 0;
    for count in [1, 2, 4, 5, 17, 100, 300, 1500] {
        for mesh in [soup(&mut rng, count), terrain(&mut rng, count.isqrt() + 1, Vec3::new(-4.0, 0.0, -4.0), 0.1)] {
            hits += compare_with_brute_force(&mut rng, &mesh.world(), &mesh, 1e-5);
        }
    }
    assert!(hits > 300, "only {hits} rays hit");
}

#[test]
fn moved_meshes_agree_with_brute_force_under_any_scale() {
    let mut rng = Rng::with_seed(2);
    let mut hits = 0;
    for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(0.5, 2.0, 1.2)] {
        for axis in [Vec3::Y, random_point(&mut rng, 1.0).normalize_or(Vec3::X)] {
            let transform = Transform::new(random_point(&mut rng, 1.0), Quat::from_axis_angle(axis, 1.0));
            let transform = transform.with_scale(scale);
            let mut mesh = soup(&mut rng, 400);
            let mut world = mesh.world();
            world.set_transform(0, transform).unwrap();
            mesh.points.iter_mut().for_each(|point| *point = transform.transform_point(*point));
            hits += compare_with_brute_force(&mut rng, &world, &mesh, 1e-3);
        }
    }
    assert!(hits > 200, "only {hits} rays hit");
}

#[test]
fn sheared_mesh_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(3);
    let mut mesh = soup(&mut rng, 1000);
    let mut world = mesh.world();
    let columns = [[1.0, 0.4, 0.0, 0.0], [0.7, 1.0, 0.0, 0.0], [0.0, -0.3, -1.0, 0.0], [0.5, 0.0, 0.0, 1.0]];
    world.set_matrix(0, columns).unwrap();
    let [x, y, z, origin] = columns.map(|[x, y, z, _]| Vec3::new(x, y, z));
    mesh.points.iter_mut().for_each(|point| *point = origin + x * point.x + y * point.y + z * point.z);
    assert!(compare_with_brute_force(&mut rng, &world, &mesh, 1e-3) > 20);
    assert_eq!(world.set_matrix(0, [[0.0; 4]; 4]).unwrap_err().kind(), ErrorKind::Mesh);
}

#[test]
fn rays_through_shared_edges_and_corners_never_fall_through() {
    let mut rng = Rng::with_seed(3);
    for (offset, jitter) in [(0.0, 0.0), (-3.0, 0.03), (10_000.0, 0.0), (10_000.0, 0.03)] {
        let offset = Vec3::new(offset, 0.0, offset);
        let mesh = terrain(&mut rng, 24, offset, jitter);
        let world = mesh.world();
        let is_inland = |point: &Vec3| [point.x - offset.x, point.z - offset.z].iter().all(|x| (0.2..6.7).contains(x));
        for [a, b, c] in mesh.corners() {
            for target in [a, a.lerp(b, 0.5), b.lerp(c, rng.f32()), c.lerp(a, rng.f32())].into_iter().filter(is_inland)
            {
                for direction in [DOWN, -DOWN, (DOWN + random_point(&mut rng, 0.4)).normalize_or(DOWN)] {
                    let hit = world.cast_ray(&Ray::new(target - direction, direction, 2.0));
                    assert!(hit.is_some_and(|hit| (hit.distance - 1.0).abs() < 2e-3), "{target:?} {direction:?}");
                }
            }
        }
    }
}

#[test]
fn ray_on_a_stairs_edge_lands_on_the_upper_tread() {
    let at = |x: f32, rise: u8, run: u8| Vec3::new(x, f32::from(rise) * 0.17, f32::from(run) * 0.28);
    let mut mesh = Mesh::default();
    for step in 1..20 {
        mesh.add_quad([at(-1.0, step - 1, step), at(1.0, step - 1, step), at(1.0, step, step), at(-1.0, step, step)]);
        mesh.add_quad([at(-1.0, step, step), at(1.0, step, step), at(1.0, step, step + 1), at(-1.0, step, step + 1)]);
    }
    let world = mesh.world();
    for step in 1..20 {
        for x in [-1.0, -0.3, -0.0, 0.0, 1.0] {
            for direction in [DOWN, -Vec3::Y, Vec3::new(-0.0, -1.0, 0.0)] {
                let hit = world.cast_ray(&Ray::new(at(x, step, step) + Vec3::Y, direction, 2.0)).unwrap();
                assert!((hit.distance - 1.0).abs() < 1e-6 && hit.normal == Vec3::Y, "step {step} at {x}: {hit:?}");
            }
        }
    }
}

#[test]
fn both_ends_of_a_ray_count() {
    let world = square(0.5).world();
    let distance = |height: f32, length: f32| {
        world.cast_ray(&Ray::new(Vec3::new(0.3, height, 0.1), DOWN, length)).map(|hit| hit.distance)
    };
    assert_eq!(distance(0.5, 0.0), Some(0.0));
    assert_eq!(distance(1.5, 1.0), Some(1.0));
    assert_eq!(distance(1.5, 0.9999), None);
    assert_eq!(distance(0.4999, 1.0), None);
}

#[test]
fn empty_and_flat_meshes_and_broken_rays_hit_nothing() {
    let mut flat = Mesh::default();
    flat.add([Vec3::ZERO; 3]);
    flat.add([-Vec3::X, Vec3::ZERO, Vec3::X]);
    for world in [MeshWorld::default(), Mesh::default().world(), flat.world()] {
        assert_eq!(world.cast_ray(&Ray::new(Vec3::Y, DOWN, f32::INFINITY)), None);
    }
    let world = square(0.0).world();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for poison in [Vec3::new(bad, 0.0, 0.0), Vec3::new(0.0, bad, 0.0), Vec3::new(0.0, 0.0, bad)] {
            assert_eq!(world.cast_ray(&Ray::new(Vec3::Y + poison, DOWN, f32::INFINITY)), None);
            assert_eq!(world.cast_ray(&Ray::new(Vec3::Y, DOWN + poison, f32::INFINITY)), None);
        }
    }
    for ray in [Ray::new(Vec3::Y, DOWN, f32::NAN), Ray::new(Vec3::Y, DOWN, -2.0), Ray::new(Vec3::ZERO, Vec3::ZERO, 1.0)]
    {
        assert_eq!(world.cast_ray(&ray), None);
    }
}

#[test]
fn extreme_sizes_and_stacked_copies_are_hit() {
    for size in [1e-30, 1e-6, 1e6, 3e38] {
        let mut mesh = Mesh::default();
        for _ in 0..200 {
            square(0.0).corners().for_each(|corners| mesh.add(corners.map(|corner| corner * size)));
        }
        let hit = mesh.world().cast_ray(&Ray::new(Vec3::new(0.5 * size, 1.0, 0.0), DOWN, 2.0)).unwrap();
        assert_eq!((hit.distance, hit.normal), (1.0, Vec3::Y));
    }
}

#[test]
fn bad_meshes_are_named_in_the_error() {
    let points = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::new(f32::NAN, 0.0, 0.0)];
    assert!(MeshWorld::new(&points, &[[0, 1, 2]]).is_ok());
    for (index, cause) in [(3, "not finite"), (4, "only 4 points")] {
        let error = MeshWorld::new(&points, &[[0, 1, 2], [0, 1, index]]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mesh);
        assert!(error.to_string().contains("triangle 1") && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn platform_moves_hides_and_goes() {
    const LIFT: u64 = 7;
    let (mut world, lift) = (square(0.0).world(), square(0.25));
    let ray = Ray::new(Vec3::Y, DOWN, 2.0);
    let seen = |world: &MeshWorld, ray: &Ray| world.cast_ray(ray).map(|hit| (hit.surface, hit.distance));
    world.add_mesh(LIFT, &lift.points, &lift.triangles).unwrap();
    assert!(world.add_mesh(LIFT, &[], &[]).is_err());
    assert_eq!(seen(&world, &ray), Some((LIFT, 0.75)));
    assert_eq!([0, LIFT, 8].map(|surface| world.surface_transform(surface)), [None, Some(Transform::IDENTITY), None]);

    let raised = Transform::from_translation(Vec3::Y * 0.25);
    world.set_transform(LIFT, raised).unwrap();
    assert!(world.set_transform(LIFT, raised.with_scale(Vec3::X)).is_err());
    assert!(world.set_transform(LIFT, Transform::from_translation(Vec3::X * f32::NAN)).is_err());
    assert!(world.set_transform(8, raised).is_err());
    assert_eq!((seen(&world, &ray), world.surface_transform(LIFT)), (Some((LIFT, 0.5)), Some(raised)));

    world.set_layers(LIFT, 0b10).unwrap();
    let mut masked = ray;
    masked.mask = 0b01;
    assert_eq!((seen(&world, &masked), seen(&world, &ray)), (Some((0, 1.0)), Some((LIFT, 0.5))));

    assert!(world.remove_mesh(LIFT) && !world.remove_mesh(LIFT));
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| seen(&world, &ray)).join().unwrap()), Some((0, 1.0)));
}
