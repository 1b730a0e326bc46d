//! A game as PGN, in the standard's export format.

use super::Game;
use crate::game::{Outcome, Player, Position, Variant};

const MAX_COLUMNS: usize = 79;

impl Game {
    /// The game as PGN, with a blank line after it. X is `White`.
    ///
    /// The seven standard tags come first, then the rules and the start, then the game's other tags. A control
    /// character in a tag, which PGN does not allow, is written as an escape such as `\n`.
    ///
    /// ```
    /// use ninefold::notation::Game;
    ///
    /// let mut game: Game = "3/1x1/3 o 1 moves a1 c3".parse()?;
    /// game.tags.push(("White".into(), "one".into()));
    /// let pgn = game.to_pgn();
    /// assert!(pgn.contains("[White \"one\"]\n") && pgn.ends_with("\n\n1... a1 2. c3 *\n\n"));
    /// assert_eq!(pgn.parse::<Game>()?.end(), game.end());
    /// # Ok::<(), ninefold::notation::Error>(())
    /// ```
    pub fn to_pgn(&self) -> String {
        let result = match self.result.or_else(|| self.end().outcome()) {
            Some(Outcome::XWins) => "1-0",
            Some(Outcome::OWins) => "0-1",
            Some(Outcome::Draw) => "1/2-1/2",
            None => "*",
        };
        format!("{}\n{}\n\n", self.tag_section(result), self.movetext(result))
    }

    fn tag_section(&self, result: &str) -> String {
        let or_unknown = |value: Option<&str>| Some(value.unwrap_or("?").to_owned());
        let (start, variant) = (self.start, self.start.variant());
        let is_set_up = start != Position::start(Variant::Ultimate).with_tiebreak(start.tiebreak());
        let standard = [
            ("Event", or_unknown(self.tag("Event"))),
            ("Site", or_unknown(self.tag("Site"))),
            ("Date", or_unknown(self.tag("Date").or(Some("????.??.??")))),
            ("Round", or_unknown(self.tag("Round"))),
            ("White", or_unknown(self.name(Player::X))),
            ("Black", or_unknown(self.name(Player::O))),
            ("Result", Some(result.into())),
            ("Variant", Some(variant.to_string())),
            ("Tiebreak", (variant == Variant::Ultimate).then(|| start.tiebreak().to_string())),
            ("SetUp", is_set_up.then(|| "1".into())),
            ("FEN", is_set_up.then(|| start.to_string())),
            ("PlyCount", Some(self.moves.len().to_string())),
        ];
        let mut names: Vec<&str> =
            standard.iter().map(|&(name, _)| name).chain(["X", "O"]).collect();
        let mut lines: Vec<String> =
            standard.iter().filter_map(|(name, value)| Some(tag(name, value.as_ref()?))).collect();
        for (name, value) in &self.tags {
            let is_name = name.starts_with(char::is_alphabetic)
                && name.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_');
            if is_name && !names.iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                names.push(name);
                lines.push(tag(name, value));
            }
        }
        lines.concat()
    }

    fn movetext(&self, result: &str) -> String {
        let plies = self.positions().zip(&self.moves).enumerate();
        let words = plies.map(|(ply, (position, mv))| match (position.mover(), ply) {
            (Player::X, _) => format!("{}. {mv}", position.move_number()),
            (Player::O, 0) => format!("{}... {mv}", position.move_number()),
            (Player::O, _) => mv.to_string(),
        });
        let mut lines: Vec<String> = Vec::new();
        for word in words.chain([result.into()]) {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < MAX_COLUMNS => line.extend([" ", &word]),
                _ => lines.push(word),
            }
        }
        lines.join("\n")
    }
}

fn tag(name: &str, value: &str) -> String {
    let escape = |symbol: char| match symbol {
        '"' | '\\' => format!("\\{symbol}"),
        _ if symbol.is_control() => symbol.escape_default().to_string().replace('\\', "\\\\"),
        _ => symbol.to_string(),
    };
    format!("[{name} \"{}\"]\n", value.chars().map(escape).collect::<String>())
}
