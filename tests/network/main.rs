//! The network's files, and the self-play that trains it.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod selfplay;
