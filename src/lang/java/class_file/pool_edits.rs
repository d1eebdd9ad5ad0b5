//! Adds to a class's constant pool, so that its code can call our helpers.

use super::{ClassFile, Constant, POOL_COUNT_AT, Reference};

impl ClassFile<'_> {
    /// The same class, with the chosen references pointing at the class `target` instead.
    /// `None` if the constant pool is full.
    pub fn redirected(
        &self,
        target: &str,
        is_chosen: impl Fn(Reference<'_>) -> bool,
    ) -> Option<Vec<u8>> {
        let mut additions = self.additions()?;
        let class = additions.class(target)?;
        let mut bytes = self.with(additions);
        for (index, constant) in self.constants() {
            if let Constant::Reference { at, .. } = constant
                && self.reference(index).is_some_and(&is_chosen)
            {
                bytes[*at..at + 2].copy_from_slice(&class);
            }
        }
        Some(bytes)
    }

    /// The same class with a reference to each of these methods of `target`, and their indices.
    /// `None` if the constant pool is full.
    pub fn referring_to(
        &self,
        target: &str,
        names: &[&str],
        descriptor: &str,
    ) -> Option<(Vec<u8>, Vec<u16>)> {
        let mut additions = self.additions()?;
        let (class, descriptor) = (additions.class(target)?, additions.text(descriptor)?);
        let mut indices = Vec::new();
        for name in names {
            let name = additions.text(name)?;
            let signature = additions.add(12, &[name, descriptor].concat())?;
            indices.push(u16::from_be_bytes(additions.add(10, &[class, signature].concat())?));
        }
        Some((self.with(additions), indices))
    }

    fn additions(&self) -> Option<NewConstants> {
        Some(NewConstants { bytes: Vec::new(), next: self.pool.len().try_into().ok()? })
    }

    fn with(&self, additions: NewConstants) -> Vec<u8> {
        let (start, rest) = self.bytes.split_at(self.pool_end);
        let mut bytes = [start, &additions.bytes, rest].concat();
        bytes[POOL_COUNT_AT..][..2].copy_from_slice(&additions.next.to_be_bytes());
        bytes
    }
}

/// For the end of a pool. Adding one gives its index, as it is written.
struct NewConstants {
    bytes: Vec<u8>,
    next: u16,
}

impl NewConstants {
    fn add(&mut self, tag: u8, body: &[u8]) -> Option<[u8; 2]> {
        let index = self.next;
        self.next = index.checked_add(1)?;
        self.bytes.extend([&[tag], body].concat());
        Some(index.to_be_bytes())
    }

    fn text(&mut self, text: &str) -> Option<[u8; 2]> {
        let length = u16::try_from(text.len()).ok()?.to_be_bytes();
        self.add(1, &[&length, text.as_bytes()].concat())
    }

    fn class(&mut self, name: &str) -> Option<[u8; 2]> {
        let name = self.text(name)?;
        self.add(7, &name)
    }
}
