//! UGI commands, CodinGame's turns, engines' replies to the referee, and the words of `--engine` and `--shard`.

#![no_main]

use std::io;

use ninefold::engine::{Engine, Limits, Options};
use ninefold::game::{Position, Variant};
use ninefold_fuzz::protocol::codingame::{self, TimeControl};
use ninefold_fuzz::protocol::ugi::command::Command;
use ninefold_fuzz::record::Search;
use ninefold_fuzz::scripted::{Halt, Program, Shared};
use ninefold_fuzz::shard::Shard;
use ninefold_fuzz::tournament::header::Settings;
use ninefold_fuzz::tournament::player::{Player, Turn};
use ninefold_fuzz::tournament::{Limit, Spec};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    for line in text.lines() {
        Command::parse(line);
        if let Ok(shard) = line.parse::<Shard>() {
            assert_eq!(shard.to_string().parse::<Shard>().ok(), Some(shard));
        }
    }
    // The first line is an engine's words, and the others are what it replies.
    let (words, replies) = text.split_once('\n').unwrap_or((&text, ""));
    let words = words.split(' ').map(String::from).collect();
    for spec in Spec::parse_all(&[words], Some(Limit::Nodes(1))).unwrap_or_default() {
        _ = spec.limit.to_string();
        _ = referee(&Program { spec }, replies);
    }
    // An engine is slow to make, and a turn starts with a number.
    if text.trim_start().starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
        let mut options = Options::default();
        options.hash = 1;
        let time_control = TimeControl::Fixed(Limits::default().nodes(1));
        _ = codingame::serve(&mut Engine::new(options).unwrap(), &time_control, input, io::sink());
    }
});

/// Has the engine play both sides for as long as its replies are sound.
fn referee(program: &Program, replies: &str) -> Result<(), Halt> {
    let settings = Settings::default();
    let mut player = Player::new(program, &settings, Shared(replies));
    player.start()?;
    player.new_game(0, u64::MAX, &[])?;
    let start = Position::start(Variant::Ultimate);
    let (mut position, mut moves) = (start, Vec::new());
    let mut clocks = [player.new_clock(), player.new_clock()];
    loop {
        let turn = Turn {
            start: &start,
            moves: &moves,
            position: &position,
            clocks: &clocks,
            forced: None,
        };
        let (mv, used) = player.choose(&turn, &mut Search::default())?;
        clocks[position.mover().index()].charge(used);
        position.play(mv).expect("the referee takes only legal moves");
        moves.push(mv);
    }
}
