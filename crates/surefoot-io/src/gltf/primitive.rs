//! The vertices and triangles of one primitive, as the file stores them.

use std::cell::OnceCell;

use super::accessor::Reader;
use super::compressed::Draco;
use super::json::Object;
use crate::error::Result;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

pub(super) struct Primitive<'a> {
    reader: &'a Reader<'a>,
    pub object: Object<'a>,
    attributes: Object<'a>,
    mode: usize,
    /// As the file claims.
    pub point_count: usize,
    draco: OnceCell<Result<Draco<'a>>>,
}

impl<'a> Primitive<'a> {
    /// `None` for points and lines, which have no surface.
    pub fn new(reader: &'a Reader<'a>, object: Object<'a>) -> Result<Option<Self>> {
        let (attributes, mode) = (object.required_child("attributes")?, object.whole("mode")?.unwrap_or(TRIANGLES));
        let Some(positions) = attributes.whole("POSITION")?.filter(|_| (TRIANGLES..=TRIANGLE_FAN).contains(&mode))
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            reader,
            object,
            attributes,
            mode,
            point_count: reader.count(positions)?,
            draco: OnceCell::new(),
        }))
    }

    /// How many triangles the file claims, without reading them.
    pub fn triangle_count(&self) -> Result<usize> {
        let corners =
            self.object.whole("indices")?.map_or(Ok(self.point_count), |indices| self.reader.count(indices))?;
        Ok(if self.mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
    }

    fn draco(&self) -> Result<Option<&Draco<'a>>> {
        let Some(extension) = self.object.extension("KHR_draco_mesh_compression") else { return Ok(None) };
        let decode = || Draco::decode(self.reader, extension, self.point_count, self.triangle_count()?);
        self.draco.get_or_init(decode).as_ref().map(Some).map_err(Clone::clone)
    }

    /// Encoders have been known to claim a few vertices more or fewer than their Draco data has.
    fn real_point_count(&self) -> Result<usize> {
        Ok(self.draco()?.map_or(self.point_count, Draco::point_count))
    }

    /// One value for each vertex, which may not be finite.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>> {
        let Some(accessor) = self.attributes.whole(name)? else { return Ok(None) };
        if let Some(draco) = self.draco()?
            && let Some(values) = draco.attribute(name, self.reader.document.get("accessors", accessor)?)?
        {
            return Ok(Some(values));
        }
        self.per_vertex(accessor, name).map(Some)
    }

    /// How far a morph target moves each vertex, if it moves any.
    pub fn offsets(&self, target: Object) -> Result<Vec<[f32; 3]>> {
        target.whole("POSITION")?.map_or(Ok(Vec::new()), |accessor| self.per_vertex(accessor, "morph target"))
    }

    fn per_vertex<const N: usize>(&self, accessor: usize, name: &str) -> Result<Vec<[f32; N]>> {
        if self.reader.count(accessor)? != self.real_point_count()? {
            return Err(self.object.fault(format_args!("has a {name} that is not one for each vertex")));
        }
        self.reader.any_floats(accessor)
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let count = self.real_point_count()?;
        let (corners, mode) = match (self.draco()?, self.object.whole("indices")?) {
            (Some(draco), _) => (draco.corners(), TRIANGLES),
            (None, Some(accessor)) => (self.reader.indices(accessor)?, self.mode),
            (None, None) => ((0..count as u32).collect(), self.mode),
        };
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
            return Err(self.object.fault(format_args!("uses vertex {corner}, but has {count}")));
        }
        let runs = corners.windows(3);
        Ok(match mode {
            TRIANGLE_STRIP => {
                runs.enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
            }
            TRIANGLE_FAN => runs.map(|run| [run[1], run[2], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}
