//! Meshes, placed in the world by their nodes and skins.

use glam::{DAffine3, DMat3};
use surefoot::{Quat, SkinPoint, Transform, Vec3};

use super::accessor::Reader;
use super::document::Document;
use super::json::Object;
use super::material::Materials;
use super::morph::Morph;
use super::nodes::Nodes;
use super::primitive::Primitive;
use super::skins::{Skin, read_skins};
use crate::error::Result;
use crate::flaws::Flaws;
use crate::limits;
use crate::limits::Limit;
use crate::math::{matrix, narrow, transform_normal, wide};
use crate::mesh::{Mesh, Surface, skin_point};

/// One primitive, and the joints that show it.
struct Use<'a> {
    name: &'a str,
    primitive: Primitive<'a>,
    holders: Vec<(usize, Object<'a>)>,
}

/// Where joints are in the world, and the skins that bind vertices to them.
struct Placer<'a> {
    reader: &'a Reader<'a>,
    world: &'a [DAffine3],
    skins: &'a [Skin],
}

/// Every mesh of the scene, with its joints at `rest`, which is in world space.
pub(crate) fn read_meshes(
    reader: &Reader,
    nodes: &Nodes,
    skins: &[Skin],
    rest: &[DAffine3],
    flaws: &mut Flaws,
) -> Result<Vec<Mesh>> {
    let placer = Placer { reader, world: rest, skins };
    let mut materials = Materials::new(reader);
    let mut meshes = Vec::new();
    for used in uses(reader, nodes, &limits::SKIN_POINTS)? {
        let mut mesh = unplaced(&used)?;
        let normals = used.primitive.attribute("NORMAL")?;
        mesh.normals = normals.map(|normals| normals.into_iter().map(Vec3::from).collect());
        materials.paint(&used.primitive, &mut mesh)?;
        mesh.mend(flaws);
        placer.place(&used, &used.holders, &mesh, flaws, |placed| meshes.push(placed))?;
    }
    meshes.iter().try_for_each(|mesh| mesh.check(rest.len()))?;
    Ok(meshes)
}

/// Every triangle of the scene, as its nodes and morph weights stand, relative to `origin`.
pub(crate) fn read_level(document: &Document, origin: Vec3) -> Result<Surface> {
    let (reader, nodes) = (Reader::new(document), Nodes::read(document, &limits::LEVEL_NODES)?);
    let world: Vec<DAffine3> = nodes.world.iter().map(|&at| DAffine3::from_translation(-wide(origin)) * at).collect();
    let placer = Placer { reader: &reader, world: &world, skins: &read_skins(&reader, &nodes)? };
    let (mut points, mut triangles, mut flaws, mut offsets_read) = (Vec::new(), Vec::new(), Flaws::default(), 0);
    for used in uses(&reader, &nodes, &limits::POINTS)? {
        for holders in used.holders.chunk_by(|(_, a), (_, b)| a.value["weights"] == b.value["weights"]) {
            let mut mesh = unplaced(&used)?;
            if let Some(morph) = Morph::of(document, holders[0].1) {
                apply(&morph, &used.primitive, &mut mesh, &mut offsets_read)?;
            }
            mesh.mend(&mut flaws);
            placer.place(&used, holders, &mesh, &mut flaws, |placed| {
                let first = points.len() as u32;
                triangles.extend(placed.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
                points.extend(placed.points.iter().map(|point| point.position));
            })?;
        }
    }
    Ok(Surface { points, triangles, warnings: flaws.warnings().collect() })
}

fn apply(morph: &Morph, primitive: &Primitive, mesh: &mut Mesh, offsets_read: &mut usize) -> Result<()> {
    let weighted =
        primitive.object.children("targets").enumerate().map(|(index, target)| (target, morph.weight(index)));
    for (target, weight) in weighted.filter(|&(_, weight)| weight != 0.0) {
        *offsets_read += mesh.points.len();
        limits::MORPHED_POINTS.check(*offsets_read)?;
        for (point, offset) in mesh.points.iter_mut().zip(primitive.offsets(target)?) {
            point.position += Vec3::from(offset) * weight;
        }
    }
    Ok(())
}

/// What the scene shows, once it is known to be within the limits with every instance counted.
fn uses<'a>(reader: &'a Reader, nodes: &Nodes, most_points: &Limit) -> Result<Vec<Use<'a>>> {
    let document = reader.document;
    let mut holders = vec![(Vec::new(), 0_usize); document.count("meshes")];
    for joint in (0..nodes.node.len()).filter(|&joint| nodes.shown[joint]) {
        let node = document.get("nodes", nodes.node[joint])?;
        if let Some(mesh) = node.whole("mesh")? {
            let (holders, copies) = &mut holders[document.get("meshes", mesh)?.index];
            holders.push((joint, node));
            *copies = copies.saturating_add(instance_count(reader, node)?.unwrap_or(1).max(1));
        }
    }
    let (mut uses, mut parts, mut points, mut triangles) = (Vec::new(), 0_usize, 0_usize, 0_usize);
    for (mesh, (holders, copies)) in document.all("meshes").zip(holders).filter(|(_, (_, copies))| *copies > 0) {
        for object in mesh.children("primitives") {
            let Some(primitive) = Primitive::new(reader, object)? else { continue };
            parts = parts.saturating_add(copies);
            points = points.saturating_add(primitive.point_count.saturating_mul(copies));
            triangles = triangles.saturating_add(primitive.triangle_count()?.saturating_mul(copies));
            limits::PARTS.check(parts)?;
            most_points.check(points)?;
            limits::TRIANGLES.check(triangles)?;
            uses.push(Use { name: mesh.name(), primitive, holders: holders.clone() });
        }
    }
    Ok(uses)
}

