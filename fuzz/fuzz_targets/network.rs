//! Network files. The input is tried as a file, and as patches to a valid file whose checksum is then corrected.

#![no_main]

use ninefold::engine::{Engine, Limits, Network, Options};

const VALID: [&[u8]; 3] = [
    include_bytes!("../../tests/data/format-1.net"),
    include_bytes!("../../tests/data/format-2.net"),
    include_bytes!("../../src/eval/nnue/default.net"),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    _ = Network::from_bytes(input).map_err(|error| error.to_string());

    // A patch is an offset of three bytes, the logarithm of a length, and four bytes to repeat over that length.
    let valid = VALID[input.len() % VALID.len()];
    let mut file = valid.to_vec();
    let (body, checksum) = file.split_at_mut(valid.len() - 4);
    for &[a, b, c, scale, ref pattern @ ..] in input.as_chunks::<8>().0 {
        let offset = u32::from_le_bytes([a, b, c, 0]) as usize % body.len();
        let patched = body[offset..].iter_mut().take(1 << (scale % 16));
        patched.zip(pattern.iter().cycle()).for_each(|(byte, &value)| *byte = value);
    }
    checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    let Ok(network) = Network::from_bytes(&file) else { return };
    for search in ["alphabeta", "mcts"] {
        let mut options = Options::default();
        options.hash = 1;
        options.set("Search", search).unwrap();
        let mut engine = Engine::new(options).unwrap();
        engine.set_network(network.clone());
        engine.play("e5".parse().unwrap()).unwrap();
        let report = engine.search(&Limits::default().nodes(20)).unwrap();
        engine.play(report.best_move().unwrap()).unwrap();
    }
});
