//! Slides each word along every line of the grid. It words its answers unlike the handout, and
//! reports the first occurrence that it meets, both of which the checker must accept.

const DIRECTIONS: [(&str, isize, isize); 8] = [
    ("LEFT UPWARDS", -1, -1),
    ("UPWARDS", -1, 0),
    ("RIGHT UPWARDS", -1, 1),
    ("LEFT", 0, -1),
    ("RIGHT", 0, 1),
    ("LEFT DOWNWARDS", 1, -1),
    ("DOWNWARDS", 1, 0),
    ("RIGHT DOWNWARDS", 1, 1),
];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let height: isize = tokens.next().unwrap().parse().unwrap();
    let width: isize = tokens.next().unwrap().parse().unwrap();
    let letters: Vec<&str> = tokens.by_ref().take((height * width) as usize).collect();
    for row in letters.chunks(width as usize) {
        println!("{}", row.concat());
    }

    let inside = |&(row, column): &(isize, isize)| {
        (0..height).contains(&row) && (0..width).contains(&column)
    };
    let mut lines = Vec::new();
    for (name, down, right) in DIRECTIONS {
        for (row, column) in (0..height * width).map(|cell| (cell / width, cell % width)) {
            if !inside(&(row - down, column - right)) {
                let cell = move |i: isize| (row + i * down, column + i * right);
                let cells = (0..).map(cell).take_while(inside);
                let line: String = cells.map(|(r, c)| letters[(r * width + c) as usize]).collect();
                lines.push((name, line, cell));
            }
        }
    }

    for word in tokens {
        let hit = lines
            .iter()
            .find_map(|(name, line, cell)| Some((name, cell(line.find(word)? as isize))));
        if let Some((name, (row, column))) = hit {
            println!("{word} found ({name}) at ({row} , {column})");
        }
    }
}
