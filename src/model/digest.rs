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
        let mut fields = HashedFields(Vec::new());
        value.hash(&mut fields);
        Self::of(fields.0)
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

struct HashedFields(Vec<u8>);

impl Hasher for HashedFields {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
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
