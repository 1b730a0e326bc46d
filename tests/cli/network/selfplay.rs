//! `ninefold selfplay`.

use ninefold::game::{Move, Outcome, Position, Tiebreak, Variant};

use crate::matches::Folder;
use crate::program::{Run, run};

const RECORD: usize = 336;
const SELFPLAY: &str = "selfplay --nodes 30 --out games";

/// A run on a file with these contents, and the file after it.
fn resume(file: &[u8], flags: &str) -> (Run, Vec<u8>) {
    let folder = Folder::new();
    folder.write("games", file);
    (folder.attempt(&format!("{SELFPLAY} {flags}")), folder.bytes("games"))
}

#[track_caller]
fn assert_resumes(file: &[u8], flags: &str, note: &str, expected: &[u8]) {
    let (done, after) = resume(file, flags);
    done.assert_says(0, note);
    assert_eq!(after, expected, "from {} bytes", file.len());
}

fn fresh(flags: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} {flags}"), 0);
    folder.bytes("games")
}

fn records(file: &[u8]) -> Vec<&[u8]> {
    file.splitn(2, |&byte| byte == b'\n').nth(1).unwrap().chunks(RECORD).collect()
}

fn cell(index: u8) -> Move {
    let (board, cell) = (usize::from(index / 9), usize::from(index % 9));
    Move::new(board % 3 * 3 + cell % 3, 8 - (board / 3 * 3 + cell / 3)).unwrap()
}

#[test]
fn each_record_is_a_whole_legal_game_with_its_result() {
    let file = fresh("--games 12");
    let records = records(&file);
    assert_eq!(records.len(), 12);
    for (index, record) in (0_u64..).zip(&records) {
        assert_eq!(record[..8], index.to_le_bytes());
        let tiebreak = [Tiebreak::Draw, Tiebreak::Count][usize::from(record[8])];
        let mut position = Position::start(Variant::Ultimate).with_tiebreak(tiebreak);
        for (&played, &best) in record[12..93].iter().zip(&record[93..]).take(record[10].into()) {
            assert!(best == u8::MAX || position.moves().contains(&cell(best)));
            position.play(cell(played)).unwrap();
        }
        let result =
            [Outcome::OWins, Outcome::Draw, Outcome::XWins][usize::from(record[9].wrapping_add(1))];
        assert_eq!(position.outcome(), Some(result));
    }
    assert!([0, 1].iter().all(|&rule| records.iter().any(|record| record[8] == rule)));
}

#[test]
fn the_seed_decides_the_games_and_jobs_and_shards_do_not() {
    let whole = fresh("--games 7 --seed 3");
    assert_eq!(fresh("--games 7 --seed 3 --jobs 3"), whole);
    assert_ne!(records(&fresh("--games 7 --seed 4")), records(&whole));
    for shard in 0..3 {
        let expected: Vec<_> = records(&whole).into_iter().skip(shard).step_by(3).collect();
        let part = fresh(&format!("--games 7 --seed 3 --shard {}/3", shard + 1));
        assert_eq!(records(&part), expected);
    }
}

#[test]
fn a_run_cut_off_anywhere_resumes_to_the_same_file() {
    let whole = fresh("--games 4");
    let (header, end) = (whole.len() - 4 * RECORD, whole.len());
    for length in [0, 10, header - 1, header, header + 1, header + 2 * RECORD, end - 1, end] {
        assert_resumes(&whole[..length], "--games 4", "", &whole);
    }
    assert_resumes(&whole, "--games 2", "", &whole);
    assert_resumes(&whole, "--games 6", "", &fresh("--games 6"));
}

#[test]
fn a_damaged_end_is_found_and_played_again() {
    let whole = fresh("--games 4");
    for zeroed in [100, 300, RECORD, RECORD + 200] {
        let mut damaged = whole.clone();
        damaged[whole.len() - zeroed..].fill(0);
        assert_resumes(&damaged, "--games 4", "damaged from record", &whole);
    }
}

#[test]
fn records_without_a_checksum_are_kept_and_a_smaller_count_is_noted() {
    let mut file = fresh("--games 3");
    let header = file.len() - 3 * RECORD;
    file[header..].chunks_mut(RECORD).for_each(|record| record[11] = 0);
    assert_resumes(&file, "--games 2", "already holds 3 games", &file);
}

#[test]
fn another_versions_file_is_resumed_if_it_has_the_same_network() {
    let whole = fresh("--games 3");
    let (header, games) = whole.split_at(whole.len() - 3 * RECORD);
    let header = String::from_utf8_lossy(header).replace(env!("CARGO_PKG_VERSION"), "0.1.1");
    let file = |games| [header.as_bytes(), games].concat();
    assert_resumes(&file(&games[..RECORD]), "--games 3", "", &file(games));

    let other = header.replace(r#""network":""#, r#""network":"old"#);
    resume(other.as_bytes(), "--games 3").0.assert_says(1, "with network");
}

#[cfg(unix)]
#[test]
fn a_pipe_gets_the_same_bytes_as_a_file() {
    let piped = Folder::new().command("selfplay --nodes 30 --games 3 --out /dev/stdout").output();
    assert_eq!(piped.unwrap().stdout, fresh("--games 3"));
}

#[test]
fn any_other_file_is_refused_and_left_alone() {
    let good = fresh("--games 2");
    let mut shuffled = good.clone();
    shuffled[good.len() - 2 * RECORD..].rotate_left(RECORD);
    let mut changed = good.clone();
    changed[good.len() - RECORD - 100] ^= 1;
    for (content, cause) in [
        (changed, "damaged at record 1"),
        (fresh("--games 2 --skill 7"), "skill 7"),
        (b"{\"notes\":1}\n".to_vec(), "not a self-play file"),
        (fresh("--games 2 --seed 5"), "seed 5, not 0"),
        (fresh("--games 2 --tiebreak count"), "tiebreak \"count\""),
        (b"{\"kind\":\"ninefold-selfplay\",\"format\":2}\n".to_vec(), "has format 2"),
        (b"my notes\n".to_vec(), "not a self-play file"),
        (shuffled, "damaged"),
    ] {
        let (done, after) = resume(&content, "--games 4");
        done.assert_says(1, cause);
        assert_eq!(after, content);
    }
    assert_eq!(resume(&good, "--games 4 --game classic").0.status, 2);
    assert_eq!(run("selfplay --games=1 --nodes=0 --out=-", "").status, 2);
}
