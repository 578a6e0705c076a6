//! Gives equal corners one point.

use std::collections::HashMap;

/// A vertex's index, and the bits of its normal, texture coordinates and colours.
type Corner = (u32, Vec<u64>);

/// Most vertices have one kind of corner, which is found by index. A hash table of them all would outgrow the cache.
pub(super) struct Merger {
    points: Vec<Corner>,
    /// Each vertex's first point. One that is of another vertex, or past the end, is stale.
    firsts: Vec<u32>,
    others: HashMap<Corner, u32>,
}

impl Merger {
    pub fn new(vertex_count: usize) -> Self {
        Self { points: Vec::new(), firsts: vec![0; vertex_count], others: HashMap::new() }
    }

    pub fn start_again(&mut self) {
        (self.points, self.others) = Default::default();
    }

    /// The index of a corner's point. New ones count up from 0.
    pub fn point(&mut self, corner: Corner) -> u32 {
        let new = self.points.len() as u32;
        let point = match self.firsts.get_mut(corner.0 as usize).map(|first| (self.points.get(*first as usize), first))
        {
            Some((Some(known), first)) if *known == corner => *first,
            Some((known, first)) if known.is_none_or(|known| known.0 != corner.0) => {
                *first = new;
                new
            }
            _ => *self.others.entry(corner.clone()).or_insert(new),
        };
        if point == new {
            self.points.push(corner);
        }
        point
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_share_a_point_exactly_when_they_are_equal() {
        let (mut rng, mut merger) = (fastrand::Rng::with_seed(1), Merger::new(6));
        for _ in 0..50 {
            let mut seen = Vec::new();
            merger.start_again();
            for _ in 0..rng.usize(..60) {
                let corner = (rng.u32(..8), vec![rng.u64(..3); 3]);
                if !seen.contains(&corner) {
                    seen.push(corner.clone());
                }
                assert_eq!(seen[merger.point(corner.clone()) as usize], corner);
            }
        }
    }
}
