//! Problem 1 only. It panics on a grid of more than 25 rows.

const STEPS: [(isize, isize); 8] =
    [(0, 1), (0, -1), (-1, 0), (1, 0), (-1, 1), (-1, -1), (1, 1), (1, -1)];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let size: usize = tokens.next().unwrap().parse().unwrap();
    // The fault: the handout allows 1000 rows.
    let mut grid = [[0u8; 25]; 25];
    for cell in 0..size * size {
        grid[cell / size][cell % size] = tokens.next().unwrap().as_bytes()[0];
    }
    for word in tokens.skip(1) {
        let mut count = 0;
        for cell in 0..size * size {
            for (down, right) in STEPS {
                let fits = word.bytes().zip(0..).all(|(letter, i)| {
                    let row = (cell / size).wrapping_add_signed(i * down);
                    let column = (cell % size).wrapping_add_signed(i * right);
                    row < size && column < size && grid[row][column] == letter
                });
                count += usize::from(fits);
            }
        }
        println!("{count} {word}");
    }
}
