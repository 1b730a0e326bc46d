//! The wire formats: text to typed commands, and typed replies to text.

pub mod codingame;
pub mod spelling;
pub mod ugi;
