//! Problem 3: finds the words outside the chain.

pub mod grid;

use grid::lines;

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
