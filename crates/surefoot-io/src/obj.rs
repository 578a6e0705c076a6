//! The faces of a Wavefront OBJ file.

use earcut::Earcut;
use glam::DVec3;
use surefoot::Vec3;

use crate::error::{Error, Result};
use crate::math::{narrow, wide};
use crate::text::quoted;
use crate::{limits, text};

/// A face's line in the file, and where its corners end in the list of all corners.
struct Face {
    line: usize,
    end: usize,
}

#[derive(Default)]
struct Polygons {
    points: Vec<Vec3>,
    corners: Vec<u32>,
    faces: Vec<Face>,
}

pub(crate) fn read(bytes: &[u8]) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let text = text::decode(bytes);
    let mut polygons = Polygons::default();
    let mut statement = String::new();
    for (line, content) in text::numbered_lines(&text) {
        let content = content.split('#').next().unwrap_or_default().trim_end();
        let continued = content.strip_suffix('\\');
        statement.extend([continued.unwrap_or(content), " "]);
        if continued.is_none() {
            polygons.add(&statement, line)?;
            statement.clear();
        }
    }
    let triangles = polygons.triangulate()?;
    Ok((polygons.points, triangles))
}

impl Polygons {
    fn add(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut coordinate = || match words.next() {
                    Some(word) => text::number(word, line),
                    None => Err(Error::invalid(format!("line {line} has a vertex with fewer than three numbers"))),
                };
                self.points.push(narrow(DVec3::new(coordinate()?, coordinate()?, coordinate()?)));
                limits::POINTS.check(self.points.len())
            }
            Some("f") => self.add_face(words, line),
            _ => Ok(()),
        }
    }

    fn add_face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Result<()> {
        let start = self.corners.len();
        for word in words {
            let index = word.split('/').next().and_then(|index| index.parse::<i64>().ok());
            let index = index.map(|index| if index < 0 { index + self.points.len() as i64 } else { index - 1 });
            let corner = index.and_then(|index| u32::try_from(index).ok());
            let fault = || Error::invalid(format!("line {line} has a face with {}, which is no vertex", quoted(word)));
            self.corners.push(corner.ok_or_else(fault)?);
            limits::CORNERS.check(self.corners.len() - start)?;
        }
        if self.corners.len() - start < 3 {
            return Err(Error::invalid(format!("line {line} has a face with fewer than three corners")));
        }
        self.faces.push(Face { line, end: self.corners.len() });
        limits::TRIANGLES.check(self.corners.len() - 2 * self.faces.len())
    }

    fn triangulate(&self) -> Result<Vec<[u32; 3]>> {
        let mut triangles = Vec::with_capacity(self.corners.len() - 2 * self.faces.len());
        let (mut cutter, mut start) = (Earcut::new(), 0);
        for &Face { line, end } in &self.faces {
            let corners = &self.corners[std::mem::replace(&mut start, end)..end];
            if let Some(&corner) = corners.iter().find(|&&corner| corner as usize >= self.points.len()) {
                let (number, count) = (u64::from(corner) + 1, self.points.len());
                return Err(Error::invalid(format!("line {line} uses vertex {number}, but there are {count}")));
            }
            self.cut(corners, &mut cutter, &mut triangles);
        }
        Ok(triangles)
    }

    /// A fan from the first corner, as other readers make, unless that would cover ground that the face does not.
    fn cut(&self, corners: &[u32], cutter: &mut Earcut<f64>, triangles: &mut Vec<[u32; 3]>) {
        let at = |corner: u32| wide(self.points[corner as usize]) - wide(self.points[corners[0] as usize]);
        let fan = || corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]);
        let areas = || fan().map(|[_, b, c]| at(b).cross(at(c)));
        let normal = areas().sum::<DVec3>().normalize_or(DVec3::Y);
        if corners.len() == 3 || areas().all(|area| area.dot(normal) >= 0.0) {
            return triangles.extend(fan());
        }
        let across = normal.any_orthonormal_vector();
        let flat = corners.iter().map(|&corner| [at(corner).dot(across), at(corner).dot(normal.cross(across))]);
        let mut cut: Vec<u32> = Vec::new();
        cutter.earcut(flat, &[], &mut cut);
        triangles.extend(cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|place| corners[place as usize])));
    }
}
