//! What the verifier refuses.

use std::io::BufRead;
use std::sync::LazyLock;

use ninefold::certificate;

use super::{SMALL_JOBS, WON, prove, verify};
use crate::matches::Folder;

/// A certificate that a release wrote, which every later one must accept.
const FORMAT_2: &[u8] = include_bytes!("../../data/format-2.certificate");

#[derive(Clone)]
struct Certificate {
    header: String,
    /// Each heading, and its moves.
    lemmas: Vec<(String, Vec<u8>)>,
}

static PROOF: LazyLock<Certificate> = LazyLock::new(|| {
    let folder = Folder::new();
    prove(&folder, WON, SMALL_JOBS).json();
    let bytes = folder.bytes("certificate");
    let line = |rest: &mut &[u8]| {
        let mut line = String::new();
        rest.read_line(&mut line).unwrap();
        line
    };
    let mut rest = &bytes[..];
    let mut proof = Certificate { header: line(&mut rest), lemmas: Vec::new() };
    while !rest.is_empty() {
        let heading = line(&mut rest);
        let length: usize = heading.split(' ').nth(3).unwrap().parse().unwrap();
        proof.lemmas.push((heading, rest.split_off(..length).unwrap().to_vec()));
    }
    proof
});

fn cause_in(bytes: &[u8]) -> String {
    certificate::verify(bytes).unwrap_err().to_string()
}

fn cause_after(change: impl FnOnce(&mut Certificate)) -> String {
    let mut proof = PROOF.clone();
    change(&mut proof);
    let lemmas =
        proof.lemmas.iter().flat_map(|(heading, moves)| [heading.as_bytes(), moves].concat());
    cause_in(&proof.header.bytes().chain(lemmas).collect::<Vec<_>>())
}

#[test]
fn a_released_certificate_holds() {
    assert_eq!(verify(FORMAT_2).json()["solution"], "draw");
}

#[test]
fn a_changed_move_is_refused() {
    let (place, (_, moves)) =
        PROOF.lemmas.iter().enumerate().max_by_key(|(_, (_, moves))| moves.len()).unwrap();
    let causes: Vec<_> = (1..16)
        .map(|change| cause_after(|proof| proof.lemmas[place].1[0] = moves[0] ^ change << 4))
        .collect();
    let start = format!("lemma {} does not hold", place + 1);
    assert!(causes.iter().all(|cause| cause.starts_with(&start)), "{causes:?}");
    assert!(causes.iter().any(|cause| cause.contains("illegal move in")));
}

#[test]
fn a_missing_reply_is_refused() {
    let is_step_of_x = |heading: &str| heading.starts_with("step") && heading.contains(" x ");
    let step = PROOF.lemmas.iter().position(|(heading, _)| is_step_of_x(heading)).unwrap();
    let cause = cause_after(|proof| {
        let count = proof.lemmas.len();
        proof.header =
            proof.header.replace(&format!(" win {count} "), &format!(" win {} ", count - 1));
        proof.lemmas.remove(step - 1);
    });
    assert!(cause.contains("no earlier lemma answers the reply"), "{cause}");

    let cause = cause_after(|proof| {
        let (heading, moves) = proof.lemmas.iter_mut().find(|(_, moves)| moves.len() > 1).unwrap();
        *heading =
            heading.replacen(&format!(" {} ", moves.len()), &format!(" {} ", moves.len() - 1), 1);
        moves.pop();
    });
    assert!(cause.contains("it has no move for"), "{cause}");
}

#[test]
fn another_position_is_refused() {
    let start = "9/9/9/9/9/9/9/9/9 x 1 0000";
    let cause = cause_after(|proof| proof.header = proof.header.replace(WON, start));
    assert_eq!(cause, format!("no lemma is about its position, {start}"));
    let cause = cause_after(|proof| {
        proof.header = proof.header.replace(WON, start);
        let (heading, _) = proof.lemmas.last_mut().unwrap();
        *heading = heading.replace(WON, start);
    });
    assert!(cause.contains("does not hold"), "{cause}");
}

#[test]
fn a_false_value_is_refused() {
    for value in ["draw", "loss", "unknown"] {
        let cause = cause_after(|proof| proof.header = proof.header.replace("win", value));
        assert_eq!(cause, format!("it gives the value '{value}', which its lemmas do not prove"));
    }
    // The drawn position's own proofs, passed off as those of a win.
    let start = FORMAT_2.windows(7).position(|word| word == b" holds ").unwrap();
    let forged = [&FORMAT_2[..start], b" wins ", &FORMAT_2[start + 7..]].concat();
    assert!(cause_in(&forged).starts_with("lemma 1 does not hold"));
}

#[test]
fn a_cut_or_lengthened_file_is_refused() {
    let header = FORMAT_2.iter().position(|&byte| byte == b'\n').unwrap();
    for length in 0..FORMAT_2.len() {
        let cause = cause_in(&FORMAT_2[..length]);
        assert!(length <= header || cause.contains("cut short"), "{length}: {cause}");
    }
    for (bytes, cause) in [
        ([FORMAT_2, b"\n"].concat(), "runs on"),
        (FORMAT_2[..FORMAT_2.len() / 2].to_vec(), "cut short"),
        (b"ninefold-certificate 1 draw".to_vec(), "format"),
        (b"ninefold-certificate 3 draw".to_vec(), "format"),
        (vec![0; 1000], "not a ninefold certificate"),
    ] {
        verify(&bytes).assert_refused(1, cause);
    }
}
