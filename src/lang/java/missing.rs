//! Tells a class that we lack from an ordinary mistake, by `javac`'s message.

use crate::prelude::*;

/// Top-level packages of the JDK. An unknown package beneath them is a misspelling.
const JDK_ROOTS: [&str; 4] = ["java", "javax", "jdk", "sun"];

/// What is left of a JDK package's name when `java.` is forgotten.
const JDK_PACKAGES: [&str; 8] = ["awt", "io", "lang", "math", "nio", "text", "time", "util"];

/// Every compile error, as `javac` lays it out in English.
struct Complaint<'a> {
    file: &'a str,
    message: &'a str,
    source_line: &'a str,
    /// Such as `class Circle`.
    symbol: Option<&'a str>,
    /// Such as `package shapes`.
    location: Option<&'a str>,
}

/// What the program might have meant by a name.
pub struct KnownClasses<'a> {
    /// Internal names, such as `shapes/Circle`.
    pub library_classes: &'a [String],
    /// By the paths that the message uses.
    pub sources: &'a FileSet,
    pub folder: &'a str,
}

/// Why a person must look, if the program needs a package or library class that is not here.
pub fn explain(message: &str, known: &KnownClasses<'_>) -> Option<Explanation> {
    let lacking: BTreeSet<String> =
        complaints(message).iter().filter_map(|complaint| known.lacking(complaint)).collect();
    let list = lacking.into_iter().take(5).join(", ");
    let what = format!("The program needs {list}, which neither it nor the course supplies.");
    (!list.is_empty()).then(|| Explanation::new(what, "add it to the problem's `libraries`"))
}

fn complaints(message: &str) -> Vec<Complaint<'_>> {
    let mut found: Vec<Complaint<'_>> = Vec::new();
    let mut lines = message.lines();
    while let Some(line) = lines.next() {
        let header = (line.split_once(": error: "))
            .and_then(|(place, message)| Some((place.rsplit_once(':')?.0, message)));
        if let Some((file, message)) = header {
            let source_line = lines.next().unwrap_or("");
            found.push(Complaint { file, message, source_line, symbol: None, location: None });
        } else if let Some(last) = found.last_mut() {
            let detail = |label| line.trim_start().strip_prefix(label).map(str::trim);
            last.symbol = last.symbol.or(detail("symbol:"));
            last.location = last.location.or(detail("location:"));
        }
    }
    found
}

impl KnownClasses<'_> {
    fn lacking(&self, complaint: &Complaint<'_>) -> Option<String> {
        let absent = complaint.message.strip_prefix("package ");
        if let Some(package) = absent.and_then(|rest| rest.strip_suffix(" does not exist")) {
            // Elsewhere, `system.out.println` gets the same message.
            let is_imported = imports(complaint.source_line).any(|name| name.starts_with(package));
            return (is_imported && !self.is_misspelt_package(package))
                .then(|| format!("the package {package}"));
        }
        let (kind, name) = complaint.symbol?.split_once(' ')?;
        let is_qualifier = kind == "variable"
            && name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && complaint.source_line.contains(&format!("{name}."));
        if kind != "class" && !is_qualifier {
            return None;
        }
        let package = match complaint.location.and_then(|place| place.strip_prefix("package ")) {
            Some(package) => (self.library_packages().find(|known| known == package))
                .filter(|_| !self.library_names().any(|known| is_near(name, known)))?,
            None if self.could_mean_another_class(name) => return None,
            None => self.library_imported_whole(complaint.file)?,
        };
        Some(format!("the class {package}.{name}"))
    }

    fn is_misspelt_package(&self, package: &str) -> bool {
        let root = package.split('.').next().unwrap_or(package);
        let own = self.sources.keys().filter_map(|path| package_of(path.as_str()));
        JDK_ROOTS.contains(&root)
            || (root != "javafx" && is_near(root, "java"))
            || (JDK_PACKAGES.contains(&root) && (root != "io" || package == "io"))
            || self.library_packages().chain(own).any(|known| is_near(package, &known))
    }

    /// A slip in the name of a class that we have, or a forgotten import.
    fn could_mean_another_class(&self, name: &str) -> bool {
        let texts = || self.sources.values().filter_map(|bytes| str::from_utf8(bytes).ok());
        let mut known = (self.library_names())
            .chain(super::allowed::simple_names())
            .chain(texts().flat_map(declared_types));
        !name.starts_with(char::is_uppercase)
            || name.len() <= 2
            || known.any(|known| is_near(name, known))
    }

    fn library_imported_whole(&self, file: &str) -> Option<String> {
        let file = file.replace('\\', "/");
        let path = file.strip_prefix(self.folder)?.trim_start_matches('/');
        let (_, bytes) = self.sources.iter().find(|(each, _)| each.as_str() == path)?;
        let text = String::from_utf8_lossy(bytes);
        let whole: Vec<_> = text.lines().flat_map(imports).collect();
        self.library_packages().find(|package| whole.contains(&format!("{package}.*")))
    }

    fn library_packages(&self) -> impl Iterator<Item = String> {
        self.library_classes.iter().filter_map(|class| package_of(class))
    }

    fn library_names(&self) -> impl Iterator<Item = &str> {
        self.library_classes.iter().filter_map(|class| class.rsplit('/').next())
    }
}

fn package_of(path: &str) -> Option<String> {
    Some(path.rsplit_once('/')?.0.replace('/', "."))
}

/// The names that a line imports.
fn imports(line: &str) -> impl Iterator<Item = String> {
    line.split(';').filter_map(|statement| {
        let mut words = statement.split_whitespace();
        (words.next()? == "import").then(|| words.filter(|word| *word != "static").collect())
    })
}

fn declared_types(source: &str) -> impl Iterator<Item = &str> {
    let words =
        || source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    (words().zip(words().skip(1)))
        .filter(|(keyword, _)| matches!(*keyword, "class" | "interface" | "enum" | "record"))
        .map(|(_, name)| name)
}

/// The same but for case and a slip or two of the fingers.
fn is_near(written: &str, meant: &str) -> bool {
    let slips = if meant.len() < 8 { 1 } else { 2 };
    strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) <= slips
}
