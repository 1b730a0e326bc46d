//! UGI's commands and replies, and CodinGame's turns and answers.

#![no_main]

use ninefold::game::{Position, Variant};
use ninefold::protocol::{Command, Reply, codingame};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for line in text.lines() {
        match line.parse::<Command>() {
            Ok(command) => check_command(&command),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
        if let Ok(reply) = line.parse::<Reply>() {
            let written = reply.to_string();
            assert!(written.parse::<Reply>().is_ok() && !written.contains('\n'), "{written}");
        }
    }
    for variant in [Variant::Ultimate, Variant::Classic] {
        play_codingame(text, Position::start(variant));
    }
});

fn check_command(command: &Command) {
    let written = command.to_string();
    assert_eq!(written.parse::<Command>().unwrap().to_string(), written);
    if let Command::Position(setup) = command {
        _ = (setup.position(Variant::Ultimate), setup.position(Variant::Classic));
    }
}

/// The text is a turn, then its answer, and so on.
fn play_codingame(text: &str, mut position: Position) {
    let mut lines = text.lines();
    while let Ok(Some(offered)) = codingame::read_turn(&mut position, &mut lines) {
        assert!(offered.iter().all(|&mv| position.check(mv).is_ok()));
        let Ok(mv) = codingame::read_answer(lines.next().unwrap_or_default(), &position) else {
            return;
        };
        position.play(mv).expect("the referee takes only legal moves");
    }
}
