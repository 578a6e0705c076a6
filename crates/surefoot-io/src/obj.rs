//! The faces of a Wavefront OBJ file.

use earcut::Earcut;
use glam::DVec3;
use surefoot::{Vec3, Warning, WarningKind};

use crate::error::{Error, Result};
use crate::math::{narrow, wide};
use crate::mesh::Surface;
use crate::text::quoted;
use crate::{limits, lines};

/// A face's line in the file, and where its corners end in the list of all corners.
struct Face {
    line: usize,
    end: usize,
}

#[derive(Default)]
struct Polygons {
    origin: DVec3,
    /// Relative to the origin. One that is not finite keeps its place, since faces count vertices.
    points: Vec<DVec3>,
    corners: Vec<u32>,
    faces: Vec<Face>,
    lines_of_lost_points: Vec<usize>,
    lines_of_thin_faces: Vec<usize>,
}

/// The faces, relative to `origin`.
pub(crate) fn read(bytes: &[u8], origin: Vec3) -> Result<Surface> {
    let text = surefoot::decode_text(bytes);
    let mut polygons = Polygons { origin: wide(origin), ..Polygons::default() };
    let mut statement = String::new();
    for (line, content) in lines::numbered_lines(&text) {
        let content = without_comment(content).trim_end();
        statement.extend([content.trim_end_matches('\\'), " "]);
        // Only numbers go on. A name may end in a backslash, and so do some letters in Shift-JIS.
        if !(content.ends_with('\\') && matches!(statement.split_whitespace().next(), Some("v" | "f"))) {
            polygons.add(&statement, line)?;
            statement.clear();
        }
    }
    let triangles = polygons.triangulate()?;
    let sound = polygons.points.iter().copied().find(|point| point.is_finite()).unwrap_or_default();
    let points = polygons.points.iter().map(|&point| narrow(if point.is_finite() { point } else { sound })).collect();
    let faults = [
        skipped("vertices that are not finite are skipped, with any faces on them", &polygons.lines_of_lost_points),
        skipped("faces with fewer than three corners are skipped", &polygons.lines_of_thin_faces),
    ];
    let warnings = faults.into_iter().flatten().map(|fault| Warning::new(WarningKind::Damaged, fault)).collect();
    Ok(Surface { points, triangles, warnings })
}

/// Windows prints a number that is not finite as `-1.#IND00` or `1.#INF`, which starts no comment.
fn without_comment(line: &str) -> &str {
    let is_in_number = |at: usize| line[..at].ends_with("1.") && is_windows_non_number(&line[at - 2..]);
    &line[..line.match_indices('#').map(|(at, _)| at).find(|&at| !is_in_number(at)).unwrap_or(line.len())]
}

fn is_windows_non_number(word: &str) -> bool {
    let kind = word.trim_start_matches(['-', '+']).strip_prefix("1.#");
    kind.is_some_and(|kind| kind.starts_with(['I', 'J', 'Q', 'S', 'R', '$']))
}

/// NaN for any of the ways in which exporters print a number that is not finite.
fn coordinate(word: &str, line: usize) -> Result<f64> {
    lines::number(word, line).or_else(|error| {
        let is_non_number =
            word.split('(').next().is_some_and(|start| start.parse::<f32>().is_ok_and(|it| !it.is_finite()));
        if is_non_number || is_windows_non_number(word) { Ok(f64::NAN) } else { Err(error) }
    })
}

fn skipped(what: &str, lines: &[usize]) -> Option<String> {
    Some(match lines.split_first()? {
        (first, []) => format!("{what}: line {first}"),
        (first, others) => format!("{what}: line {first} and {} more", others.len()),
    })
}

impl Polygons {
    fn add(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut next = || match words.next() {
                    Some(word) => coordinate(word, line),
                    None => Err(Error::invalid(format!("line {line} has a vertex with fewer than three numbers"))),
                };
                let point = DVec3::new(next()?, next()?, next()?);
                self.lines_of_lost_points.extend((!point.is_finite()).then_some(line));
                self.points.push(point - self.origin);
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
            self.corners.truncate(start);
            self.lines_of_thin_faces.push(line);
            return Ok(());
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
            if corners.iter().all(|&corner| self.points[corner as usize].is_finite()) {
                self.cut(corners, &mut cutter, &mut triangles);
            }
        }
        Ok(triangles)
    }

    /// A fan from the first corner, as other readers make, unless that would cover ground that the face does not.
    fn cut(&self, corners: &[u32], cutter: &mut Earcut<f64>, triangles: &mut Vec<[u32; 3]>) {
        let at = |corner: u32| self.points[corner as usize] - self.points[corners[0] as usize];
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
