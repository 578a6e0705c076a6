use super::{Edge, Footprint, Ground, Need, Patch, Probe};
use crate::{Hit, Quat, Ray, Vec3, World};

/// A floor, and a block of this height whose face is `distance` along `inward`.
fn block(inward: Vec3, distance: f32, height: f32) -> impl Fn(&Ray) -> Option<Hit> {
    move |ray| {
        let at = |hit: &Hit| ray.point_at(hit.distance);
        let top = ray.hit_plane(Vec3::Y * height, Vec3::Y).filter(|hit| at(hit).dot(inward) >= distance);
        let face = ray.hit_plane(inward * distance, -inward).filter(|hit| at(hit).y <= height);
        [top, face, ray.hit_plane(Vec3::ZERO, Vec3::Y)]
            .into_iter()
            .flatten()
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

fn probe<'a>(world: &'a dyn World, rays: &'a mut u32) -> Probe<'a> {
    let (origin, to_world) = (Vec3::ZERO, Quat::IDENTITY);
    Probe {
        world,
        origin,
        unit: 1.0,
        to_world,
        character: 0,
        mask: 1,
        step_up: 0.5,
        step_down: 0.5,
        tall: 0.35,
        rays,
        budget: 999,
    }
}

fn surveyed(world: &dyn World) -> Ground {
    let (mut ground, mut rays) = (Ground::default(), 0);
    for _ in 0..4 {
        ground.profile.extend(Vec3::Z * 1.5, &mut ground.edges, &mut probe(world, &mut rays), 0.01);
    }
    ground
}

#[test]
fn a_riser_is_found_exactly_at_any_angle() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let inward = Vec3::new(random.f32() - 0.5, 0.0, 0.7).normalize_or(Vec3::Z);
        let (distance, height) = (0.3 + 0.5 * random.f32(), 0.06 + 0.25 * random.f32());
        let ground = surveyed(&block(inward, distance, height));
        let [edge] = ground.edges.iter().collect::<Vec<_>>()[..] else { panic!("{ground:?}") };
        assert!(edge.is_step() && edge.outward.distance(-inward) < 1e-4 && edge.depth(inward * distance).abs() < 1e-4);
        assert!((ground.profile.height_near(Vec3::Z * 1.4) - height).abs() < 1e-4);
    }
}

#[test]
fn what_is_higher_than_a_step_is_a_wall_and_ends_the_trail() {
    for height in [0.45, 0.8, 3.0] {
        let ground = surveyed(&block(Vec3::Z, 0.7, height));
        assert!((ground.edges.open_share(Vec3::Z * 1.4, Edge::is_wall) - 0.5).abs() < 1e-3, "{height}");
        assert!(ground.profile.stations().all(|station| station.point.z < 0.7 && station.point.y.abs() < 1e-5));
    }
}

#[test]
fn such_a_face_with_more_like_it_is_a_stair_even_under_crouching_hips() {
    let flight = |ray: &Ray| {
        let stairs = [1.0, 2.0, 3.0].map(|stair| block(Vec3::Z, 0.7 * stair, 0.45 * stair)(ray));
        stairs.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
    };
    let (mut ground, mut rays) = (Ground::default(), 0);
    let mut probe = Probe { step_up: 0.4, ..probe(&flight, &mut rays) };
    (0..4).for_each(|_| ground.profile.extend(Vec3::Z * 1.8, &mut ground.edges, &mut probe, 0.01));
    assert!(ground.edges.iter().all(Edge::is_step), "{ground:?}");
    assert!((ground.profile.height_near(Vec3::Z * 1.7) - 0.9).abs() < 1e-4);
}

#[test]
fn the_leaning_side_of_a_rock_counts_as_its_top() {
    let rock = |ray: &Ray| {
        let at = |hit: &Hit| ray.point_at(hit.distance);
        let side = ray.hit_plane(Vec3::ZERO, Vec3::new(0.0, 0.28, -0.96)).filter(|hit| at(hit).y <= 0.2);
        side.or_else(|| ray.hit_plane(Vec3::Y * 0.2, Vec3::Y))
    };
    let [(touch, _)] = probe(&rock, &mut 0).feel([Vec3::Z * 0.03]);
    assert!(touch.gradient.length() < 1e-6 && touch.point.distance(Vec3::new(0.0, 0.2, 0.03)) < 1e-5, "{touch:?}");
}

#[test]
fn a_slope_has_a_grade_and_no_edge() {
    let ground = surveyed(&|ray: &Ray| ray.hit_plane(Vec3::ZERO, Vec3::new(0.0, 0.96, -0.28)));
    let grade = ground.profile.grade(Vec3::Z * 0.5, 0.6);
    assert!((grade.slope - 0.28 / 0.96).abs() < 1e-3 && (grade.height - 0.5 * grade.slope).abs() < 1e-3);
    assert_eq!(ground.edges.iter().count(), 0);
}

#[test]
fn a_sole_over_an_edge_rests_on_the_top_and_is_not_felt_again() {
    let (world, mut rays) = (block(Vec3::Z, 0.5, 0.2), 0);
    let print = Footprint { middle: Vec3::Z * 0.48, facing: Vec3::Z, half_length: 0.15, half_width: 0.05 };
    let (mut patch, mut ground) = (Patch::default(), Ground::default());
    let mut cover =
        || patch.cover(&print, Need::Stance, || 0.0, &mut ground.edges, &mut probe(&world, &mut rays), 0.01);
    assert!(cover() && !cover());
    assert!((patch.tread.point.y - 0.2).abs() < 1e-5 && patch.tread.gradient == Vec3::ZERO);
}

#[test]
fn a_ray_from_inside_a_wall_is_no_sign_that_it_has_gone() {
    let (world, mut rays) = (block(Vec3::Z, 0.3, 3.0), 0);
    let mut ground = surveyed(&world);
    ground.edges.look_for_kerb(Vec3::Z * 0.4, Vec3::ZERO, &mut probe(&|_: &Ray| None, &mut rays));
    assert!((ground.edges.open_share(Vec3::Z * 0.6, Edge::is_wall) - 0.5).abs() < 1e-3);
}
