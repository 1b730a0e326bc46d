//! What the test programs share.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod games;
#[cfg(feature = "cli")]
pub mod ugi;

/// For tests whose results depend on the network. Only the pins may depend on the embedded one.
pub const FROZEN_NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-2.net");
