//! Slides each word along every line of the grid, then marks the cells of the growing chain.

const STEPS: [(isize, isize); 8] =
    [(0, 1), (0, -1), (-1, 0), (1, 0), (-1, 1), (-1, -1), (1, 1), (1, -1)];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let size: usize = tokens.next().unwrap().parse().unwrap();
    let letters: Vec<u8> = tokens.by_ref().take(size * size).flat_map(str::bytes).collect();
    let lines = lines(size);

    let mut left: Vec<(&str, &[u32])> = Vec::new();
    for word in tokens.skip(1) {
        let spells =
            |cells: &&[u32]| cells.iter().map(|&cell| letters[cell as usize]).eq(word.bytes());
        let windows = lines.iter().flat_map(|line| line.windows(word.len()));
        let mut found: Vec<&[u32]> = windows.filter(spells).collect();
        found.sort();
        left.extend(found.into_iter().map(|cells| (word, cells)));
    }

    let mut chained = vec![false; letters.len()];
    let mut next = (!left.is_empty()).then_some(0);
    while let Some(index) = next {
        for &cell in left.remove(index).1 {
            chained[cell as usize] = true;
        }
        next = left.iter().position(|(_, cells)| cells.iter().any(|&cell| chained[cell as usize]));
    }

    if left.is_empty() {
        println!("Grid is chained.");
    }
    left.dedup_by_key(|(word, _)| *word);
    for (word, _) in left {
        println!("{word}");
    }
}

/// Every line through a square grid, in both directions, as indices into its letters.
fn lines(size: usize) -> Vec<Vec<u32>> {
    let size = size as isize;
    let inside = |&(row, column): &(isize, isize)| row.min(column) >= 0 && row.max(column) < size;
    let mut lines = Vec::new();
    for (down, right) in STEPS {
        for (row, column) in (0..size * size).map(|cell| (cell / size, cell % size)) {
            if !inside(&(row - down, column - right)) {
                let cells = (0..).map(|i| (row + i * down, column + i * right)).take_while(inside);
                lines.push(cells.map(|(row, column)| (row * size + column) as u32).collect());
            }
        }
    }
    lines
}
