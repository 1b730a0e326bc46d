//! One game from its lines, and where it ends among the lines of others.

use super::game::find_tag;
use super::movetext::{Movetext, Syntax};
use super::plies::Plies;
use super::setup::{self, Setup};
use super::tree::{RawLine, Variation};
use super::{Error, Game, Notation, Warning, read_result};
use crate::game::{Move, Position, Tiebreak, Variant};

/// Whether a game can go on past the lines so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It cannot.
    Complete,
    /// It may: its moves are numbered or one to a line, or a comment is open.
    Extendable,
    /// It should: it is PGN, and its result has not come.
    Incomplete,
}

/// Reads one game a line at a time, for a stream that holds many. For a whole text, [`read`](super::read) is simpler.
///
/// ```
/// use ninefold::game::{Tiebreak, Variant};
/// use ninefold::notation::{Notation, Parser, Progress};
///
/// let mut parser = Parser::new(Notation::A1);
/// assert_eq!(parser.offer("1. e5 d6"), None);
/// assert_eq!(parser.progress(), Progress::Extendable);
/// assert_eq!(parser.offer("2. c8"), None);
/// assert_eq!(parser.offer("1. a1"), Some("1. a1"));
/// assert_eq!(parser.finish(Variant::Ultimate, Tiebreak::Draw)?.moves.len(), 3);
/// # Ok::<(), ninefold::notation::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Parser {
    text: Movetext,
    /// How many lines have been offered and taken.
    lines: usize,
    /// How many of them, since the last blank one, had moves or numbers.
    paragraph: usize,
}

impl Parser {
    /// A parser of any form. It reads strict PGN once it has seen a tag.
    pub fn new(notation: Notation) -> Self {
        let mut parser = Self::default();
        parser.text.notation = notation;
        parser
    }

    /// A parser of PGN, with or without tags: `;` starts a comment, `(` a variation, and only a result ends a game.
    pub fn pgn(notation: Notation) -> Self {
        let mut parser = Self::new(notation);
        parser.text.syntax = Syntax::Pgn;
        parser
    }

    /// Takes any number of lines that must all be of this game.
    pub fn push(&mut self, text: &str) {
        // A position may come with a result, and its moves after that.
        self.text.terminator.take_if(|_| self.text.main.words.is_empty());
        let mut lines = text.lines().flat_map(|line| line.split('\r'));
        if lines.any(|line| self.text.read_line(line).is_some()) {
            self.text.fail(Error::SecondGame);
        }
    }

