//! GIF's LZW compression, free to write any index that looks right for a pixel.
//!
//! An exact encoder must start a new code at every slight difference along an anti-aliased edge. This one takes
//! the longest known string that passes for the pixels ahead.

const CLEAR: u16 = 256;
const END: u16 = 257;
const MOST_CODES: usize = 4096;
/// No string is followed by a single-index code, so this marks the end of a list.
const NONE: u16 = 0;

/// A string of indices: a shorter string, and one more index.
#[derive(Clone, Copy, Default)]
struct Entry {
    last_index: u8,
    first_child: u16,
    next_sibling: u16,
}

/// Compresses `count` pixels, and returns the data of a GIF frame and the indices that it decodes to.
/// `starts` gives the indices that may begin a string at a pixel, and `passes` whether one may carry it on.
pub(super) fn compress(
    count: usize,
    starts: impl Fn(usize) -> [u8; 2],
    passes: impl Fn(usize, u8) -> bool,
) -> (Vec<u8>, Vec<u8>) {
    let mut table = Table::new();
    let mut bits = Bits { bytes: vec![8], pending: 0, count: 0 };
    let mut indices = Vec::with_capacity(count);
    let mut previous = None;
    bits.push(CLEAR, table.width());
    while indices.len() < count {
        let (at, width) = (indices.len(), table.width());
        // The new entry is the last string and the next one's first index. If the next is that entry, they start alike.
        let new = previous.map(|(code, first_index)| table.add(code, first_index));
        let code = table.longest(starts(at), count - at, |offset, index| passes(at + offset, index));
        indices.extend(&table.best);
        bits.push(code, width);
        if let Some(new) = new {
            table.entries[usize::from(new)].last_index = indices[at];
        }
        previous = Some((code, indices[at]));
        if table.entries.len() == MOST_CODES - 1 {
            bits.push(CLEAR, table.width());
            (table, previous) = (Table::new(), None);
        }
    }
    bits.push(END, table.width());
    bits.push(0, 7);
    (bits.bytes, indices)
}

struct Table {
    entries: Vec<Entry>,
    /// The indices of the last string that was found, and of the one being tried.
    best: Vec<u8>,
    trial: Vec<u8>,
    /// Codes yet to be tried, each with the length of the string that it extends.
    open: Vec<(u16, usize)>,
}

impl Table {
    fn new() -> Self {
        let entries = (0..=END).map(|code| Entry { last_index: code as u8, ..Entry::default() }).collect();
        Self { entries, best: Vec::new(), trial: Vec::new(), open: Vec::new() }
    }

    /// The bits in which a decoder with this table reads its next code.
    fn width(&self) -> u32 {
        self.entries.len().ilog2() + 1
    }

    fn add(&mut self, parent: u16, last_index: u8) -> u16 {
        let code = self.entries.len() as u16;
        let next_sibling = core::mem::replace(&mut self.entries[usize::from(parent)].first_child, code);
        self.entries.push(Entry { last_index, first_child: NONE, next_sibling });
        code
    }

    /// The code of the longest string, of at most `room` indices, that `passes` at every offset after its first.
    fn longest(&mut self, starts: [u8; 2], room: usize, passes: impl Fn(usize, u8) -> bool) -> u16 {
        let mut best_code = 0;
        self.best.clear();
        self.open.push((starts[0].into(), 0));
        self.open.extend((starts[1] != starts[0]).then_some((starts[1].into(), 0)));
        while let Some((code, before)) = self.open.pop() {
            let entry = self.entries[usize::from(code)];
            self.trial.truncate(before);
            self.trial.push(entry.last_index);
            let (length, waiting) = (before + 1, self.open.len());
            let mut child = if length < room { entry.first_child } else { NONE };
            while child != NONE {
                let next = self.entries[usize::from(child)];
                if passes(length, next.last_index) {
                    self.open.push((child, length));
                }
                child = next.next_sibling;
            }
            if self.open.len() == waiting && length > self.best.len() {
                self.best.clone_from(&self.trial);
                best_code = code;
            }
        }
        best_code
    }
}

struct Bits {
    bytes: Vec<u8>,
    pending: u32,
    count: u32,
}

impl Bits {
    fn push(&mut self, code: u16, width: u32) {
        self.pending |= u32::from(code) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(data: Vec<u8>, width: u16) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[0; 768]).unwrap();
        encoder
            .write_lzw_pre_encoded_frame(&gif::Frame { width, height: 1, buffer: data.into(), ..Default::default() })
            .unwrap();
        let file = encoder.into_inner().unwrap();
        gif::DecodeOptions::new().read_info(&file[..]).unwrap().read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn a_decoder_gets_indices_within_the_slack() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..60 {
            let (slack, most) = (round % 3, random.u8(..) >> random.u8(..8));
            let wanted: Vec<u8> = (0..random.u16(1..) >> random.u8(..12) | 1).map(|_| random.u8(..=most)).collect();
            let (data, indices) =
                compress(wanted.len(), |at| [wanted[at]; 2], |at, index| index.abs_diff(wanted[at]) <= slack);
            assert!(indices.iter().zip(&wanted).all(|(index, wanted)| index.abs_diff(*wanted) <= slack));
            assert_eq!(decoded(data, wanted.len() as u16), indices);
        }
    }
}