/// A primitive in the space of its own vertices.
fn unplaced(used: &Use) -> Result<Mesh> {
    let positions = used.primitive.attribute("POSITION")?.unwrap_or_default();
    let points = positions.into_iter().map(|position| SkinPoint::rigid(position.into(), 0)).collect();
    Ok(Mesh::new(used.name_on(used.holders[0].1)?, points, used.primitive.triangles()?))
}

impl<'a> Use<'a> {
    fn name_on(&self, node: Object<'a>) -> Result<&'a str> {
        let name = if node.name().is_empty() { self.name } else { node.name() };
        limits::NAME.check(name.len()).map(|()| name)
    }
}

impl Placer<'_> {
    fn place<'a>(
        &self,
        used: &Use<'a>,
        holders: &[(usize, Object<'a>)],
        mesh: &Mesh,
        flaws: &mut Flaws,
        mut emit: impl FnMut(Mesh),
    ) -> Result<()> {
        for &(joint, node) in holders {
            let name = used.name_on(node)?;
            let copy = || Mesh { name: name.to_owned(), ..mesh.clone() };
            let skin = node.whole("skin")?.and_then(|skin| self.skins.get(skin)).filter(|skin| !skin.joints.is_empty());
            let influences = if skin.is_some() { influences(&used.primitive)? } else { Vec::new() };
            if !influences.iter().flat_map(|(_, weights)| weights.as_flattened()).all(|weight| weight.is_finite()) {
                flaws.note("skin weights that are not finite are skipped", name);
            }
            if let Some(skin) = skin.filter(|_| !influences.is_empty()) {
                emit(
                    self.skinned(copy(), skin, &influences)
                        .ok_or_else(|| node.fault("has a vertex on a joint that its skin lacks"))?,
                );
                continue;
            }
            for instance in instances(self.reader, node)? {
                let (mut mesh, placement) = (copy(), self.world[joint] * instance);
                mesh.points.iter_mut().for_each(|point| *point = SkinPoint::rigid(point.position, joint));
                transform(&mut mesh, |_| placement);
                emit(mesh);
            }
        }
        Ok(())
    }

    fn skinned(&self, mut mesh: Mesh, skin: &Skin, sets: &[InfluenceSet]) -> Option<Mesh> {
        let mut influences = Vec::new();
        for (index, point) in mesh.points.iter_mut().enumerate() {
            influences.clear();
            influences.extend(
                sets.iter().flat_map(|(slots, weights)| {
                    slots[index].map(|slot| slot as usize).into_iter().zip(weights[index])
                }),
            );
            *point = skin_point(point.position, &mut influences, 0);
            point.joints.iter().all(|&slot| slot < skin.joints.len()).then_some(())?;
        }
        transform(&mut mesh, |point| {
            let none = DAffine3::from_mat3(DMat3::ZERO);
            point.joints.iter().zip(point.weights).filter(|&(_, weight)| weight > 0.0).fold(
                none,
                |sum, (&slot, weight)| {
                    let (moved, weight) = (self.world[skin.joints[slot]] * skin.inverse_binds[slot], f64::from(weight));
                    DAffine3::from_mat3_translation(
                        sum.matrix3 + moved.matrix3 * weight,
                        sum.translation + moved.translation * weight,
                    )
                },
            )
        });
        mesh.points.iter_mut().for_each(|point| point.joints = point.joints.map(|slot| skin.joints[slot]));
        Some(mesh)
    }
}

/// Four slots of a skin for each vertex, and their weights.
type InfluenceSet = (Vec<[f32; 4]>, Vec<[f32; 4]>);

fn influences(primitive: &Primitive) -> Result<Vec<InfluenceSet>> {
    // Exporters sort by weight, so the strongest four are never further on.
    const SETS_READ: usize = 4;
    let mut sets = Vec::new();
    for set in 0..SETS_READ {
        let slots = primitive.attribute(&format!("JOINTS_{set}"))?;
        sets.extend(slots.zip(primitive.attribute(&format!("WEIGHTS_{set}"))?));
    }
    Ok(sets)
}

fn transform(mesh: &mut Mesh, placement: impl Fn(&SkinPoint) -> DAffine3) {
    if mesh.points.first().is_some_and(|point| placement(point).matrix3.determinant() < 0.0) {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    for (index, point) in mesh.points.iter_mut().enumerate() {
        let placement = placement(point);
        point.position = narrow(placement.transform_point3(wide(point.position)));
        if let Some(normals) = &mut mesh.normals {
            normals[index] = narrow(transform_normal(&placement.matrix3, wide(normals[index])));
        }
    }
}

fn instance_attributes(node: Object) -> Option<Object> {
    node.extension("EXT_mesh_gpu_instancing")?.child("attributes")
}

fn instance_count(reader: &Reader, node: Object) -> Result<Option<usize>> {
    let Some(attributes) = instance_attributes(node) else { return Ok(None) };
    let mut most = None;
    for name in ["TRANSLATION", "ROTATION", "SCALE"] {
        most = most.max(attributes.whole(name)?.map(|accessor| reader.count(accessor)).transpose()?);
    }
    Ok(most)
}

/// Each copy of a node's mesh, relative to the node.
fn instances(reader: &Reader, node: Object) -> Result<Vec<DAffine3>> {
    let Some((attributes, count)) = instance_attributes(node).zip(instance_count(reader, node)?) else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let vectors = |name: &str| attributes.whole(name)?.map_or(Ok(Vec::new()), |accessor| reader.floats::<3>(accessor));
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations = attributes.whole("ROTATION")?.map_or(Ok(Vec::new()), |accessor| reader.floats::<4>(accessor))?;
    let instance = |index: usize| Transform {
        translation: translations.get(index).map_or(Vec3::ZERO, |&it| it.into()),
        rotation: rotations.get(index).map_or(Quat::IDENTITY, |&it| it.into()),
        scale: scales.get(index).map_or(Vec3::ONE, |&it| it.into()),
    };
    Ok((0..count).map(|index| matrix(&instance(index))).collect())
}
