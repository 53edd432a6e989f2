//! A value for each cell of a map.

use crate::Cell;

/// A value for each cell of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    pub width: i32,
    pub height: i32,
    pub values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid {
            width: self.width,
            height: self.height,
            values: self.values.iter().map(convert).collect(),
        }
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        ((cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32)
            .then(|| (cell.y * self.width + cell.x) as usize)
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.index(cell).map(|index| self.values[index])
    }

    pub fn set(&mut self, cell: Cell, value: T) {
        if let Some(index) = self.index(cell) {
            self.values[index] = value;
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }
}

impl Grid<u32> {
    /// Labels the 4-connected components of `unlabelled` cells, from 1. Returns their sizes,
    /// indexed by label.
    pub fn label(&mut self, unlabelled: u32) -> Vec<usize> {
        let width = self.width as usize;
        let mut sizes = vec![0];
        let mut stack = Vec::new();
        for seed in 0..self.values.len() {
            if self.values[seed] != unlabelled {
                continue;
            }
            let mut size = 0;
            stack.push(seed);
            while let Some(index) = stack.pop() {
                if self.values[index] != unlabelled {
                    continue;
                }
                // Scanline fill: a whole run of a row is labelled at once, and one cell of each
                // adjacent run is pushed.
                let row = index - index % width;
                let is_end = |&at: &usize| self.values[at] != unlabelled;
                let first = (row..index).rfind(is_end).map_or(row, |end| end + 1);
                let end = (index..row + width).find(is_end).unwrap_or(row + width);
                self.values[first..end].fill(sizes.len() as u32);
                size += end - first;
                for start in [first.checked_sub(width), Some(first + width)]
                    .into_iter()
                    .flatten()
                {
                    let mut was_open = false;
                    for (at, &value) in (start..).zip(
                        self.values
                            .get(start..start + end - first)
                            .unwrap_or_default(),
                    ) {
                        stack.extend((value == unlabelled && !was_open).then_some(at));
                        was_open = value == unlabelled;
                    }
                }
            }
            sizes.push(size);
        }
        sizes
    }
}
