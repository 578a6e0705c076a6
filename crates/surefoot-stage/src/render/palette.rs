//! One set of colours for a whole film, so that nothing flickers.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Picture;

/// The index that leaves a pixel as it was in the frame before.
pub(super) const UNCHANGED: u8 = 0;
const COLORS: usize = 255;

/// A colour, and how much it matters.
type Weighted = (Vec3, f32);

pub(super) struct Palette {
    colors: Vec<Vec3>,
    /// The index of every 24-bit colour met so far. Untouched pages of it cost no memory.
    known: Vec<u8>,
}

impl Palette {
    /// The colours that suit `samples` best.
    pub fn fit(samples: &[Picture]) -> Self {
        let mut counts: BTreeMap<[u8; 3], usize> = BTreeMap::new();
        for run in samples.iter().flat_map(|picture| picture.pixels().chunk_by(|a, b| a == b)) {
            *counts.entry(run[0]).or_default() += run.len();
        }
        // Wide, gentle gradients would show bands, so they get colours in proportion to their area.
        let seen: Vec<Weighted> = counts.into_iter().map(|(color, count)| (vector(color), count as f32)).collect();
        let mut colors = split(seen.clone());
        for _ in 0..3 {
            let mut groups = vec![Vec::new(); colors.len()];
            seen.iter().for_each(|&entry| groups[nearest(&colors, entry.0)].push(entry));
            colors = groups.iter().filter(|group| !group.is_empty()).map(|group| mean(group).round()).collect();
        }
        Self { colors, known: vec![UNCHANGED; 1 << 24] }
    }

    /// Red, green and blue for each index.
    pub fn colors(&self) -> Vec<[u8; 3]> {
        [Vec3::ZERO].iter().chain(&self.colors).map(|color| color.to_array().map(|channel| channel as u8)).collect()
    }

    /// The index of the nearest colour.
    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        let known = &mut self.known[u32::from_be_bytes([0, color[0], color[1], color[2]]) as usize];
        if *known == UNCHANGED {
            *known = 1 + nearest(&self.colors, vector(color)) as u8;
        }
        *known
    }
}

fn vector(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

fn nearest(colors: &[Vec3], color: Vec3) -> usize {
    let distances = colors.iter().map(|other| other.distance_squared(color)).enumerate();
    distances.fold((0, f32::MAX), |best, next| if next.1 < best.1 { next } else { best }).0
}

fn mean(group: &[Weighted]) -> Vec3 {
    group.iter().map(|&(color, weight)| color * weight).sum::<Vec3>() / group.iter().map(|entry| entry.1).sum::<f32>()
}

/// Halves the group with the most error, along its widest channel, until there are enough. Returns their means.
fn split(all: Vec<Weighted>) -> Vec<Vec3> {
    let measured = |group: Vec<Weighted>| {
        let middle = mean(&group);
        let error: Vec3 = group.iter().map(|&(color, weight)| (color - middle) * (color - middle) * weight).sum();
        (error, middle, group)
    };
    let mut groups = vec![measured(all)];
    while groups.len() < COLORS {
        let divisible = groups.iter().enumerate().filter(|(_, (.., group))| group.len() > 1);
        let Some((worst, _)) = divisible.max_by(|a, b| a.1.0.element_sum().total_cmp(&b.1.0.element_sum())) else {
            break;
        };
        let (error, middle, mut group) = groups.swap_remove(worst);
        let channel = error.max_position();
        group.sort_by(|a, b| a.0[channel].total_cmp(&b.0[channel]));
        let upper = group
            .split_off(group.partition_point(|entry| entry.0[channel] < middle[channel]).clamp(1, group.len() - 1));
        groups.extend([measured(group), measured(upper)]);
    }
    groups.into_iter().map(|(_, middle, _)| middle).collect()
}
