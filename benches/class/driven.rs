//! Writes a course in which the instructor's driver calls the student's class, which reads a
//! data file.

use std::path::Path;

use crate::course::Course;
use crate::generated::{Random, TESTS, put};

pub const BOOKS: usize = 1000;
const AUTHORS: usize = 40;

const CONFIG: &str = r#"[problems.shelf]
main = "ShelfDriver"
provided = ["driver"]
files = ["data"]
suite = "tests"
marks = 10
"#;

const INTERFACE: &str = "public interface Catalogue {
    int size();
    int countBy(String author);
    int pagesBetween(int firstYear, int lastYear);
    boolean remove(String title);
}
";

const DRIVER: &str = r#"import java.util.Scanner;

public class ShelfDriver {
    public static void main(String[] args) throws Exception {
        Catalogue shelf = new Shelf("books.csv");
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) {
            switch (in.next()) {
                case "count": System.out.println("books: " + shelf.countBy(in.next())); break;
                case "pages": System.out.println("pages: " + shelf.pagesBetween(in.nextInt(), in.nextInt())); break;
                default: System.out.println(shelf.remove(in.next()) ? "removed" : "not found");
            }
        }
        System.out.printf("%d left%n", shelf.size());
    }
}
"#;

const LOADERS: [&str; 4] = [
    "Scanner in = new Scanner(new File(name));
        while (in.hasNextLine()) books.add(new Book(in.nextLine()));",
    "try (BufferedReader in = new BufferedReader(new FileReader(name))) {
            for (String line; (line = in.readLine()) != null; ) books.add(new Book(line));
        }",
    "for (String line : Files.readAllLines(Paths.get(name))) books.add(new Book(line));",
    "File file = new File(name);
        if (!file.exists()) throw new FileNotFoundException(file.getAbsolutePath());
        Files.lines(file.toPath()).map(Book::new).forEach(books::add);",
];

const QUERIES: [&str; 3] = [
    "public int countBy(String author) {
        int count = 0;
        for (Book book : books) if (book.author.equals(author)) count++;
        return count;
    }
    public int pagesBetween(int first, int last) {
        int pages = 0;
        for (Book book : books) if (book.year >= first && book.year <= last) pages += book.pages;
        return pages;
    }",
    "public int countBy(String author) {
        return (int) books.stream().filter(book -> book.author.equals(author)).count();
    }
    public int pagesBetween(int first, int last) {
        return books.stream().filter(book -> book.year >= first && book.year <= last)
            .mapToInt(book -> book.pages).sum();
    }",
    "public int countBy(String author) {
        Map<String, Integer> counts = new HashMap<>();
        for (Book book : books) counts.put(book.author, counts.getOrDefault(book.author, 0) + 1);
        return counts.getOrDefault(author, 0);
    }
    public int pagesBetween(int first, int last) {
        int pages = 0;
        for (int i = 0; i < books.size(); i++) {
            Book book = books.get(i);
            if (book.year >= first && book.year <= last) pages += book.pages;
        }
        return pages;
    }",
];

/// What the right code says, and what a bug says instead. The last one crashes.
const SLIPS: [(&str, &str); 3] = [
    ("year <= last", "year < last"),
    ("books.remove(i);", ""),
    ("i < books.size(); i++) {\n            if", "i <= books.size(); i++) {\n            if"),
];

struct Book {
    title: String,
    author: String,
    year: usize,
    pages: usize,
}

/// Every second student has a bug. No two sources are the same.
pub fn write(root: &Path, students: usize) -> Course {
    assert!(!root.exists(), "{} exists already; remove it or name another", root.display());
    let random = &mut Random(TESTS);
    let book = |number| Book {
        title: format!("Title{number}"),
        author: format!("Author{}", random.below(AUTHORS)),
        year: 1900 + random.below(120),
        pages: 50 + random.below(900),
    };
    let books: Vec<Book> = (0..BOOKS).map(book).collect();
    let row =
        |book: &Book| format!("{},{},{},{}\n", book.title, book.author, book.year, book.pages);
    put(&root.join("data/books.csv"), &books.iter().map(row).collect::<String>());
    put(&root.join("driver/Catalogue.java"), INTERFACE);
    put(&root.join("driver/ShelfDriver.java"), DRIVER);
    put(&root.join("grader.toml"), CONFIG);
    for test in 0..TESTS {
        let (input, output) = commands(books.iter().collect(), &mut Random(test));
        put(&root.join(format!("tests/{test:02}.in")), &input);
        put(&root.join(format!("tests/{test:02}.out")), &output);
    }
    for student in 0..students {
        put(&root.join(format!("class/example-{student:04}/Shelf.java")), &shelf(student));
    }
    Course::read(root, &root.join("class"), &["shelf"])
}

fn commands(mut books: Vec<&Book>, random: &mut Random) -> (String, String) {
    let (mut input, mut output) = (String::new(), String::new());
    for _ in 0..1 + random.below(8) {
        let (command, answer) = match random.below(3) {
            0 => {
                let author = format!("Author{}", random.below(AUTHORS + 5));
                let count = books.iter().filter(|book| book.author == author).count();
                (format!("count {author}"), format!("books: {count}"))
            }
            1 => {
                let (first, last) = (1890 + random.below(60), 1950 + random.below(80));
                let within = books.iter().filter(|book| (first..=last).contains(&book.year));
                let pages: usize = within.map(|book| book.pages).sum();
                (format!("pages {first} {last}"), format!("pages: {pages}"))
            }
            _ => {
                let (title, before) = (format!("Title{}", random.below(2 * BOOKS)), books.len());
                books.retain(|book| book.title != title);
                let answer = if books.len() < before { "removed" } else { "not found" };
                (format!("remove {title}"), answer.to_owned())
            }
        };
        input += &format!("{command}\n");
        output += &format!("{answer}\n");
    }
    (input, format!("{output}{} left\n", books.len()))
}

fn shelf(student: usize) -> String {
    let source = format!(
        "import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Shelf implements Catalogue {{
    static final String AUTHOR = \"example {student}\";
    private final List<Book> books = new ArrayList<>();

    public Shelf(String name) throws IOException {{
        {loader}
    }}

    public int size() {{ return books.size(); }}

    {queries}

    public boolean remove(String title) {{
        for (int i = 0; i < books.size(); i++) {{
            if (books.get(i).title.equals(title)) {{
                books.remove(i);
                return true;
            }}
        }}
        return false;
    }}
}}

class Book {{
    final String title, author;
    final int year, pages;

    Book(String line) {{
        String[] fields = line.split(\",\");
        title = fields[0];
        author = fields[1];
        year = Integer.parseInt(fields[2]);
        pages = Integer.parseInt(fields[3]);
    }}
}}
",
        loader = LOADERS[(student + student / 4) % LOADERS.len()],
        queries = QUERIES[student % QUERIES.len()],
    );
    let (right, wrong) = SLIPS[student / 2 % SLIPS.len()];
    if student % 2 == 1 { source.replace(right, wrong) } else { source }
}
