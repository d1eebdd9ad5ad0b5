use super::{assert_class, course};

pub const DRIVER: &str = "import java.util.*;
public class Driver {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Shelf shelf = new Shelf(); // SECRET
        shelf.add(new Book(in.nextInt())); // SECRET
        shelf.add(new Book(in.nextInt()));
        int size = shelf.size(); // SECRET
        System.out.println(size);
    }
}
";
pub const BOOK: &str =
    "public class Book {\n    final int pages;\n    Book(int pages) { this.pages = pages; }\n}\n";
pub const SHELF: &str = "public class Shelf { int n; void add(Book book) { n += book.pages; } \
                         int size() { return n; } }\n";
pub const SETTINGS: &str = "main = \"Driver\"\nprovided = [\"driver\"]";
pub const PROVIDED: [(&str, &str); 2] =
    [("driver/Driver.java", DRIVER), ("driver/Book.java", BOOK)];

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_driver_runs_with_each_students_classes_and_replaces_their_copies() {
    let project = course(SETTINGS, &PROVIDED);
    let shelf = ("Shelf.java", SHELF);
    let wrong = &SHELF.replace("+=", "=");
    let cheat = &DRIVER.replace("println(size)", "println(3)");
    let fat_book = &BOOK.replace("= pages", "= pages + 1");
    let packaged = |text: &str| format!("package shop;\n{text}");
    let (shop_shelf, shop_book) = (&packaged(SHELF), &packaged(BOOK));
    let crlf = &format!("\u{FEFF}{}", DRIVER.replace('\n', "\r\n"));
    let with_main = &SHELF.replace("int n;", "int n; public static void main(String[] a) {}");
    let with_book = &format!("{SHELF}{}", fat_book.replace("public ", ""));
    let in_driver = &format!("{DRIVER}{}", SHELF.replace("public ", ""));
    let results = assert_class(
        &project,
        &[
            ("plain", &[shelf], "4", "!Driver.java"),
            ("untouched", &[shelf, ("Driver.java", crlf), ("Book.java", BOOK)], "4", "!edited"),
            (
                "edited",
                &[("Shelf.java", wrong), ("Driver.java", cheat)],
                "0",
                "Driver.java, which had been edited",
            ),
            ("renamed", &[shelf, ("old/Mine.java", fat_book)], "4", "in place of old/Mine.java"),
            ("second-class", &[("Shelf.java", with_book)], "4", "in place of Book in Shelf.java"),
            ("in-driver", &[("Driver.java", in_driver)], "4", "!edited"),
            (
                "own-main",
                &[("Shelf.java", with_main), ("Test.java", "class Test {")],
                "4",
                "Left out",
            ),
            (
                "maven",
                &[
                    ("src/main/java/shop/Shelf.java", shop_shelf),
                    ("src/main/java/shop/Book.java", shop_book),
                ],
                "4",
                "package, shop|!edited",
            ),
            ("copies", &[shelf, ("copy/Shelf.java", SHELF)], "4", "identical copies"),
            (
                "versions",
                &[("a/Shelf.java", wrong), ("b/Shelf.java", SHELF)],
                "needs-attention",
                "--main sum=a/Shelf.java",
            ),
            ("nothing", &PROVIDED, "missing", "There is no Shelf.java."),
            ("only-edited", &[("Driver.java", cheat)], "needs-attention", "none of this work"),
            (
                "near",
                &[("Shelve.java", &SHELF.replace("Shelf", "Shelve"))],
                "needs-attention",
                "Shelve.java",
            ),
            ("text", &[("Shelf.txt", SHELF)], "needs-attention", "Shelf.txt"),
            (
                "rust",
                &[("driver.rs", "fn main() { println!(\"3\") }")],
                "needs-attention",
                "driver.rs",
            ),
        ],
    );
    assert_eq!(results["stats"]["java"]["plain_compiles"], 0);
    assert_eq!(results["stats"]["java"]["fresh_jvms"], 0);

    project.run(&["settle", "versions", "--main", "sum=b/Shelf.java"]).exits(0);
    project.run(&["settle", "near", "--main", "sum=Shelve.java"]).exits(2).says("does not use");
    assert_class(&project, &[("versions", &[], "4", "")]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_jdks_class_does_not_pass_for_one_that_the_rest_of_the_class_wrote() {
    let driver = DRIVER.replace("int size", "new Stack<Book>().push(null); int size");
    let project = course(SETTINGS, &[("driver/Driver.java", &driver), PROVIDED[1]]);
    let shelf = ("Shelf.java", SHELF);
    let both = &[shelf, ("Stack.java", "class Stack<T> { void push(T item) {} }")];
    let class = [("ada", &both[..], "4", ""), ("bo", &[shelf], "4", ""), ("cy", &[shelf], "4", "")];
    assert_class(&project, &class);

    let borrowed = "has no Stack|2 of 3 students wrote their own";
    let class = [class[0], ("bo", both, "4", ""), ("cy", &[], "needs-attention", borrowed)];
    assert_class(&project, &class);
}

const MISFITS: [(&str, &str, &str, &str); 10] = [
    ("method", "size()", "length()", "your Shelf has no method size()"),
    ("parameters", "size()", "size(String s)", "no method size(); yours takes (String)"),
    ("private", "int size", "private int size", "size() is private in your Shelf"),
    ("constructor", "int n;", "int n; Shelf(int n) {}", "your Shelf has no constructor Shelf()"),
    ("throws", "size()", "size() throws Exception", "size() in your Shelf throws Exception"),
    ("returns", "int size", "long size", "returns long, but the provided code needs int"),
    ("void", "int size() { return n; }", "void size() {}", "size() in your Shelf returns void"),
    ("abstract", "class", "abstract class", "your Shelf is abstract"),
    ("own", "return n", "return m", "Shelf.java:1|return m"),
    ("both", "size() { return n", "length() { return m", "no method size()|return m"),
];

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_misfit_is_told_in_the_students_terms_and_hidden_code_is_never_quoted() {
    let project = course(
        &SETTINGS.replace("\"]", "\", { path = \"driver/Driver.java\", hidden = true }]"),
        &PROVIDED,
    );
    let made =
        MISFITS.map(|(_, from, to, says)| (SHELF.replace(from, to), format!("{says}|!SECRET")));
    let files = made.each_ref().map(|(text, _)| [("Shelf.java", text.as_str())]);
    let class: Vec<_> = (0..MISFITS.len())
        .map(|at| (MISFITS[at].0, &files[at][..], "compile-error", made[at].1.as_str()))
        .collect();
    assert_class(&project, &class);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_misfit_in_a_switch_a_diamond_or_a_nested_class_is_the_students() {
    let driver = "class Driver { public static void main(String[] a) {
        Q1<String> q = new Q1<>(3);
        Object node = new Q1.Node();
        switch (q.kind()) {
            case \"sum\": System.out.println(3);
        } } }";
    let work = "class Q1<T> { Q1(int n) {} static class Node {} String kind() { return \"\"; } }";
    let switch = &work.replace("String kind() { return \"\"", "int kind() { return 0");
    let (diamond, nested) = (&work.replace("int n", ""), &work.replace("static", ""));
    assert_class(
        &course(SETTINGS, &[("driver/Driver.java", driver)]),
        &[
            ("fits", &[("Q1.java", work)], "0", ""),
            ("switch", &[("Q1.java", switch)], "compile-error", "kind() in your Q1"),
            ("diamond", &[("Q1.java", diamond)], "compile-error", "your Q1 has no constructor"),
            ("nested", &[("Q1.java", nested)], "compile-error", "nested class Node must be static"),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_plain_compiler_tells_a_misfit_alike() {
    let project = course(SETTINGS, &PROVIDED);
    project.write("work/Shelf.java", SHELF.replace("size()", "length()"));
    for flags in [&[][..], &["--fresh-jvm"]] {
        let ran = project.run(&[&["check", "work"], flags].concat());
        ran.says("your Shelf has no method size() (Driver.java:8)").says("shelf.size()");
    }
}
