//! The vertices and triangles of one primitive, as the file stores them.

use super::Reader;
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
    pub point_count: usize,
}

impl<'a> Primitive<'a> {
    /// `None` for points and lines, which have no surface.
    pub fn new(reader: &'a Reader<'a>, object: Object<'a>) -> Result<Option<Self>> {
        let (attributes, mode) = (object.required_child("attributes")?, object.whole("mode")?.unwrap_or(TRIANGLES));
        let Some(positions) = attributes.whole("POSITION")?.filter(|_| (TRIANGLES..=TRIANGLE_FAN).contains(&mode))
        else {
            return Ok(None);
        };
        Ok(Some(Self { reader, object, attributes, mode, point_count: reader.count(positions)? }))
    }

    /// How many triangles the file claims, without reading them.
    pub fn triangle_count(&self) -> Result<usize> {
        let corners =
            self.object.whole("indices")?.map_or(Ok(self.point_count), |indices| self.reader.count(indices))?;
        Ok(if self.mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
    }

    /// One value for each vertex.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>> {
        let Some(accessor) = self.attributes.whole(name)? else { return Ok(None) };
        if self.reader.count(accessor)? != self.point_count {
            return Err(self.object.fault(format_args!("has a {name} that is not one for each vertex")));
        }
        self.reader.floats(accessor).map(Some)
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let corners = match self.object.whole("indices")? {
            Some(accessor) => self.reader.indices(accessor)?,
            None => (0..self.point_count as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= self.point_count) {
            return Err(self.object.fault(format_args!("uses vertex {corner}, but has {}", self.point_count)));
        }
        let runs = corners.windows(3).enumerate();
        Ok(match self.mode {
            TRIANGLE_STRIP => runs.map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect(),
            TRIANGLE_FAN => runs.map(|(_, run)| [run[1], run[2], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}
