//! The WebAssembly half of the JavaScript package, which `src/` wraps, types and documents. Objects cross as JSON.

mod book;
mod code;
mod engine;
mod games;
mod position;

use std::fmt::Display;

use ninefold_bindings::reading::Reading;
use wasm_bindgen::JsError;

type Result<T> = std::result::Result<T, JsError>;

fn reading(keywords: &str) -> Result<Reading> {
    Reading::new(&serde_json::from_str::<Vec<_>>(keywords)?).map_err(error)
}

fn messages(warnings: &[impl ToString]) -> serde_json::Value {
    warnings.iter().map(ToString::to_string).collect()
}

fn error(cause: impl Display) -> JsError {
    JsError::new(&cause.to_string())
}
