//! Which cells can be seen from a cell. Walls never move, so a line that was blocked once is kept as
//! a bit, and no result depends on what is kept.

use std::cell::RefCell;

use crate::search_cache::CacheKey;
use crate::{Cell, Map};

/// The side of the square of cells around a viewer for which bits are kept.
const SIDE: usize = 32;
/// The views of a square of cells of this side fit in the cache together.
const CACHE_SIDE: usize = 32;

#[derive(Clone, Default)]
struct Entry {
    key: Option<(CacheKey, Cell)>,
    hidden: [u32; SIDE],
}

thread_local! {
    static CACHE: RefCell<Vec<Entry>> = RefCell::new(vec![Entry::default(); CACHE_SIDE * CACHE_SIDE]);
}

/// The view from the middle of one cell.
pub struct View<'a> {
    map: &'a Map,
    from: Cell,
    hidden: &'a mut [u32; SIDE],
}

impl Map {
    pub fn with_view<T>(&self, from: Cell, look: impl FnOnce(View) -> T) -> T {
        CACHE.with_borrow_mut(|cache| {
            let entry = &mut cache
                [from.y as usize % CACHE_SIDE * CACHE_SIDE + from.x as usize % CACHE_SIDE];
            if entry.key.replace((self.key, from)) != Some((self.key, from)) {
                entry.hidden = [0; SIDE];
            }
            look(View {
                map: self,
                from,
                hidden: &mut entry.hidden,
            })
        })
    }
}

impl View<'_> {
    /// Whether `cell` passes `test`, and no wall hides its middle.
    #[inline]
    pub fn shows(&mut self, cell: Cell, test: impl FnOnce() -> bool) -> bool {
        let [x, y] = [cell.x - self.from.x, cell.y - self.from.y]
            .map(|offset| (offset + SIDE as i32 / 2) as usize);
        let is_kept = x < SIDE && y < SIDE;
        if is_kept && self.hidden[y] >> x & 1 == 1 || !test() {
            return false;
        }
        let is_clear = self
            .map
            .has_line_of_sight(self.from.centre(), cell.centre());
        if is_kept && !is_clear {
            self.hidden[y] |= 1 << x;
        }
        is_clear
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Terrain};

    #[test]
    fn a_view_agrees_with_rays_whatever_was_looked_at_before() {
        let map = |period| {
            let terrain = |at| {
                if at % period == 0 {
                    Terrain::Wall
                } else {
                    Terrain::Ground
                }
            };
            Map::new(
                Grid {
                    width: 50,
                    height: 20,
                    values: (1..=1000).map(terrain).collect(),
                },
                &[],
            )
        };
        let maps = [map(13), map(17)];
        for (map, x) in [(0, 5), (0, 5), (0, 37), (1, 37), (0, 5)] {
            let (map, from) = (&maps[map], Cell::new(x, 9));
            map.with_view(from, |mut view| {
                for cell in map.terrain.cells() {
                    assert_eq!(
                        view.shows(cell, || true),
                        map.has_line_of_sight(from.centre(), cell.centre())
                    );
                }
            });
        }
    }
}
