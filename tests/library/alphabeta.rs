//! Alpha-beta against a plain solver and the known endgames.

use std::collections::{HashMap, HashSet};

use ninefold::engine::{Engine, Level, Limits, Line, Report, Score};
use ninefold::game::{BoardState, Move, Outcome, Player, Position, Variant};

use crate::common::games::{Endgame, after, endgames, moves, random_game};
use crate::policy::classic_positions;
use crate::{all_reports, nodes};

fn engine() -> Engine {
    crate::engine(&[("Search", "alphabeta")])
}

/// Searches with what the engine has learned, and gives every report, each checked for valid lines.
fn reports(engine: &mut Engine, position: Position, lines: usize, limits: &Limits) -> Vec<Report> {
    let mut options = engine.options().clone();
    (options.tiebreak, options.multi_pv) = (position.tiebreak(), lines);
    engine.configure(options).unwrap();
    engine.set_position(position);
    let reports = all_reports(engine, limits);
    for report in &reports {
        let firsts: HashSet<_> = report.lines.iter().map(|line| line.pv[0]).collect();
        assert_eq!(firsts.len(), report.lines.len(), "{position}: {report:?}");
        // A lower level's first line is its own choice, whatever that is worth.
        let ranked = &report.lines[usize::from(engine.options().level != Level::Expert)..];
        assert!(ranked.is_sorted_by(|a, b| a.score.expected() >= b.score.expected()));
        for line in &report.lines {
            line.pv.iter().copied().fold(position, after);
            assert_eq!(line.wdl.win + line.wdl.draw + line.wdl.loss, 1000);
        }
    }
    reports
}

fn search(engine: &mut Engine, position: Position, lines: usize, limits: &Limits) -> Report {
    reports(engine, position, lines, limits).pop().unwrap()
}

/// Tries every move, and knows nothing but the rules.
#[derive(Default)]
struct PlainSolver(HashMap<(Position, Player, u32), bool>);

impl PlainSolver {
    fn wins_within(&mut self, position: Position, winner: Player, plies: u32) -> bool {
        if position.outcome().is_some() || plies == 0 {
            return position.outcome().and_then(Outcome::winner) == Some(winner);
        }
        if let Some(&known) = self.0.get(&(position, winner, plies)) {
            return known;
        }
        let mut moves = position.moves().into_iter();
        let wins = |mv| self.wins_within(after(position, mv), winner, plies - 1);
        let result = if position.mover() == winner { moves.any(wins) } else { moves.all(wins) };
        self.0.insert((position, winner, plies), result);
        result
    }

    /// 1, 0 or −1 for the side that plays this move in a classic game.
    fn classic_value(&mut self, position: Position, mv: Move) -> i32 {
        let mut wins = |player| i32::from(self.wins_within(after(position, mv), player, 9));
        wins(position.mover()) - wins(position.mover().opponent())
    }

    /// Whether a line's first move does end the game within this many of the mover's moves.
    fn confirms(&mut self, position: Position, line: &Line, moves: i32) -> bool {
        let winner = if moves > 0 { position.mover() } else { position.mover().opponent() };
        // Under the count rule, the last move of a game may be the loser's.
        self.wins_within(after(position, line.pv[0]), winner, 2 * moves.unsigned_abs() - 1)
    }
}

fn vacancies(position: &Position) -> usize {
    let boards = position.boards();
    let open = Move::all().filter(|mv| boards[mv.board()] == BoardState::Open);
    open.filter(|&mv| position.mark(mv).is_none()).count()
}

#[test]
fn it_plays_classic_perfectly_in_every_position() {
    let (mut engine, mut solver) = (engine(), PlainSolver::default());
    for position in classic_positions().into_iter().filter(|position| position.outcome().is_none())
    {
        let best = position.moves().into_iter().map(|mv| solver.classic_value(position, mv)).max();
        for lines in [1, 9] {
            let report = search(&mut engine, position, lines, &nodes(1_000_000));
            let played = solver.classic_value(position, report.lines[0].pv[0]);
            assert_eq!(Some(played), best, "{position}");
            for line in &report.lines {
                match line.score {
                    Score::Mate(moves) => {
                        assert!(solver.confirms(position, line, moves), "{position}");
                    }
                    Score::Centipawns(value) => {
                        assert_eq!((value, solver.classic_value(position, line.pv[0])), (0, 0));
                    }
                }
            }
        }
    }
}

