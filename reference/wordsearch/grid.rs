//! Grids of letters, and the eight directions through them.

/// A way to read a word: the step from one letter to the next.
#[derive(Clone, Copy, Debug)]
pub struct Direction {
    pub name: &'static str,
    pub down: isize,
    pub right: isize,
}

const fn direction(name: &'static str, down: isize, right: isize) -> Direction {
    Direction { name, down, right }
}

/// In the order of Brock's handout, which settles ties between hits from one cell.
pub const DIRECTIONS: [Direction; 8] = [
    direction("right", 0, 1),
    direction("left", 0, -1),
    direction("up", -1, 0),
    direction("down", 1, 0),
    direction("up-right", -1, 1),
    direction("up-left", -1, -1),
    direction("down-right", 1, 1),
    direction("down-left", 1, -1),
];

/// A start cell and a direction, ordered by row, then column, then direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u32);

impl Place {
    /// Sorts after every real place.
    pub const NOWHERE: Self = Self(u32::MAX);

    /// `direction` is an index into [`DIRECTIONS`].
    pub fn new(cell: usize, direction: usize) -> Self {
        Self((cell * DIRECTIONS.len() + direction) as u32)
    }

    pub fn cell(self) -> usize {
        self.0 as usize / DIRECTIONS.len()
    }

    pub fn direction(self) -> Direction {
        DIRECTIONS[self.0 as usize % DIRECTIONS.len()]
    }
}

/// Upper-case letters in row-major order; a cell is an index into them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub height: usize,
    pub width: usize,
    pub letters: Vec<u8>,
}

impl Grid {
    pub fn row(&self, row: usize) -> &[u8] {
        &self.letters[row * self.width..][..self.width]
    }

    /// The length of the longest word that fits.
    pub fn longest_line(&self) -> usize {
        self.height.max(self.width)
    }

    /// The cells from `start` to the edge of the grid.
    pub fn ray(&self, start: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let (height, width) = (self.height, self.width);
        let first = (start / width, start % width);
        std::iter::successors(Some(first), move |&(row, column)| {
            let row = row.wrapping_add_signed(direction.down);
            let column = column.wrapping_add_signed(direction.right);
            (row < height && column < width).then_some((row, column))
        })
        .map(move |(row, column)| row * width + column)
    }

    /// Appends one line for each row, with `separator` between its letters.
    pub fn write_rows(&self, separator: char, text: &mut String) {
        for row in self.letters.chunks(self.width) {
            for &letter in row {
                text.push(char::from(letter));
                text.push(separator);
            }
            text.pop();
            text.push('\n');
        }
    }
}
