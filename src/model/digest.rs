//! Content hashes, for cache keys and for telling whether anything changed.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(blake3::hash(bytes.as_ref()).into())
    }

    /// Of every field of a value, far faster than by its JSON. Another binary may give another.
    pub fn of_value(value: &impl Hash) -> Self {
        let mut fields = HashedFields { hash: blake3::Hasher::new(), gathered: [0; _], length: 0 };
        value.hash(&mut fields);
        Self(fields.drain().finalize().into())
    }

    /// Starts a hash of several fields. `purpose` keeps different kinds of key apart.
    pub fn builder(purpose: &str) -> DigestBuilder {
        DigestBuilder(blake3::Hasher::new()).field(purpose)
    }

    /// Enough hex digits for a person to compare.
    pub fn short(&self) -> String {
        self.to_string()[..12].to_owned()
    }
}

/// Gathers the many small fields of a value, since each call of the hash has its price.
struct HashedFields {
    hash: blake3::Hasher,
    gathered: [u8; 1 << 14],
    length: usize,
}

impl HashedFields {
    fn drain(&mut self) -> &mut blake3::Hasher {
        self.hash.update(&self.gathered[..std::mem::take(&mut self.length)])
    }

    /// Fills the room that is left, as the hash is fastest on whole powers of two.
    fn overflow(&mut self, mut bytes: &[u8]) {
        while let Some((first, rest)) = bytes.split_at_checked(self.gathered.len() - self.length) {
            self.gathered[self.length..].copy_from_slice(first);
            self.length = self.gathered.len();
            self.drain();
            bytes = rest;
        }
        self.write(bytes);
    }
}

impl Hasher for HashedFields {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let Some(room) = self.gathered.get_mut(self.length..self.length + bytes.len()) else {
            return self.overflow(bytes);
        };
        room.copy_from_slice(bytes);
        self.length += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.hash.count() + self.length as u64
    }
}

pub struct DigestBuilder(blake3::Hasher);

impl DigestBuilder {
    /// Fields are length-prefixed, so that no two lists of them run together alike.
    pub fn field(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds a setting by its JSON form.
    pub fn value(self, value: &impl Serialize) -> Self {
        self.field(serde_json::to_vec(value).expect("settings are plain data"))
    }

    pub fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex())
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(hex).map(|hash| Self(hash.into()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Writes(Vec<Vec<u8>>);

    impl Hash for Writes {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.iter().for_each(|bytes| state.write(bytes));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn every_byte_of_a_value_is_hashed_once(
            lengths in prop::collection::vec(prop_oneof![0..9_usize, 16380..16390_usize, 0..40000_usize], 0..8)
        ) {
            let bytes = |length: &usize| (0..*length).map(|at| (at % 251) as u8).collect();
            let writes = Writes(lengths.iter().map(bytes).collect());
            prop_assert_eq!(Digest::of_value(&writes), Digest::of(writes.0.concat()));
        }
    }
}
