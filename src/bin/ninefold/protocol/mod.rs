//! The engine on stdin and stdout, in each protocol. The messages themselves are in the library.

pub mod codingame;
pub mod spelling;
pub mod ugi;
