//! A set of cells of a grid, one bit each, with the floods and dilations that the arguments need.

use std::ops::Range;

/// Rows run along x and fill whole words. Row `y + height * z` holds the cells with that y and z.
#[derive(Clone, PartialEq)]
pub(crate) struct Bits {
    /// The words in a row.
    width: usize,
    height: usize,
    depth: usize,
    words: Vec<u64>,
}

/// The words that a run of cells falls in, each with the run's bits.
fn masks(run: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (run.start / 64..run.end.div_ceil(64)).map(move |word| {
        let (below, above) = (run.start.saturating_sub(64 * word), (64 * word + 64).saturating_sub(run.end));
        (word, (u64::MAX << below) & (u64::MAX >> above))
    })
}

fn merge(into: &mut [u64], from: &[u64]) {
    into.iter_mut().zip(from).for_each(|(into, from)| *into |= from);
}

/// Merges `from` into `into`, moved by `shift` words both ways.
fn merge_both_ways(into: &mut [u64], from: &[u64], shift: usize) {
    if shift < into.len() {
        merge(&mut into[shift..], from);
        merge(into, &from[shift..]);
    }
}

/// Adds the neighbours along x.
fn widen(words: &mut [u64], width: usize) {
    for row in words.chunks_exact_mut(width) {
        let mut before = 0;
        for at in 0..width {
            let (word, after) = (row[at], row.get(at + 1).copied().unwrap_or(0));
            row[at] = word | (word << 1) | (word >> 1) | (before >> 63) | (after << 63);
            before = word;
        }
    }
}

/// Spreads the bits of a row over the runs of `open` that they lie in.
fn fill_runs(row: &mut [u64], open: &[u64]) {
    // Adding a bit to a run carries it to the run's top.
    let upwards = |seeds: u64, open: u64| (open & !open.wrapping_add(seeds)) | seeds;
    let mut carry = 0;
    for (word, &open) in row.iter_mut().zip(open) {
        *word = upwards(*word | (carry & open), open);
        carry = *word >> 63;
    }
    carry = 0;
    for (word, &open) in row.iter_mut().zip(open).rev() {
        let open = open.reverse_bits();
        *word = upwards(word.reverse_bits() | (carry & open), open).reverse_bits();
        carry = *word & 1;
    }
}

impl Bits {
    /// No cell of a grid of these counts. The first is a multiple of 64.
    pub fn new([length, height, depth]: [usize; 3]) -> Self {
        Self { width: length / 64, height, depth, words: vec![0; length / 64 * height * depth] }
    }

    fn empty(&self) -> Self {
        Self::new([64 * self.width, self.height, self.depth])
    }

