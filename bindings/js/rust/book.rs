//! What `Book` calls.

use ninefold::book;
use ninefold_bindings::results;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::code::decode;

#[wasm_bindgen]
pub struct Book(pub(crate) book::Book);

#[wasm_bindgen]
impl Book {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(book::Book::from_bytes(bytes)?))
    }

    pub fn tiebreak(&self) -> Option<String> {
        self.0.tiebreak().map(|tiebreak| tiebreak.to_string())
    }

    pub fn moves(&self, code: &str) -> Result<String> {
        Ok(results::book_moves(&self.0.moves(&decode(code)?)?).to_string())
    }
}
