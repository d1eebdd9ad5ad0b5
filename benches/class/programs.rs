//! Submissions in the styles that beginners write: each student gets a mixture of their own.

use crate::generated::Language;

pub const MAINS: [&str; 3] = ["Summary", "Frequent", "Islands"];

/// What each problem's right code says, and what its bug says instead.
type Slip = (&'static str, &'static str);

/// Ways of defining `word()`, which reads the next token.
const READERS: [&str; 3] = [
    "static Scanner in = new Scanner(System.in);
    static String word() { return in.next(); }
    static int number() { return in.nextInt(); }",
    "static BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    static StringTokenizer tokens = new StringTokenizer(\"\");
    static String word() throws IOException {
        while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(in.readLine());
        return tokens.nextToken();
    }
    static int number() throws IOException { return Integer.parseInt(word()); }",
    "static Scanner in = new Scanner(System.in);
    static Deque<String> pending = new ArrayDeque<>();
    static String word() {
        if (pending.isEmpty()) pending.addAll(Arrays.asList(in.nextLine().trim().split(\"\\\\s+\")));
        return pending.poll();
    }
    static int number() { return Integer.parseInt(word()); }",
];

const PRINTERS: [&str; 4] = [
    "System.out.println(label + \" \" + value);",
    "System.out.printf(\"%s %d%n\", label, value);",
    "System.out.print(new StringBuilder(label).append(' ').append(value).append('\\n'));",
    "System.out.println(String.format(\"%s %d\", label, value));",
];

const ENDINGS: [&str; 5] = ["", "in.close();", "", "System.exit(0);", "in.close();"];

/// For each problem, two bodies of `main`, each with its helpers.
const JAVA: [[(&str, &str); 2]; 3] = [
    [
        (
            "int n = number(), sum = 0, min = Integer.MAX_VALUE, max = Integer.MIN_VALUE;
        for (int i = 0; i < n; i++) {
            int value = number();
            sum += value;
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        show(\"sum\", sum);
        show(\"min\", min);
        show(\"max\", max);",
            "",
        ),
        (
            "List<Integer> values = new ArrayList<>();
        for (int n = number(); n > 0; n--) values.add(number());
        show(\"sum\", values.stream().mapToInt(Integer::intValue).sum());
        show(\"min\", Collections.min(values));
        show(\"max\", values.stream().reduce(Integer.MIN_VALUE, (a, b) -> a > b ? a : b));",
            "",
        ),
    ],
    [
        (
            "Map<String, Integer> counts = new TreeMap<>();
        for (int n = number(); n > 0; n--) counts.merge(word().toLowerCase(), 1, Integer::sum);
        counts.forEach((word, count) -> show(word, count));",
            "",
        ),
        (
            "HashMap<String, Integer> counts = new HashMap<>();
        for (int n = number(); n > 0; n--) {
            String word = word().toLowerCase();
            counts.put(word, counts.getOrDefault(word, 0) + 1);
        }
        ArrayList<String> words = new ArrayList<>(counts.keySet());
        Collections.sort(words);
        for (String word : words) show(word, counts.get(word));",
            "",
        ),
    ],
    [
        (
            "int rows = number(), columns = number(), count = 0;
        char[][] grid = new char[rows][];
        for (int r = 0; r < rows; r++) grid[r] = word().toCharArray();
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++)
                if (sink(grid, r, c)) count++;
        show(\"islands\", count);",
            "static boolean sink(char[][] grid, int r, int c) {
        if (r < 0 || r >= grid.length || c < 0 || c >= grid[r].length) return false;
        if (grid[r][c] != '#') return false;
        grid[r][c] = '.';
        for (int d = -1; d <= 1; d += 2) {
            sink(grid, r + d, c);
            sink(grid, r, c + d);
        }
        return true;
    }",
        ),
        (
            "int rows = number(), columns = number(), count = 0;
        Set<Cell> land = new HashSet<>();
        for (int r = 0; r < rows; r++) {
            String line = word();
            for (int c = 0; c < columns; c++) if (line.charAt(c) == '#') land.add(new Cell(r, c));
        }
        for (; !land.isEmpty(); count++) {
            Queue<Cell> queue = new LinkedList<>(List.of(land.iterator().next()));
            while (!queue.isEmpty()) {
                Cell cell = queue.poll();
                if (!land.remove(cell)) continue;
                int r = cell.r, c = cell.c;
                for (int d = -1; d <= 1; d += 2) {
                    queue.add(new Cell(r + d, c));
                    queue.add(new Cell(r, c + d));
                }
            }
        }
        show(\"islands\", count);",
            "static class Cell {
        final int r, c;
        Cell(int r, int c) { this.r = r; this.c = c; }
        @Override public int hashCode() { return Objects.hash(r, c); }
        @Override public boolean equals(Object other) {
            if (other == null || getClass() != other.getClass()) return false;
            return r == ((Cell) other).r && c == ((Cell) other).c;
        }
    }",
        ),
    ],
];

const JAVA_SLIPS: [Slip; 3] =
    [("Integer.MIN_VALUE", "0"), (".toLowerCase()", ""), ("(grid, r, c + d)", "(grid, r, c + 1)")];

const RUST: [&str; 3] = [
    "let values: Vec<i64> = words.skip(1).map(|word| word.parse().unwrap()).collect();
    println!(\"sum {}\", values.iter().sum::<i64>());
    println!(\"min {}\", values.iter().min().unwrap());
    println!(\"max {}\", values.iter().fold(i64::MIN, |a, b| a.max(*b)));",
    "let mut counts = std::collections::BTreeMap::new();
    for word in words.skip(1) {
        *counts.entry(word.to_lowercase()).or_insert(0) += 1;
    }
    counts.iter().for_each(|(word, count)| println!(\"{word} {count}\"));",
    "fn sink(grid: &mut [Vec<u8>], r: usize, c: usize) -> bool {
        let Some(cell @ b'#') = grid.get_mut(r).and_then(|row| row.get_mut(c)) else { return false };
        *cell = b'.';
        for d in [usize::MAX, 1] {
            sink(grid, r.wrapping_add(d), c);
            sink(grid, r, c.wrapping_add(d));
        }
        true
    }
    let mut grid: Vec<Vec<u8>> = words.skip(2).map(|row| row.into()).collect();
    let (rows, columns) = (grid.len(), grid[0].len());
    let count = (0..rows * columns).filter(|n| sink(&mut grid, n / columns, n % columns)).count();
    println!(\"islands {count}\");",
];

const RUST_SLIPS: [Slip; 3] =
    [("i64::MIN", "0"), (".to_lowercase()", ""), ("c.wrapping_add(d)", "c + 1")];

pub fn java(problem: usize, student: usize, has_bug: bool) -> String {
    let (body, helpers) = JAVA[problem][student / 6 % 2];
    let source = format!(
        "import java.io.*;
import java.util.*;

public class {main} {{
    static final String AUTHOR = \"example {student}\";
    {reader}

    static void show(String label, int value) {{ {printer} }}

    {helpers}

    public static void main(String[] args) throws IOException {{
        {body}
        {ending}
    }}
}}
",
        main = MAINS[problem],
        reader = READERS[student % READERS.len()],
        printer = PRINTERS[student / 2 % PRINTERS.len()],
        ending = ENDINGS[student % ENDINGS.len()],
    );
    let (right, wrong) = JAVA_SLIPS[problem];
    if !has_bug {
        return source;
    }
    source.replace(right, wrong).replace("Cell(r, c + d)", "Cell(r, c + 1)")
}

pub fn rust(problem: usize, student: usize, has_bug: bool) -> String {
    let source = format!(
        "fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).expect(\"example {student}\");
    let words = text.split_whitespace();
    {}
}}
",
        RUST[problem]
    );
    let (right, wrong) = RUST_SLIPS[problem];
    if has_bug { source.replace(right, wrong) } else { source }
}

pub fn only_main(language: Language, name: &str, body: &str) -> String {
    match language {
        Language::Java => format!(
            "public class {name} {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
        ),
        Language::Rust => format!("fn main() {{ {body} }}"),
    }
}