    pub fn rows(&self) -> usize {
        self.height * self.depth
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.width..][..self.width]
    }

    pub fn has(&self, row: usize, x: usize) -> bool {
        self.words[row * self.width + x / 64] >> (x % 64) & 1 == 1
    }

    pub fn insert(&mut self, row: usize, run: Range<usize>) {
        masks(run).for_each(|(word, mask)| self.words[row * self.width + word] |= mask);
    }

    /// The first cell of a run that is in the set.
    pub fn first_in(&self, row: usize, run: Range<usize>) -> Option<usize> {
        masks(run).find_map(|(word, mask)| {
            let found = self.words[row * self.width + word] & mask;
            (found != 0).then(|| 64 * word + found.trailing_zeros() as usize)
        })
    }

    /// The longest runs of a row.
    pub fn runs(&self, row: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        let (words, length, mut from) = (self.row(row), 64 * self.width, 0);
        std::iter::from_fn(move || {
            let start = self.first_in(row, from..length)?;
            let end = masks(start..length).find_map(|(word, mask)| {
                let gaps = !words[word] & mask;
                (gaps != 0).then(|| 64 * word + gaps.trailing_zeros() as usize)
            });
            from = end.unwrap_or(length);
            Some(start..from)
        })
    }

    pub fn complement(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self
    }

    pub fn union(mut self, other: &Self) -> Self {
        merge(&mut self.words, &other.words);
        self
    }

    pub fn intersection(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
        self
    }

    /// The cells at the grid's border, and those of this set that are joined to them face to face.
    pub fn flooded(&self) -> Self {
        let (height, length) = (self.height, 64 * self.width);
        let mut wet = self.empty();
        for row in 0..self.rows() {
            if [0, height - 1].contains(&(row % height)) || [0, self.depth - 1].contains(&(row / height)) {
                wet.insert(row, 0..length);
            }
            wet.insert(row, 0..1);
            wet.insert(row, length - 1..length);
        }
        self.flooded_from(wet)
    }

    /// The cells of `wet`, and those of this set that are joined to them face to face. The border must be all wet, or
    /// in neither set.
    pub fn flooded_from(&self, mut wet: Self) -> Self {
        let (width, height, open) = (self.width, self.height, self.clone().union(&wet));
        wet.words.chunks_exact_mut(width).zip(open.words.chunks_exact(width)).for_each(|(w, o)| fill_runs(w, o));
        // The rows at the border do not change, so it does no harm that the last of one plane adjoins the first of the next.
        let inner = height..self.rows() - height;
        loop {
            let mut changed = false;
            for row in inner.clone().chain(inner.clone().rev()) {
                let mut gained = 0;
                for at in row * width..(row + 1) * width {
                    let [a, b] = [width, width * height].map(|step| wet.words[at - step] | wet.words[at + step]);
                    let new = (a | b) & open.words[at] & !wet.words[at];
                    wet.words[at] |= new;
                    gained |= new;
                }
                if gained != 0 {
                    fill_runs(&mut wet.words[row * width..][..width], open.row(row));
                    changed = true;
                }
            }
            if !changed {
                return wet;
            }
        }
    }

    /// With the 26 neighbours of each cell.
    pub fn stepped(mut self) -> Self {
        let plane = self.width * self.height;
        widen(&mut self.words, self.width);
        let mut wider = self.clone();
        for (into, from) in wider.words.chunks_exact_mut(plane).zip(self.words.chunks_exact(plane)) {
            merge_both_ways(into, from, self.width);
        }
        self.words.copy_from_slice(&wider.words);
        merge_both_ways(&mut self.words, &wider.words, plane);
        self
    }

    /// The cells with some point within `radius` cells of some point of this set.
    pub fn partly_within(&self, radius: f64) -> Self {
        self.dilated(radius, |offset| offset.saturating_sub(1))
    }

    /// The cells whose every point is within `radius` cells of every point of one cell of this set.
    pub fn wholly_within(&self, radius: f64) -> Self {
        self.dilated(radius, |offset| offset + 1)
    }

    /// The cells whose every point is within `radius` cells of some point of this set.
    pub fn shifted_within(&self, radius: f64) -> Self {
        self.dilated(radius, |offset| offset)
    }

    /// Dilates by the offsets whose three lengths, as `length` measures them, make at most `radius`.
    fn dilated(&self, radius: f64, length: fn(usize) -> usize) -> Self {
        let fits =
            |offset: [usize; 3]| offset.iter().map(|&k| length(k).pow(2)).sum::<usize>() as f64 <= radius * radius;
        let fitting = |offset: &dyn Fn(usize) -> [usize; 3]| (0..).take_while(|&k| fits(offset(k))).count();
        let reach = if radius >= 0.0 { fitting(&|x| [x, 0, 0]) } else { 0 };
        // For each offset in z and y, the largest in x.
        let widest: Vec<Vec<usize>> =
            (0..reach).map(|z| (0..fitting(&|y| [0, y, z])).map(|y| fitting(&|x| [x, y, z]) - 1).collect()).collect();
        let (plane, mut all) = (self.width * self.height, self.empty());
        let planes: Vec<_> =
            self.words.chunks_exact(plane).map(|p| p.iter().any(|&word| word != 0).then_some(p)).collect();
        let (mut pair, mut by_width) = (vec![0; plane], vec![0; plane * reach]);
        for (z, out) in all.words.chunks_exact_mut(plane).enumerate() {
            by_width.fill(0);
            for (offset, widest) in widest.iter().enumerate() {
                let sources = [z.wrapping_sub(offset), z + offset].map(|z| planes.get(z).copied().flatten());
                if sources.iter().all(Option::is_none) {
                    continue;
                }
                pair.fill(0);
                sources.into_iter().flatten().for_each(|source| merge(&mut pair, source));
                for (y, &x) in widest.iter().enumerate() {
                    merge_both_ways(&mut by_width[x * plane..][..plane], &pair, y * self.width);
                }
            }
            // Horner's scheme: what comes first is widened most often.
            for rows in by_width.chunks_exact(plane).rev() {
                widen(out, self.width);
                merge(out, rows);
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use feeler_geom::Rng;
    use std::collections::BTreeSet;

    const COUNTS: [usize; 3] = [128, 9, 8];

    fn cells() -> impl Iterator<Item = [usize; 3]> {
        (0..COUNTS.iter().product()).map(|k| [k % COUNTS[0], k / COUNTS[0] % COUNTS[1], k / COUNTS[0] / COUNTS[1]])
    }

    fn bits(cells: &BTreeSet<[usize; 3]>) -> Bits {
        let mut bits = Bits::new(COUNTS);
        cells.iter().for_each(|&[x, y, z]| bits.insert(y + COUNTS[1] * z, x..x + 1));
        bits
    }

    fn random(seed: u64, one_in: usize) -> BTreeSet<[usize; 3]> {
        let mut rng = Rng::new(seed);
        cells().filter(|_| rng.below(one_in) == 0).collect()
    }

    #[test]
    fn dilations_match_their_definitions() {
        let some = random(1, 400);
        let within = |radius: f64, more: f64| {
            let is_near = |a: &[usize; 3], b: &[usize; 3]| {
                (0..3).map(|k| (a[k].abs_diff(b[k]) as f64 + more).max(0.0).powi(2)).sum::<f64>() <= radius * radius
            };
            bits(&cells().filter(|a| some.iter().any(|b| is_near(a, b))).collect())
        };
        for radius in [0.0, 1.5, 2.0, 3.7, 10.2] {
            assert!(bits(&some).partly_within(radius) == within(radius, -1.0), "{radius}");
            assert!(bits(&some).shifted_within(radius) == within(radius, 0.0), "{radius}");
            assert!(bits(&some).wholly_within(radius) == within(radius, 1.0), "{radius}");
        }
        assert!(bits(&some).stepped() == within(0.0, -1.0));
    }

    #[test]
    fn a_flood_matches_a_search() {
        for one_in in [2, 3, 4] {
            let open = random(2, one_in);
            let mut todo: Vec<_> = cells().filter(|c| (0..3).any(|k| c[k] == 0 || c[k] == COUNTS[k] - 1)).collect();
            let mut wet: BTreeSet<_> = todo.iter().copied().collect();
            while let Some(cell) = todo.pop() {
                for (axis, step) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
                    let mut next = cell;
                    next[axis] = next[axis].wrapping_add_signed(step);
                    todo.extend((open.contains(&next) && wet.insert(next)).then_some(next));
                }
            }
            assert!(bits(&open).flooded() == bits(&wet));
        }
    }
}
