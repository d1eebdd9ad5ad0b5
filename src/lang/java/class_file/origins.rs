//! The file and the lines that a class was compiled from.

use std::collections::BTreeMap;

use super::{ClassFile, Cursor, Declaration};

impl<'a> ClassFile<'a> {
    /// Without its folder.
    pub fn source_file(&self) -> Option<&str> {
        let body = self.attribute(self.bytes.get(self.members_end..)?, "SourceFile")?;
        self.text(Cursor::new(body).u16()?)
    }

    /// By the place in a method's code where each line starts.
    pub fn line_numbers(&self, method: &Declaration<'_>) -> BTreeMap<usize, u16> {
        let table = method.code_attribute.as_ref().and_then(|place| {
            // Two sizes, and the lengths of the code and of the handlers, come to ten bytes.
            let start = place.start + 10 + method.code.len() + method.handlers.len();
            self.attribute(self.bytes.get(start..place.end)?, "LineNumberTable")?.get(2..)
        });
        let entry = |mut entry: Cursor<'_>| Some((usize::from(entry.u16()?), entry.u16()?));
        table.unwrap_or_default().chunks(4).map(Cursor::new).filter_map(entry).collect()
    }

    /// `attributes` starts with their number.
    fn attribute(&self, attributes: &'a [u8], name: &str) -> Option<&'a [u8]> {
        let mut input = Cursor::new(attributes);
        for _ in 0..input.u16()? {
            let (kind, length) = (input.u16()?, input.length()?);
            let body = input.take(length)?;
            if self.text(kind)? == name {
                return Some(body);
            }
        }
        None
    }
}
