//! Output for a terminal, with control codes escaped, so that untrusted text cannot act on it.

use std::io::{self, Write};

use ninefold::text::printable;
use serde::Serialize;

/// Writes a line to stderr.
pub fn say(message: &str) {
    writeln!(io::stderr(), "{}", printable(message)).ok();
}

/// A value as a line of JSON. JSON itself would let DEL and the C1 control codes through.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the keys are strings");
    let mut line = String::with_capacity(json.len() + 1);
    for symbol in json.chars() {
        if symbol.is_control() {
            line.extend(["\\u", &format!("{:04x}", u32::from(symbol))]);
        } else {
            line.push(symbol);
        }
    }
    line + "\n"
}
