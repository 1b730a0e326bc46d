//! What every search's report holds: whole lines, steady chances, and images alike.

use std::collections::HashSet;

use ninefold::engine::{Limits, Line, Score};
use ninefold::game::{Position, Symmetry, Tiebreak, Variant};

use crate::common::games::{after, endgames, random_game};
use crate::{all_reports, engine_at, nodes, search_at};

/// Checks that a line has a reply, and that a mate's ends the game in time. Says whether it was a mate.
fn check_line(position: Position, line: &Line) -> bool {
    let end = line.pv.iter().copied().fold(position, after);
    let Score::Mate(moves) = line.score else {
        assert!(
            line.pv.len() > 1 || end.outcome().is_some() || line.wdl.draw == 1000,
            "{position:?}: {line:?}"
        );
        return false;
    };
    let sign = end.outcome().map(|outcome| outcome.sign_for(position.mover()));
    assert_eq!(sign, Some(moves.signum()), "{position:?}: {line:?}");
    assert!(line.pv.len() <= 2 * moves.unsigned_abs() as usize, "{position:?}: {line:?}");
    true
}

#[test]
fn every_line_has_a_reply_and_a_mate_runs_to_the_end() {
    let late =
        (0..25).map(|seed| random_game(Variant::Ultimate, seed)).map(|game| game[game.len() - 14]);
    let cut_short =
        "2xox4/1o1oo1ooo/o1x2x2o/1oxxox2x/1x1xxox1o/x3x2xx/o1x1x1x2/1ox1o2oo/o3o1x1o x 22 h2";
    let known = endgames().into_iter().take(25).map(|endgame| endgame.position);
    let mut mates = 0;
    for position in late.chain(known).chain([cut_short.parse().unwrap()]) {
        for (search, lines, limit) in [
            ("alphabeta", "1", 0),
            ("alphabeta", "1", 700),
            ("alphabeta", "1", 3000),
            ("alphabeta", "3", 5000),
            ("mcts", "4", 3),
            ("mcts", "1", 500),
        ] {
            let report =
                search_at(position, &[("Search", search), ("MultiPV", lines)], &nodes(limit));
            mates += report.lines.iter().filter(|line| check_line(position, line)).count();
        }
    }
    assert!(mates > 50, "{mates} mates were checked");
}

#[test]
fn a_solved_mate_runs_to_the_end() {
    for endgame in endgames().iter().filter(|endgame| endgame.value != "draw") {
        let report = search_at(endgame.position, &[], &Limits::default().solve());
        assert!(check_line(endgame.position, &report.lines[0]));
    }
}

#[test]
fn a_score_never_comes_from_a_move_that_failed_high() {
    let position: Position =
        "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8".parse().unwrap();
    let whole = all_reports(&mut engine_at(position, &[]), &nodes(4000));
    let mut checked = 0;
    for pair in whole
        .windows(2)
        .filter(|pair| pair[0].best_move() == pair[1].best_move() && pair[0].depth < pair[1].depth)
    {
        for limit in (pair[0].nodes..pair[1].nodes).step_by(20) {
            let cut = search_at(position, &[], &nodes(limit));
            let is_exact = pair.iter().any(|report| report.lines[0].score == cut.lines[0].score);
            assert!(is_exact || cut.best_move() != pair[0].best_move(), "{limit} nodes: {cut:?}");
            checked += 1;
        }
    }
    assert!(checked > 50, "{checked} searches were checked");
}

