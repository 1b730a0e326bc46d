//! The WebAssembly half of the JavaScript package, which `src/` wraps, types and documents. Objects cross as JSON.
#![expect(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arguments by value")]

mod engine;
mod games;
mod position;

use std::fmt::Display;

use wasm_bindgen::JsError;

type Result<T> = std::result::Result<T, JsError>;

fn error(cause: impl Display) -> JsError {
    JsError::new(&cause.to_string())
}
