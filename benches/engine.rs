//! The speed of the rules and of both searches: `cargo bench`.

use std::hint::black_box;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ninefold::engine::{Engine, Limits, Options, Search};
use ninefold::game::Position;

const POSITIONS: [(&str, &str); 2] = [
    ("start", "9/9/9/9/9/9/9/9/9 x 1 0000"),
    ("middle", "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8"),
];
const PERFT_DEPTH: u32 = 7;
const NODES: u64 = 200_000;

fn positions() -> [(&'static str, Position); 2] {
    POSITIONS.map(|(name, fen)| (name, fen.parse().expect("the FEN is valid")))
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for (name, position) in positions() {
        group.throughput(Throughput::Elements(position.perft(PERFT_DEPTH)));
        group.bench_function(name, |timer| timer.iter(|| black_box(position).perft(PERFT_DEPTH)));
    }
    group.finish();
}

fn searches(criterion: &mut Criterion) {
    for (search, threads) in [(Search::AlphaBeta, 1), (Search::Mcts, 1), (Search::Mcts, 2)] {
        let mut options = Options::default();
        (options.search, options.threads) = (search, threads);
        let mut engine = Engine::new(options).expect("the options are valid");
        let mut group = criterion.benchmark_group(format!("{search}/threads={threads}"));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        for (name, position) in positions() {
            let mut nodes_searched = || {
                engine.new_game();
                engine.set_position(position);
                engine.search(&Limits::default().nodes(NODES)).expect("the search runs").nodes
            };
            // A proof may end a search early, but it does so at the same count each time.
            group.throughput(Throughput::Elements(nodes_searched()));
            group.bench_function(name, |timer| timer.iter(&mut nodes_searched));
        }
        group.finish();
    }
}

criterion_group!(benches, perft, searches);
criterion_main!(benches);
