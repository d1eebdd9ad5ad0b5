//! The words that every layer above the model speaks in. All else is imported by name, so a
//! file's other imports show what it really depends on.

pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
pub use std::path::{Path, PathBuf};
pub use std::sync::Arc;

pub use itertools::Itertools;
pub use serde::{Deserialize, Serialize};

pub use crate::error::*;
pub use crate::model::*;
pub use crate::text::*;
