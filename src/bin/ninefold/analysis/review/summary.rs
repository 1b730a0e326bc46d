//! Each player's errors over many games: by phase, by reason, and the worst of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use ninefold::game::{Move, Outcome, Player, Position, Tiebreak};
use ninefold::review::{ErrorCounts, Label, MoveReview, Reason};
use ninefold::text::printable;
use serde::{Serialize, Serializer};

use super::table::{BOLD, percent};
use super::{Origin, Review, as_text};
use crate::analysis::text::{joined, letter};
use crate::table::table;

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
/// The marks in each phase but the last, on a board of 81 cells.
const PHASE_MARKS: usize = 15;

#[derive(Serialize)]
pub struct Summary {
    #[serde(skip)]
    player: Option<String>,
    #[serde(skip)]
    worst: usize,
    games: u64,
    #[serde(serialize_with = "values")]
    engines: BTreeMap<String, Engine>,
}

#[derive(Default, Serialize)]
struct Engine {
    name: String,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The losses in games that the rules had not ended.
    forfeits: u64,
    #[serde(flatten)]
    total: Errors,
    #[serde(serialize_with = "by_phase")]
    phases: [Errors; 3],
    /// How many errors have each kind of reason, or `none`.
    reasons: BTreeMap<String, u64>,
    worst: Vec<WorstMove>,
}

/// Some moves that a player chose, and the errors among them.
#[derive(Default, Serialize)]
struct Errors {
    moves: u64,
    #[serde(flatten)]
    counts: ErrorCounts,
}

#[derive(Serialize)]
struct WorstMove {
    #[serde(flatten)]
    origin: Option<Origin>,
    ply: usize,
    /// The position before the move.
    #[serde(serialize_with = "as_text")]
    fen: Position,
    tiebreak: Tiebreak,
    #[serde(rename = "move")]
    played: Move,
    better: Option<Move>,
    before: f64,
    after: f64,
    label: Label,
    reasons: Vec<Reason>,
    refutation: Vec<Move>,
}

impl Summary {
    /// A summary of one player, or else of all, with this many of each one's worst moves.
    pub fn new(player: Option<String>, worst: usize) -> Self {
        Self { player, worst, games: 0, engines: BTreeMap::new() }
    }

    pub fn add(&mut self, review: &Review) {
        self.games += 1;
        for side in [Player::X, Player::O] {
            let name = review.name_of(side);
            if self.player.as_ref().is_none_or(|player| *player == name) {
                let engine = self
                    .engines
                    .entry(name.clone())
                    .or_insert_with(|| Engine { name, ..Engine::default() });
                engine.add(review, side);
                engine.worst.sort_by(|a, b| (b.before - b.after).total_cmp(&(a.before - a.after)));
                engine.worst.truncate(self.worst);
            }
        }
    }
}

impl Engine {
    fn add(&mut self, game: &Review, side: Player) {
        self.games += 1;
        match game.outcome.map(Outcome::winner) {
            None => {}
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner == side => self.wins += 1,
            Some(Some(_)) => {
                self.losses += 1;
                self.forfeits += u64::from(game.positions().all(|it| it.outcome().is_none()));
            }
        }
        for (position, review) in game.positions().zip(&game.body.moves) {
            if review.side == side && review.label != Label::Opening {
                self.total.add(review);
                self.phases[phase(position)].add(review);
                if review.label.is_error() {
                    self.add_error(game, position, review);
                }
            }
        }
    }

    fn add_error(&mut self, game: &Review, position: &Position, review: &MoveReview) {
        let kinds = review.reasons.iter().map(|reason| reason.kind.to_string());
        for kind in kinds.chain(review.reasons.is_empty().then(|| "none".into())) {
            *self.reasons.entry(kind).or_default() += 1;
        }
        let &MoveReview { ply, played, better, before, after, label, .. } = review;
        if self.worst.iter().all(|known| (known.fen, known.played) != (*position, played)) {
            let (origin, reasons) = (game.origin.clone(), review.reasons.clone());
            let (fen, tiebreak) = (*position, position.tiebreak());
            self.worst.push(WorstMove {
                origin,
                ply,
                fen,
                tiebreak,
                played,
                better,
                before,
                after,
                label,
                reasons,
                refutation: review.refutation.clone(),
            });
        }
    }
}

impl Errors {
    fn add(&mut self, review: &MoveReview) {
        self.moves += 1;
        self.counts.add(review);
    }
}

/// An index into [`PHASES`].
fn phase(position: &Position) -> usize {
    (position.mark_count() * 81 / position.variant().width().pow(2) / PHASE_MARKS)
        .min(PHASES.len() - 1)
}

fn values<S: Serializer>(map: &BTreeMap<String, Engine>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}

fn by_phase<S: Serializer>(phases: &[Errors; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(PHASES.iter().zip(phases))
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engines: Vec<_> = self.engines.values().map(Engine::to_string).collect();
        f.write_str(&engines.join("\n"))
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, wins, draws, losses, forfeits, .. } = self;
        let (name, plural) = (printable(&self.name), if *games == 1 { "" } else { "s" });
        let forfeits =
            if *forfeits > 0 { format!(" ({forfeits} by forfeit)") } else { String::new() };
        writeln!(
            f,
            "{BOLD}{name}{BOLD:#}: {games} game{plural}, {wins} won, {draws} drawn, {losses} lost{forfeits}\n"
        )?;
        let row = |(phase, Errors { moves, counts }): (&str, &Errors)| {
            let ErrorCounts { inaccuracies, mistakes, blunders, missed_wins, .. } = counts;
            let counts = [inaccuracies, mistakes, blunders, missed_wins].map(ToString::to_string);
            [format!("  {phase}"), moves.to_string()].into_iter().chain(counts).collect()
        };
        let phases = PHASES.into_iter().zip(&self.phases).chain([("all", &self.total)]);
        let titles = ["  phase", "moves", "inaccuracies", "mistakes", "blunders", "missed wins"];
        f.write_str(&table(&titles, phases.map(row)))?;
        if !self.reasons.is_empty() {
            let mut reasons = Vec::from_iter(&self.reasons);
            reasons.sort_by_key(|&(_, count)| Reverse(count));
            let rows =
                reasons.iter().map(|(kind, count)| vec![format!("  {kind}"), count.to_string()]);
            write!(f, "\n{}", table(&["  reason", "errors"], rows))?;
        }
        if !self.worst.is_empty() {
            writeln!(f, "\n  worst moves, each with the position before it")?;
        }
        self.worst.iter().try_for_each(|worst| write!(f, "{worst}"))
    }
}

impl fmt::Display for WorstMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fen, played, .. } = self;
        let game = self.origin.as_ref().map_or(0, |origin| origin.index);
        let (number, side) = (fen.move_number(), letter(fen.mover()));
        let (before, after) = (percent(self.before), percent(self.after));
        write!(f, "  game {game}, {number}. {side} {played}: {before}% to {after}%")?;
        self.better.iter().try_for_each(|better| write!(f, ", better {better}"))?;
        self.reasons.iter().try_for_each(|reason| write!(f, "; {}", reason.text))?;
        if !self.refutation.is_empty() {
            write!(f, "; refutation: {}", joined(&self.refutation))?;
        }
        // A FEN does not hold the tiebreak.
        match self.tiebreak {
            Tiebreak::Draw => writeln!(f, "\n    {fen}"),
            tiebreak => {
                writeln!(f, "\n    {{\"fen\": \"{fen}\", \"tiebreak\": \"{tiebreak}\"}}")
            }
        }
    }
}
