//! Certificates. The input is tried as a file, and as changes to a valid one.

#![no_main]

use ninefold::certificate::verify;
use ninefold::engine::{Engine, Limits, Options};

const VALID: &[u8] = include_bytes!("../../tests/data/format-2.certificate");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // A change is an offset of two bytes, how many bytes to remove there, and one to insert.
    let mut changed = VALID.to_vec();
    for &[low, high, removed, inserted] in input.as_chunks().0 {
        let offset = usize::from(u16::from_le_bytes([low, high])) % changed.len();
        changed.splice(offset..changed.len().min(offset + usize::from(removed % 8)), [inserted]);
    }
    for file in [input, &changed] {
        let Ok((position, solution)) = verify(file).map_err(|error| error.to_string()) else {
            continue;
        };
        let mut options = Options::for_rules(position.variant(), position.tiebreak());
        options.hash = 1;
        let mut engine = Engine::new(options).unwrap();
        engine.set_position(position);
        assert_eq!(engine.search(&Limits::default().solve()).unwrap().solution, Some(solution));
    }
});
