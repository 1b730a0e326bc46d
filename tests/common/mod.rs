//! What the test programs share.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod games;
#[cfg(feature = "cli")]
pub mod ugi;
