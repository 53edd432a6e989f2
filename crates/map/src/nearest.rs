//! A lazy sort by distance, which gives the nearest few of many without sorting them all.

use smallvec::SmallVec;

/// How many are sorted up front. Most callers take no more.
const SORTED_UP_FRONT: usize = 10;

/// Indices, each with a distance. Among equal distances the lower index comes first.
#[derive(Default)]
pub struct NearestFirst(SmallVec<[u64; 64]>);

impl NearestFirst {
    #[inline]
    pub fn add(&mut self, distance: f32, index: usize) {
        // As integers these bits sort in the same order as the floats, negative ones included.
        let bits = (distance + 0.0).to_bits();
        let sort_key = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        self.0.push(u64::from(sort_key) << 32 | index as u64);
    }

    pub fn in_order(&mut self) -> impl Iterator<Item = usize> {
        let all = self.0.as_mut_slice();
        let sorted = if all.len() > 2 * SORTED_UP_FRONT {
            SORTED_UP_FRONT
        } else {
            all.len()
        };
        if sorted < all.len() {
            all.select_nth_unstable(sorted);
        }
        all[..sorted].sort_unstable();
        (0..all.len()).map(move |position| {
            if position == sorted {
                all[position..].sort_unstable();
            }
            all[position] as u32 as usize
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_come_out_nearest_first() {
        let distance = |index: usize| (index * 37 % 23) as f32 - 3.5;
        for count in 0..70 {
            let mut nearest = super::NearestFirst::default();
            (0..count).for_each(|index| nearest.add(distance(index), index));
            let mut sorted = Vec::from_iter(0..count);
            sorted.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            assert_eq!(Vec::from_iter(nearest.in_order()), sorted);
        }
    }
}
