//! A value for each cell of a map.

use super::Cell;

/// A value for each cell of a map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid<T> {
    pub width: i32,
    pub height: i32,
    pub values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { width: self.width, height: self.height, values: self.values.iter().map(convert).collect() }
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
