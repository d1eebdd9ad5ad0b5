use super::{assert_class, course};

const READ: &str = "let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_whitespace().map(|word| word.parse::<i64>().unwrap());";
const BOOK: &str = "pub struct Book(pub i64);\n";
const SHELF: &str = "use crate::book::Book;
pub struct Shelf { n: i64 }
impl Shelf {
    pub fn new() -> Self { Self { n: 0 } }
    pub fn add(&mut self, book: Book) { self.n += book.0 }
    pub fn size(&self) -> i64 { self.n }
}
";
const MANIFEST: &str = "[package]\nname = \"shop\"\nedition = \"2021\"\n";

fn driver(imports: &str) -> String {
    format!(
        "{imports} // SECRET\nfn main() {{\n    {READ}\n    let mut shelf = Shelf::new(); // SECRET
    numbers.for_each(|pages| shelf.add(Book(pages))); // SECRET
    let size: i64 = shelf.size(); // SECRET
    assert!(size != 99 || \"SECRET\".is_empty());\n    println!(\"{{size}}\");\n}}\n"
    )
}

fn module_driver() -> String {
    driver("mod book; mod shelf; use book::Book; use shelf::Shelf;")
}

#[test]
fn a_provided_main_takes_the_students_module_and_is_never_quoted() {
    let main = &module_driver();
    let settings = "provided = [{ path = \"driver\", hidden = true }]";
    let project = course(settings, &[("driver/main.rs", main), ("driver/book.rs", BOOK)]);
    let with = |from: &str, to: &str| SHELF.replace(from, to);
    let added = |text: &str| format!("{SHELF}{text}");
    assert_class(
        &project,
        &[
            (
                "own-main",
                &[
                    ("work/Shelf (1).rs", &added("fn main() {}")),
                    ("work/book/mod.rs", "struct Book;"),
                ],
                "4",
                "book/mod.rs, which differs",
            ),
            (
                "asserts",
                &[("shelf.rs", &with("{ self.n }", "{ 99 }"))],
                "0",
                "assertion failed|in the provided code|!SECRET",
            ),
            (
                "method",
                &[("shelf.rs", &with("size", "len"))],
                "compile-error",
                "your Shelf has no method size()|!SECRET",
            ),
            (
                "peeks",
                &[("shelf.rs", &added("compile_error!(include_str!(\"main.rs\"));"))],
                "needs-attention",
                "include_str!|!SECRET",
            ),
            (
                "nothing",
                &[("main.rs", main), ("book.rs", BOOK)],
                "missing",
                "There is no shelf.rs.",
            ),
            ("near", &[("shelv.rs", SHELF)], "needs-attention", "--main sum=shelv.rs"),
            (
                "library",
                &[("Cargo.toml", MANIFEST), ("src/lib.rs", SHELF)],
                "needs-attention",
                "--main sum=src/lib.rs",
            ),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_misfit_of_a_module_is_told_in_the_students_terms() {
    let settings = "main = \"Driver\"\nprovided = [{ path = \"driver\", hidden = true }]";
    let project =
        course(settings, &[("driver/driver.rs", &module_driver()), ("driver/book.rs", BOOK)]);
    let misfits = [
        ("type", "Shelf", "Rack", "your shelf has no Shelf"),
        ("private-type", "pub struct", "struct", "your Shelf is private"),
        ("private", "pub fn size", "fn size", "your size() is private"),
        ("function", "fn new", "fn make", "your Shelf has no function new()"),
        ("parameters", "size(&self)", "size(&self, _: u8)", "your size() has the wrong parameters"),
        ("returns", "i64 { self.n }", "u8 { 0 }", "expected `i64`, found `u8`"),
        ("moves", "&mut self", "mut self", "your add() does not fit"),
        ("own", "book.0", "Book().0", "shelf.rs:5"),
        (
            "included",
            "use crate",
            "#[path = \"./driver.rs\"] mod again; fn f() { x } use crate",
            "`x`",
        ),
    ];
    let made = misfits
        .map(|(_, from, to, says)| (SHELF.replace(from, to), format!("{says}|!SECRET|!pub i64")));
    let files = made.each_ref().map(|(text, _)| [("shelf.rs", text.as_str())]);
    let class: Vec<_> = (0..misfits.len())
        .map(|at| (misfits[at].0, &files[at][..], "compile-error", made[at].1.as_str()))
        .collect();
    assert_class(&project, &class);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_moved_value_and_a_spare_variant_or_field_name_their_own_item() {
    let main = "mod shelf; use shelf::*;\nfn main() {
        let pair = Pair::new();
        let total = pair.sum() + pair.zero(); // SECRET
        let Pair { a: _ } = Pair::new();
        match kind() { Kind::One => println!(\"{total}\") }\n}";
    let shelf = "pub enum Kind { One }\npub fn kind() -> Kind { Kind::One }
        pub struct Pair { pub a: u8 }\nimpl Pair {\npub fn new() -> Self { Self { a: 3 } }
        pub fn sum(&self) -> u8 { 3 }\npub fn zero(&self) -> u8 { 0 }\n}";
    let settings = "provided = [{ path = \"driver\", hidden = true }]";
    let moves = &shelf.replace("sum(&self", "sum(self");
    let variant = &shelf.replace("{ One }", "{ One, Two }");
    let field = &shelf.replace("a: u8", "a: u8, pub b: u8").replace("a: 3", "a: 3, b: 0");
    assert_class(
        &course(settings, &[("driver/main.rs", main)]),
        &[
            ("moves", &[("shelf.rs", moves)], "compile-error", "your sum() takes a value|!SECRET"),
            ("variant", &[("shelf.rs", variant)], "compile-error", "your Kind has variants"),
            ("field", &[("shelf.rs", field)], "compile-error", "your Pair has fields"),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_provided_package_takes_the_students_library_whatever_theirs_is_called() {
    let main = &driver("use shop::{Shelf, book::Book};");
    let library = &format!("pub mod book;\n{SHELF}");
    let own_book = &format!("pub mod book {{ pub struct Book(pub u8); }}\n{SHELF}");
    let files = [
        ("shop/Cargo.toml", MANIFEST),
        ("shop/src/main.rs", main),
        ("shop/src/book.rs", BOOK),
        ("shop/src/lib.rs", library),
    ];
    let sources = "\"shop/src/main.rs\", \"shop/src/book.rs\"]\nreference = \"shop\"";
    let with_manifest =
        course(&format!("main = \"shop\"\nprovided = [\"shop/Cargo.toml\", {sources}"), &files);
    assert_class(
        &with_manifest,
        &[
            ("bare", &[("lib.rs", own_book)], "4", "in place of mod book in lib.rs"),
            (
                "renamed",
                &[
                    ("a/Cargo.toml", &MANIFEST.replace("shop", "mine")),
                    ("a/src/lib.rs", library),
                    ("a/src/main.rs", "fn main() {}"),
                    ("a/build.rs", "broken"),
                ],
                "4",
                "src/main.rs, which had been edited",
            ),
            (
                "method",
                &[("src/lib.rs", &library.replace("size", "len"))],
                "compile-error",
                "your Shelf has no method size()|shelf.size()",
            ),
            ("nothing", &files[..3], "missing", "There is no lib.rs."),
        ],
    );
    let without = course("provided = [\"shop/src/main.rs\"]", &files);
    let own = [
        ("Cargo.toml", &*MANIFEST.replace("shop", "mine")),
        ("src/lib.rs", library),
        ("src/book.rs", BOOK),
    ];
    assert_class(&without, &[("renamed", &own, "4", "")]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_students_main_uses_a_provided_module_or_library() {
    let adder = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";
    let main = |lead: &str| {
        format!("{lead}\nfn main() {{ {READ} println!(\"{{}}\", numbers.fold(0, adder::add)); }}")
    };
    let wrong = &adder.replace('+', "-");
    let module = course("main = \"Sum\"\nprovided = [\"adder.rs\"]", &[("adder.rs", adder)]);
    assert_class(
        &module,
        &[
            (
                "edited",
                &[("sum.rs", &main("mod adder;")), ("Adder.rs", wrong)],
                "4",
                "Adder.rs, which had been edited",
            ),
            (
                "by-path",
                &[("sum.rs", &main("#[path = \"x.rs\"] mod adder;")), ("x.rs", wrong)],
                "4",
                "mod adder in sum.rs",
            ),
            (
                "package",
                &[
                    ("Cargo.toml", &MANIFEST.replace("shop", "sum")),
                    ("src/main.rs", &main("mod adder;")),
                ],
                "4",
                "",
            ),
        ],
    );
    let files =
        [("start/Cargo.toml", &*MANIFEST.replace("shop", "adder")), ("start/src/lib.rs", adder)];
    assert_class(
        &course("provided = [\"start\"]", &files),
        &[("bare", &[("main.rs", &main(""))], "4", "")],
    );
}