#[test]
fn the_chances_follow_the_score_alone_in_every_image_and_at_every_depth() {
    let is_level = |position: &Position| {
        let report = search_at(*position, &[], &nodes(1500));
        (0.3..0.7).contains(&report.lines[0].score.expected())
    };
    for position in
        (0..).map(|seed| random_game(Variant::Ultimate, seed)[24]).filter(is_level).take(4)
    {
        let mut drawishness = Vec::new();
        for (symmetry, search) in Symmetry::all().zip(["alphabeta", "mcts"].into_iter().cycle()) {
            let mut engine = engine_at(position.transformed(symmetry), &[("Search", search)]);
            for report in all_reports(&mut engine, &nodes(1500)) {
                let (line, expected) = (&report.lines[0], report.lines[0].score.expected());
                if (0.1..0.9).contains(&expected) {
                    let lesser = expected.min(1.0 - expected);
                    drawishness.push((lesser, f64::from(line.wdl.draw) / (2000.0 * lesser)));
                }
            }
        }
        assert!(drawishness.len() > 8, "{position}");
        // The calibration makes the drawishness a smooth function of the score, and `wdl` is rounded.
        drawishness.sort_by(|one, other| one.0.total_cmp(&other.0));
        let is_smooth = |pair: &[(f64, f64)]| {
            (pair[1].1 - pair[0].1).abs() < 0.012 + 2.0 * (pair[1].0 - pair[0].0)
        };
        assert!(drawishness.windows(2).all(is_smooth), "{drawishness:?}");
    }
}

#[test]
fn mirror_image_moves_are_searched_once_and_reported_alike() {
    let start = Position::start(Variant::Ultimate).with_tiebreak(Tiebreak::Count);
    for search in ["alphabeta", "mcts"] {
        let report = search_at(start, &[("Search", search), ("MultiPV", "81")], &nodes(3000));
        assert_eq!(report.lines.iter().map(|line| line.pv[0]).collect::<HashSet<_>>().len(), 81);
        let kind = |line: &Line| {
            let end = line.pv.iter().copied().fold(start, after);
            (after(start, line.pv[0]).canonical().0, end.canonical().0, format!("{:?}", line.score))
        };
        assert_eq!(report.lines.iter().map(kind).collect::<HashSet<_>>().len(), 15, "{search}");
        let visits: Option<u64> = report.lines.iter().map(|line| line.visits).sum();
        assert_eq!(visits, (search == "mcts").then_some(3000));
    }
}

#[test]
fn an_image_that_is_not_among_the_moves_to_search_is_not_reported() {
    let mut engine = engine_at(Position::start(Variant::Ultimate), &[("MultiPV", "9")]);
    let moves = crate::common::games::moves("a1 i1");
    let report = engine.search(&nodes(100).search_moves(moves.clone())).unwrap();
    assert_eq!(report.lines.iter().map(|line| line.pv[0]).collect::<Vec<_>>(), moves);
}

#[test]
fn mcts_gives_the_visits_of_every_move_at_any_multi_pv() {
    let start = Position::start(Variant::Ultimate);
    for position in [start, random_game(Variant::Ultimate, 3)[9]] {
        let search = |search, lines| {
            search_at(position, &[("Search", search), ("MultiPV", lines)], &nodes(700))
        };
        for report in [search("mcts", "1"), search("mcts", "81")] {
            let (moves, visits): (Vec<_>, Vec<_>) = report.visits.iter().copied().unzip();
            assert_eq!((moves, visits.iter().sum::<u64>()), (position.moves(), 700));
            let agrees = |line: &Line| report.visits.contains(&(line.pv[0], line.visits.unwrap()));
            assert!(report.lines.iter().all(agrees), "{report:?}");
        }
        assert_eq!(search("alphabeta", "1").visits, []);
    }
}

#[test]
fn seldepth_is_at_least_the_depth_and_every_line_and_within_the_game() {
    let game = random_game(Variant::Ultimate, 2);
    for position in game[..game.len() - 1].iter().step_by(3) {
        for setting in [("Search", "alphabeta"), ("Search", "mcts"), ("Level", "easy")] {
            let mut engine = engine_at(*position, &[setting]);
            for limit in [5000, 10] {
                for report in all_reports(&mut engine, &nodes(limit)) {
                    let least = report.lines[0].pv.len().max(report.depth as usize);
                    let plies = least..=81 - position.mark_count();
                    assert!(plies.contains(&(report.seldepth as usize)), "{position}: {report:?}");
                }
            }
        }
    }
}