    /// Takes as much of one line as belongs to this game. If another game starts in it, returns the rest.
    pub fn offer<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let words = self.text.main.words.len();
        let rest = if self.lines == 0 || self.text.syntax == Syntax::Pgn || self.text.is_nested() {
            self.text.read_line(line)
        } else {
            // The line is tried on a copy. The earlier notes play no part in that, and may be many.
            let mut notes = std::mem::take(&mut self.text.main.notes);
            let mut longer = self.text.clone();
            if longer.read_line(line).is_some() || !self.is_continued_by(&longer) {
                self.text.main.notes = notes;
                return Some(line);
            }
            notes.append(&mut longer.main.notes);
            longer.main.notes = notes;
            self.text = longer;
            None
        };
        self.lines += 1;
        self.paragraph = if self.text.main.words.len() > words { self.paragraph + 1 } else { 0 };
        rest
    }

    /// Whether the game can go on.
    pub fn progress(&self) -> Progress {
        let text = &self.text;
        let is_ended = text.terminator.is_some() && !text.in_comment;
        if text.syntax == Syntax::Pgn {
            return if is_ended { Progress::Complete } else { Progress::Incomplete };
        }
        if is_ended || text.error.is_some() || text.main.words.len() > 4 * Move::COUNT {
            return Progress::Complete;
        }
        let plies = text.plies();
        let is_open =
            text.is_nested() || (text.syntax == Syntax::Annotated && !text.has_movetext());
        let has_next = plies.first_ply().is_some() || self.is_column(&plies);
        if is_open || has_next { Progress::Extendable } else { Progress::Complete }
    }

    /// The position that the text has named before its moves, unless that is `startpos`.
    pub fn position(&self) -> Option<Position> {
        self.text.setup.as_ref()?.position
    }

    /// The moves so far as cells of a game's board, whether or not they are legal.
    pub fn cells(&self, variant: Variant) -> Vec<Result<Move, Error>> {
        self.text.plies().cells(variant).collect()
    }

    pub(crate) fn in_comment(&self) -> bool {
        self.text.in_comment
    }

    /// The game so far. `variant` and `tiebreak` hold unless the text names its own, or its result fits only one tiebreak.
    ///
    /// # Errors
    /// If the text is not exactly one position or game, or a move is illegal.
    pub fn finish(&self, variant: Variant, tiebreak: Tiebreak) -> Result<Game, Error> {
        let mut game = self.game(variant)?;
        game.apply_result();
        game.start = game.start.under(tiebreak).unwrap_or(game.start);
        Ok(game)
    }

    /// The game so far, with only the tiebreak that its tags state. Its result has not been [applied](Game::apply_result).
    pub(crate) fn game(&self, variant: Variant) -> Result<Game, Error> {
        let text = &self.text;
        match &text.error {
            Some(error) => return Err(error.clone()),
            None if text.in_comment => return Err(Error::Unclosed("comment")),
            None if text.in_variation() => return Err(Error::Unclosed("variation")),
            None => {}
        }
        let setup = self.setup()?;
        let plies = text.plies();
        if setup.is_none() && text.tags.is_empty() && plies.moves.is_empty() {
            return Err(Error::Empty);
        }
        let Setup { position, tags, warning, .. } = setup.unwrap_or_default();
        let tags = [text.tags.clone(), tags].concat();
        let tag = |name| find_tag(&tags, name);
        // Other programs have their own values of `Variant`, such as `From Position`.
        let variant = tag("Variant").and_then(|name| name.parse().ok()).unwrap_or(variant);
        let mut start = position.unwrap_or(Position::start(variant));
        // These tags have other uses too, so they count only if they name a tiebreak.
        let mut rules = ["Rules", "Rule", "Tiebreaker"].into_iter().filter_map(tag);
        let rule = rules.find(|name| name.parse::<Tiebreak>().is_ok());
        if let Some(name) = tag("Tiebreak").or(rule) {
            start = start
                .with_tiebreak(name.parse().map_err(|_| Error::Tag(format!("Tiebreak {name}")))?);
        }
        let mut game = self.play(&plies, start, position.is_some())?;
        let is_cut = tag("PlyCount").is_some_and(|count| count.parse() != Ok(game.moves.len()));
        game.warnings.extend(warning.into_iter().chain(is_cut.then_some(Warning::PlyCount)));
        game.result = text.terminator.and_then(|end| end.0).or(tag("Result").and_then(read_result));
        Ok(Game { tags, ..game })
    }

    /// The setup of the `FEN` tag, or else the one before the moves.
    fn setup(&self) -> Result<Option<Setup>, Error> {
        let Some(fen) = find_tag(&self.text.tags, "FEN") else {
            let is_promised = find_tag(&self.text.tags, "SetUp") == Some("1");
            return match &self.text.setup {
                None if is_promised => Err(Error::MissingFen),
                setup => Ok(setup.clone()),
            };
        };
        if self.text.setup.is_some() {
            return Err(Error::SecondPosition);
        }
        match setup::read(&format!("fen {fen}"))? {
            (Some(setup), rest) if rest.trim().is_empty() && setup.moves.is_empty() => {
                Ok(Some(setup))
            }
            _ => Err(Error::Tag(format!("FEN {fen}"))),
        }
    }

    /// Plays the moves, or says which other notations they would be legal in.
    fn play(&self, plies: &Plies, start: Position, is_set_up: bool) -> Result<Game, Error> {
        let Movetext { notation, main, parenthesized, has_tuples, .. } = &self.text;
        let play_in = |line: &RawLine, notation| {
            play(line, &Plies::new(&line.words, notation), start, is_set_up)
        };
        let may_have_variations =
            !has_tuples && parenthesized.iter().any(|words| !words.is_empty());
        let cause = match play(main, plies, start, is_set_up) {
            Ok(mut game) => {
                game.warnings.extend(may_have_variations.then_some(Warning::Parentheses));
                return Ok(game);
            }
            Err(cause) if may_have_variations => {
                return play_in(&self.text.without_parenthesized(), *notation).or(Err(cause));
            }
            Err(_) if *notation == Notation::A1 && plies.is_numeric() => Error::Numeric,
            Err(cause) => cause,
        };
        let fits: Vec<Notation> =
            Notation::NUMERIC.into_iter().filter(|&other| play_in(main, other).is_ok()).collect();
        Err(if fits.is_empty() {
            cause
        } else {
            Error::WrongNotation { cause: cause.into(), fits }
        })
    }

    /// Whether each line so far is one move in CodinGame's notation.
    fn is_column(&self, plies: &Plies) -> bool {
        self.text.notation == Notation::RowCol
            && self.text.setup.is_none()
            && [plies.moves.len(), self.paragraph] == [self.lines; 2]
            && plies.moves.first().is_some_and(|first| first.word.contains(' '))
    }

    /// Whether the line that made `longer` of a text without tags is of the same game.
    fn is_continued_by(&self, longer: &Movetext) -> bool {
        let text = &self.text;
        let is_unchanged = longer.main.words.len() == text.main.words.len();
        if longer.error.is_some() || longer.setup.is_some() != text.setup.is_some() {
            return false;
        } else if !text.has_movetext() {
            return is_unchanged || longer.syntax == Syntax::Pgn;
        } else if is_unchanged {
            return true;
        }
        let (earlier, next) =
            (text.plies(), Plies::new(&longer.main.words[text.main.words.len()..], text.notation));
        let is_mid_game = text.syntax == Syntax::Annotated || earlier.next.number.is_some();
        let starts_with_number = next.moves.first().unwrap_or(&next.next).number.is_some();
        if self.paragraph == 0 && !is_mid_game && !starts_with_number {
            false
        } else if next.first_ply().is_some() {
            next.first_ply() == earlier.next_ply()
                || (!next.moves.is_empty() && longer.plies().is_numbered_by_ply())
        } else if self.is_column(&earlier) {
            next.moves.len() == 1
        } else {
            // A wrapped game's last move or two have no number.
            let is_wrapped = self.paragraph > 1 || is_mid_game || longer.terminator.is_some();
            next.moves.len() <= 2 && is_wrapped
        }
    }
}

/// Plays moves from a position. If they cannot follow it but lead to it, as in many exports, they are its history.
fn play(line: &RawLine, plies: &Plies, start: Position, is_set_up: bool) -> Result<Game, Error> {
    let first = plies.moves.first().unwrap_or(&plies.next);
    match first.number {
        Some(number @ 2..) if !is_set_up => return Err(Error::NumberedFrom(number)),
        _ if first.is_reply && !is_set_up => return Err(Error::StartsWithReply),
        _ => {}
    }
    let mut game = plies.play(start).map(|moves| Game::new(start, moves)).or_else(|error| {
        let empty = Position::start(start.variant());
        let empty = start.stated_tiebreak().map_or(empty, |tiebreak| empty.with_tiebreak(tiebreak));
        let history = plies.play(empty).ok().map(|moves| Game::new(empty, moves));
        history.filter(|game| game.end().state() == start.state()).ok_or(error)
    })?;
    let mut unplayable = Vec::new();
    let Variation { comment, moves, annotations } =
        line.annotate(plies, game.start, game.moves, &mut unplayable);
    game.warnings.extend((!unplayable.is_empty()).then_some(Warning::Variation));
    Ok(Game { moves, comment, annotations, unplayable, ..game })
}
