//! Smooth curves through keys.

/// A cubic spline through keys of time and value.
pub(super) struct Curve {
    keys: Vec<(f32, f32)>,
    slopes: Vec<f32>,
}

impl Curve {
    /// Spreads `values` evenly from time 0 to 1, with the given end slopes and no jump in acceleration between.
    pub fn flowing(values: &[f32], first_slope: f32, last_slope: f32) -> Self {
        /// Each sweep at least halves the error, so this many reach the limit of an `f32`.
        const SWEEPS: usize = 24;
        let spans = values.len() - 1;
        let mut slopes = vec![0.0; values.len()];
        (slopes[0], slopes[spans]) = (first_slope, last_slope);
        for _ in 0..SWEEPS {
            for key in 1..spans {
                let chord = (values[key + 1] - values[key - 1]) * spans as f32;
                slopes[key] = (3.0 * chord - slopes[key - 1] - slopes[key + 1]) / 4.0;
            }
        }
        Self {
            keys: values.iter().enumerate().map(|(key, &value)| (key as f32 / spans as f32, value)).collect(),
            slopes,
        }
    }

    /// Starts and ends at rest, and never overshoots a key.
    pub fn eased(keys: Vec<(f32, f32)>) -> Self {
        let chord = |key: usize| (keys[key + 1].1 - keys[key].1) / (keys[key + 1].0 - keys[key].0);
        let mut slopes = vec![0.0; keys.len()];
        for (key, slope) in slopes.iter_mut().enumerate().take(keys.len() - 1).skip(1) {
            let (before, after) = (chord(key - 1), chord(key));
            if before * after > 0.0 {
                *slope = 2.0 * before * after / (before + after);
            }
        }
        Self { keys, slopes }
    }

    pub fn at(&self, time: f32) -> f32 {
        let key = self.keys.partition_point(|key| key.0 <= time).clamp(1, self.keys.len() - 1) - 1;
        let ((start, from), (end, to)) = (self.keys[key], self.keys[key + 1]);
        let u = ((time - start) / (end - start)).clamp(0.0, 1.0);
        let bulge = self.slopes[key] * (1.0 - u) - self.slopes[key + 1] * u;
        from + (to - from) * ease(u) + (end - start) * u * (1.0 - u) * bulge
    }
}

/// Goes from 0 to 1 as `u` does, starting and ending at rest.
pub(super) fn ease(u: f32) -> f32 {
    let u = u.clamp(0.0, 1.0);
    u * u * (3.0 - 2.0 * u)
}
