//! UCI's other spellings of options and their values, which both the engine and the referee take.

pub fn ugi_name(option: &str) -> &str {
    if option.eq_ignore_ascii_case("UCI_ShowWDL") { "ShowWDL" } else { option }
}

/// `16` for `16.0`, as some programs write every spin as a float.
pub fn without_zero_decimals(number: &str) -> &str {
    number.trim_end_matches('0').strip_suffix('.').unwrap_or(number)
}
