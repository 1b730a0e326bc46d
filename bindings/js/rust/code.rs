//! A position as JavaScript holds it: its stated tiebreak or `-`, a space, and its FEN.

use std::cell::RefCell;

use ninefold::game::Position;

use crate::Result;

thread_local! {
    /// The latest position. Most calls are about that one, and need not parse it again.
    static LATEST: RefCell<Option<(String, Position)>> = const { RefCell::new(None) };
}

pub fn encode(position: Position) -> String {
    let code = match position.stated_tiebreak() {
        Some(tiebreak) => format!("{tiebreak} {position}"),
        None => format!("- {position}"),
    };
    LATEST.set(Some((code.clone(), position)));
    code
}

pub fn decode(code: &str) -> Result<Position> {
    LATEST.with_borrow_mut(|latest| match latest {
        Some((known, position)) if known == code => Ok(*position),
        _ => {
            let (tiebreak, fen) = code.split_once(' ').unwrap_or_default();
            let position: Position = fen.parse()?;
            let position = tiebreak.parse().map_or(position, |rule| position.with_tiebreak(rule));
            Ok(latest.insert((code.into(), position)).1)
        }
    })
}
