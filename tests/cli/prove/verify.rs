//! What the verifier refuses.

use std::fs;
use std::sync::LazyLock;

use ninefold::certificate;

use super::{WON, attempt, json, refusal, verify};

/// A certificate that a release wrote, which every later one must accept.
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-2.certificate");

#[derive(Clone)]
struct Certificate {
    header: String,
    /// Each heading, and its moves.
    lemmas: Vec<(String, Vec<u8>)>,
}

static PROOF: LazyLock<Certificate> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    json(&attempt(WON, folder.path(), &[]));
    let bytes = fs::read(folder.path().join("certificate")).unwrap();
    let line = |rest: &mut &[u8]| {
        let mut line = String::new();
        std::io::BufRead::read_line(rest, &mut line).unwrap();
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

impl Certificate {
    fn bytes(&self) -> Vec<u8> {
        let lemmas =
            self.lemmas.iter().flat_map(|(heading, moves)| [heading.as_bytes(), moves].concat());
        self.header.bytes().chain(lemmas).collect()
    }
}

fn cause_after(change: impl FnOnce(&mut Certificate)) -> String {
    let mut proof = PROOF.clone();
    change(&mut proof);
    certificate::verify(&proof.bytes()[..]).unwrap_err().to_string()
}

#[test]
fn a_released_certificate_holds() {
    assert_eq!(json(&verify(FORMAT_2.as_ref()))["solution"], "draw");
}

#[test]
fn a_changed_move_is_refused() {
    let (place, (_, moves)) =
        PROOF.lemmas.iter().enumerate().max_by_key(|(_, (_, moves))| moves.len()).unwrap();
    let causes: Vec<_> = (1..16)
        .map(|change| cause_after(|proof| proof.lemmas[place].1[0] = moves[0] ^ change << 4))
        .collect();
    assert!(
        causes.iter().all(|cause| cause.starts_with(&format!("lemma {} does not hold", place + 1))),
        "{causes:?}"
    );
    assert!(causes.iter().any(|cause| cause.contains("illegal move in")));
}

#[test]
fn a_missing_reply_is_refused() {
    let step = PROOF
        .lemmas
        .iter()
        .position(|(heading, _)| heading.starts_with("step") && heading.contains(" x "))
        .unwrap();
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
    let bytes = fs::read(FORMAT_2).unwrap();
    let start = bytes.windows(7).position(|word| word == b" holds ").unwrap();
    let forged = [&bytes[..start], b" wins ", &bytes[start + 7..]].concat();
    assert!(
        certificate::verify(&forged[..])
            .unwrap_err()
            .to_string()
            .starts_with("lemma 1 does not hold")
    );
}

#[test]
fn a_cut_or_lengthened_file_is_refused() {
    let bytes = fs::read(FORMAT_2).unwrap();
    let header = bytes.iter().position(|&byte| byte == b'\n').unwrap();
    for length in 0..bytes.len() {
        let cause = certificate::verify(&bytes[..length]).unwrap_err().to_string();
        assert!(length <= header || cause.contains("cut short"), "{length}: {cause}");
    }
    let path = tempfile::NamedTempFile::new().unwrap();
    for (bytes, cause) in [
        ([&bytes[..], b"\n"].concat(), "runs on"),
        (bytes[..bytes.len() / 2].to_vec(), "cut short"),
        (b"ninefold-certificate 1 draw".to_vec(), "format"),
        (b"ninefold-certificate 3 draw".to_vec(), "format"),
        (vec![0; 1000], "not a ninefold certificate"),
    ] {
        fs::write(&path, bytes).unwrap();
        let output = verify(path.path());
        assert!(refusal(&output).contains(cause) && output.status.code() == Some(1));
    }
}
