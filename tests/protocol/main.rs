//! The line protocol, through the real program.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod errors;
mod order;
mod process;
mod transcript;
