use super::*;

/// X is sent to the bottom left board. O threatens c9 and f6, and the top right board is closed.
const THREATS: &str = "oo4xxx/9/9/3oo4/9/9/9/9/6o2 x 1 g1";
/// X is sent to the bottom left board, and O has one mark.
const QUIET: &str = "9/9/9/9/9/9/9/9/6o2 x 1 g1";
/// The same, but X threatens c9.
const X_THREAT: &str = "xx7/9/9/9/9/9/9/9/6o2 x 1 g1";

/// A score and its line. Scores of 0, 0.5 and 1 are proven.
type Given<'a> = (f64, &'a str);

fn explain<T>(fen: &str, played: Given, best: Given, ask: impl Fn(Explainer, Label) -> T) -> T {
    let [played, best] = [played, best].map(|(score, pv)| Evaluation {
        score,
        is_proven: [0.0, 0.5, 1.0].contains(&score),
        pv: pv.split(' ').map(|mv| mv.parse().unwrap()).collect(),
    });
    let (position, identity) = (fen.parse().unwrap(), Symmetry::all().next().unwrap());
    ask(Explainer::new(&position, identity, &played, &best), Label::of(&played, &best))
}

fn why(fen: &str, played: Given, best: Given) -> String {
    let reasons = explain(fen, played, best, |explainer, label| explainer.reasons(label));
    reasons.into_iter().map(|reason| reason.text).collect::<Vec<_>>().join("; ")
}

#[test]
fn an_error_is_explained_by_the_board() {
    for (fen, played, better, expected) in [
        (THREATS, "a3 c9", "b3 e8", "sent O to the top left board, which c9 wins"),
        (THREATS, "b2 f6", "b3 e8", "gave up the centre board to f6"),
        (THREATS, "c3 e8", "b3 e8", "gave O a free move"),
        (THREATS, "c3 c9", "b3 e8", "gave O a free move; let O win the top left board with c9"),
        (THREATS, "b3 d8 a6 c9", "a2 b5", "loses the top left board after d8 a6 c9"),
        (THREATS, "b3 d8 c6 e7", "a2 b5", "gives O a free move after d8 c6"),
        (THREATS, "a2 b5", "b3 f9", "could have had a free move after b3 f9"),
        ("9/9/9/9/9/9/9/9/xx4o2 x 1 g1", "b2 e5", "c1 h2", "could have won the bottom left board"),
        (
            "9/9/9/9/9/9/9/9/oo4o2 x 1 g1",
            "b2 e5",
            "c1 h2",
            "left O's threat in the bottom left board unblocked",
        ),
        (
            "oo1ooo3/9/9/ooo6/9/9/9/9/6o2 x 1 g1",
            "a3 c9",
            "c1 h2",
            "sent O to the top left board, which c9 wins; allowed a double threat in the big grid",
        ),
        (X_THREAT, "a2 b5", "b3 d9 c9", "could have won the top left board with b3 d9 c9"),
        (QUIET, "c1 h2", "b3 e8", "let O threaten the bottom right board with h2"),
        (
            "9/9/9/9/9/9/9/9/x5o2 x 1 g1",
            "b3 e8",
            "a2 b5",
            "could have threatened the bottom left board",
        ),
        (X_THREAT, "a3 c9", "b3 e8", "let O block the top left board with c9"),
        (QUIET, "b2 e5", "b3 e8", "sent O to the centre board"),
        ("9/9/9/9/9/9/9/9/9 x 1 0000", "e3 e9", "e5 d4", "could have played in the centre board"),
        ("9/9/9/xo7/ox7/9/9/9/6o2 x 1 g1", "b3 e8", "a2 c6", "left O 8 safe replies instead of 5"),
    ] {
        assert_eq!(why(fen, (0.2, played), (0.6, better)), expected);
    }
}

#[test]
fn what_the_better_move_allows_too_is_no_reason() {
    assert_eq!(why(THREATS, (0.2, "a3 c9"), (0.6, "c3 c9")), "");
}

#[test]
fn a_move_allows_a_win_only_if_the_game_is_proven_not_to_have_been_lost() {
    let fen = "oo1oooooo/9/9/9/9/9/9/9/6o2 x 1 g1";
    assert_eq!(why(fen, (0.0, "a3 c9"), (0.5, "c1 h2")), "let O win the game with c9");
    assert_eq!(why(fen, (0.0, "a3 c9"), (0.3, "c1 h2")), "loses at once to c9");
    assert_eq!(why(fen, (0.0, "b2 e5"), (0.5, "c1 h2")), "O now has a forced win");
    assert_eq!(why(fen, (0.0, "b2 e5"), (0.003, "c1 h2")), "is proven to lose, while c1 may hold");
    assert_eq!(why(fen, (0.0, "a3 c9"), (0.0, "a3 c9")), "");
}

#[test]
fn a_sacrifice_is_a_best_move_that_does_not_lose() {
    let offer =
        |score, best| explain(THREATS, (score, "a3 c9"), best, |it, label| it.sacrifice(label));
    let (praise, others) = offer(0.6, (0.6, "a3 c9")).unwrap();
    assert_eq!(praise.text, "a sound sacrifice of the top left board");
    assert_eq!(others.len(), 6, "all but a3, b2 and c3");
    assert_eq!(offer(0.1, (0.1, "a3 c9")), None);
    assert_eq!(offer(0.6, (0.63, "b3 e8")), None);
}

#[test]
fn a_win_is_missed_only_when_it_is_gone() {
    let fen = "xxxxxx3/9/9/9/9/9/9/9/6o2 x 1 g1";
    assert_eq!(why(fen, (0.5, "b2 e5"), (1.0, "c1 h2")), "missed a forced win");
    assert_eq!(why(fen, (0.9, "b2 e5"), (1.0, "c1 h2")), "passed over a proven win");
    assert_eq!(why("x1x/1o1/o2 x", (1.0, "c1"), (1.0, "b3")), "could have won at once");
}
