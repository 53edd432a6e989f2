//! Browsers unpack only gzip unless the host sets a header, and the program is over a third smaller
//! as LZMA.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// What `xz --format=lzma` was given.
#[wasm_bindgen]
pub fn unpack(mut packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    lzma_rs::lzma_decompress(&mut packed, &mut bytes)?;
    Ok(bytes)
}
