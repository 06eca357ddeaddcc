//! Weights files. `docs/training.md` gives their layouts.

mod fields;
mod tensors;
mod version1;

use super::network::Network;
pub use fields::WeightsError;
pub(super) use fields::{MAX_MIB, checksum};

impl Network {
    /// A file of the latest version.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        tensors::write(self)
    }

    /// Reads a file of any version.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Network, WeightsError> {
        if bytes.starts_with(version1::MAGIC) {
            version1::read_network(bytes)
        } else {
            tensors::read_network(bytes)
        }
    }
}
