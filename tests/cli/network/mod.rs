//! The network's files, and the self-play that trains it.

mod files;
mod selfplay;
