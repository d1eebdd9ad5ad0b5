//! Secrets that tell our own requests and reports from anybody else's.

use crate::error::Fault;

/// 128 bits that nobody can guess.
pub fn random_hex() -> Result<String, Fault> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Fault::new(format!("cannot get random bytes for a token: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
