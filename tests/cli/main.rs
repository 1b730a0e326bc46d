//! The `ninefold` program, run as users run it. Its tests are one binary, because each binary takes long to link.

#[path = "../common/mod.rs"]
mod common;

mod analysis;
mod book;
mod matches;
mod network;
#[cfg(feature = "play")]
mod play;
mod program;
mod protocol;
mod prove;
mod reproducibility;
