//! Taking the nearest few of many, without sorting them all.

use smallvec::SmallVec;

/// As many as are mostly wanted.
const FIRST_FEW: usize = 10;

/// Numbers, each with a distance. Among equal distances the lower number comes first.
#[derive(Default)]
pub(super) struct Nearest(SmallVec<[u64; 64]>);

impl Nearest {
    #[inline]
    pub fn add(&mut self, distance: f32, number: usize) {
        // As whole numbers these bits sort as the floats do, those below 0 included.
        let bits = (distance + 0.0).to_bits();
        let rising = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        self.0.push(u64::from(rising) << 32 | number as u64);
    }

    pub fn in_order(&mut self) -> impl Iterator<Item = usize> {
        let all = self.0.as_mut_slice();
        let sorted = if all.len() > 2 * FIRST_FEW { FIRST_FEW } else { all.len() };
        if sorted < all.len() {
            all.select_nth_unstable(sorted);
        }
        all[..sorted].sort_unstable();
        (0..all.len()).map(move |at| {
            if at == sorted {
                all[at..].sort_unstable();
            }
            all[at] as u32 as usize
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_come_out_nearest_first() {
        let distance = |number: usize| (number * 37 % 23) as f32 - 3.5;
        for count in 0..70 {
            let mut nearest = super::Nearest::default();
            (0..count).for_each(|number| nearest.add(distance(number), number));
            let mut sorted = Vec::from_iter(0..count);
            sorted.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            assert_eq!(Vec::from_iter(nearest.in_order()), sorted);
        }
    }
}
