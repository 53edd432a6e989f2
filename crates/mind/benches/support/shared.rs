//! Finding the outside test data.

use std::path::PathBuf;

/// The file or folder of this name in the folder that `IRONWILL_SHARED` names. If it is not there,
/// this says so.
pub fn find(name: &str) -> Option<PathBuf> {
    let beside_the_checkout = || {
        [env!("CARGO_MANIFEST_DIR"), "../../../shared"]
            .iter()
            .collect()
    };
    let path = std::env::var_os("IRONWILL_SHARED")
        .map_or_else(beside_the_checkout, PathBuf::from)
        .join(name);
    path.canonicalize()
        .inspect_err(|_| println!("skipped: there is no {}", path.display()))
        .ok()
}
