//! The JDK classes that beginners use.

pub fn simple_names<'a>() -> impl Iterator<Item = &'a str> {
    ["String", "System", "Scanner", "ArrayList", "List", "Map", "HashMap", "Arrays"].into_iter()
}
