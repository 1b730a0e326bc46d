//! The line protocol, through the real program.

mod commands;
mod errors;
mod order;
mod process;
mod transcript;