#[test]
fn a_mate_is_never_false_however_the_search_is_cut_short() {
    let (mut wins, mut losses) = (0, 0);
    for (seed, level) in
        (0..120).zip(["expert", "expert", "normal", "expert", "easy"].iter().cycle())
    {
        let mut engine = crate::engine(&[("Search", "alphabeta"), ("Level", level)]);
        let (game, mut solver) = (random_game(Variant::Ultimate, seed), PlainSolver::default());
        for &position in &game[game.len() - 11..game.len() - 1] {
            let longest = if vacancies(&position) <= 13 { i32::MAX } else { 3 };
            for (limit, lines) in
                [(0, 81), (3, 1), (17, 2), (60, 1), (250, 3), (900, 1), (3000, 81)]
            {
                for report in reports(&mut engine, position, lines, &nodes(limit)) {
                    assert!(report.nodes <= limit);
                    for (rank, line) in report.lines.iter().enumerate() {
                        let Score::Mate(moves) = line.score else { continue };
                        if moves.abs() > longest {
                            continue;
                        }
                        assert!(solver.confirms(position, line, moves), "{position:?}: {report:?}");
                        if moves < 0 && rank == 0 {
                            let winner = position.mover().opponent();
                            let is_lost =
                                solver.wins_within(position, winner, 2 * moves.unsigned_abs());
                            assert!(is_lost, "{position:?}: {report:?}");
                        }
                        *(if moves > 0 { &mut wins } else { &mut losses }) += 1;
                    }
                }
            }
        }
    }
    assert!(wins > 1000 && losses > 1000, "{wins} wins and {losses} losses were checked");
}

#[test]
fn a_mate_agrees_with_the_known_endgames() {
    let mut mates = 0;
    for endgame in endgames() {
        let (mut engine, position) = (engine(), endgame.position);
        for (limit, lines) in [(2000, 1), (20_000, 3), (100_000, 1)] {
            for report in reports(&mut engine, position, lines, &nodes(limit)) {
                for (rank, line) in report.lines.iter().enumerate() {
                    let Score::Mate(moves) = line.score else { continue };
                    let is_best = endgame.best.contains(&line.pv[0]);
                    let agrees = match endgame.value {
                        "win" => (moves > 0) == is_best && (moves > 0 || rank > 0),
                        "draw" => moves < 0 && !is_best && rank > 0,
                        _ => moves < 0,
                    };
                    assert!(agrees, "{position:?}: {report:?}");
                    mates += 1;
                }
            }
        }
    }
    assert!(mates > 20, "{mates} mates were checked");
}

#[test]
fn a_search_to_the_end_of_the_game_is_exact() {
    for seed in 0..150 {
        let game = random_game(Variant::Ultimate, seed);
        let is_small =
            |position: &&Position| position.outcome().is_none() && vacancies(position) <= 11;
        let Some(&position) = game.iter().find(is_small) else { continue };
        let mut solver = PlainSolver::default();
        for line in search(&mut engine(), position, 81, &Limits::default().depth(81)).lines {
            let mut wins = |player| solver.wins_within(after(position, line.pv[0]), player, 81);
            let known = (wins(position.mover()), wins(position.mover().opponent()));
            assert_eq!((line.wdl.win > 0, line.wdl.loss > 0), known, "{position:?}: {line:?}");
        }
    }
}

#[test]
fn multi_pv_gives_as_many_lines_as_there_are_moves_for() {
    for position in random_game(Variant::Ultimate, 5) {
        for (lines, limit) in [(2, 0), (3, 500), (81, 2000)] {
            for report in reports(&mut engine(), position, lines, &nodes(limit)) {
                assert_eq!(report.lines.len(), lines.min(position.moves().len()), "{position}");
            }
        }
    }
}

#[test]
fn search_moves_confine_the_root_and_leave_later_searches_free() {
    let (mut engine, position) = (engine(), "xx1/oo1/3 x".parse().unwrap());
    let limits = Limits::default().depth(9).search_moves(moves("a1 b1 a1"));
    let report = search(&mut engine, position, 9, &limits);
    let firsts: HashSet<_> = report.lines.iter().map(|line| line.pv[0]).collect();
    assert_eq!(firsts, moves("a1 b1").into_iter().collect());
    assert!(report.lines.iter().all(|line| line.score == Score::Mate(-1)));
    assert_eq!(
        search(&mut engine, position, 1, &Limits::default().depth(9)).lines[0].score,
        Score::Mate(1)
    );
    assert!(engine.search(&Limits::default().depth(1).search_moves(moves("a3"))).is_err());
}

#[test]
fn a_depth_limit_reports_each_iteration_and_ends_at_that_depth() {
    let start = Position::start(Variant::Ultimate);
    let reports = reports(&mut engine(), start, 1, &Limits::default().depth(7));
    let mut depths: Vec<_> = reports.iter().map(|report| report.depth).collect();
    depths.dedup();
    assert_eq!(depths, [2, 4, 6, 7]);
}

#[test]
fn threads_on_a_clock_keep_the_known_wins() {
    let (mut engine, mut wins) = (crate::engine(&[("Threads", "3")]), 0);
    for Endgame { position, best, .. } in endgames().into_iter().filter(|it| it.value == "win") {
        let limits = Limits::default().movetime(std::time::Duration::from_millis(30));
        let line = search(&mut engine, position, 1, &limits).lines.remove(0);
        if let Score::Mate(moves) = line.score {
            assert!(moves > 0 && best.contains(&line.pv[0]), "{position:?}: {line:?}");
            wins += 1;
        }
    }
    assert!(wins > 0);
}

#[test]
fn a_panic_in_a_callback_ends_the_other_threads() {
    let engine = crate::engine(&[("Threads", "2")]);
    let running = engine.spawn(Limits::default(), |_| panic!("the caller's fault"));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| running.wait())).is_err());
}
