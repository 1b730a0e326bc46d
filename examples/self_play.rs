//! The engine plays a game against itself: `cargo run --release --example self_play`.

use ninefold::engine::{Engine, Limits, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new(Options::default())?;
    let mut position = *engine.position();
    loop {
        let report = engine.search(&Limits::default().nodes(20_000))?;
        let Some(mv) = report.best_move() else { break };
        println!(
            "{} plays {mv}, expecting to score {:.0}%",
            position.mover(),
            100.0 * report.lines[0].score.expected()
        );
        position.play(mv)?;
        engine.set_position(position);
    }
    if let Some(outcome) = position.outcome() {
        println!("{outcome}: {position}");
    }
    Ok(())
}
