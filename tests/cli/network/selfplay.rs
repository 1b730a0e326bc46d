//! `ninefold selfplay`.

use std::fs;
use std::path::Path;
use std::process::Output;

use ninefold::game::{Move, Outcome, Position, Tiebreak, Variant};

use crate::common::ugi::ninefold;

const RECORD: usize = 336;

fn attempt(path: &Path, flags: &str) -> Output {
    ninefold(&["selfplay", "--nodes", "30", "--out"])
        .arg(path)
        .args(flags.split(' '))
        .output()
        .unwrap()
}

/// The file after a run that succeeds.
fn play(path: &Path, flags: &str) -> Vec<u8> {
    let output = attempt(path, flags);
    assert!(output.status.success(), "{output:?}");
    fs::read(path).unwrap()
}

fn fresh(flags: &str) -> Vec<u8> {
    play(&tempfile::tempdir().unwrap().path().join("games"), flags)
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
        assert_eq!(
            records(&fresh(&format!("--games 7 --seed 3 --shard {}/3", shard + 1))),
            expected
        );
    }
}

#[test]
fn a_run_cut_off_anywhere_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("games"), fresh("--games 4"));
    let header = whole.len() - 4 * RECORD;
    for length in
        [0, 10, header - 1, header, header + 1, header + 2 * RECORD, whole.len() - 1, whole.len()]
    {
        fs::write(&path, &whole[..length]).unwrap();
        assert_eq!(play(&path, "--games 4"), whole, "cut at {length}");
    }
    assert_eq!(play(&path, "--games 2"), whole);
    assert_eq!(play(&path, "--games 6"), fresh("--games 6"));
}

#[test]
fn a_damaged_end_is_found_and_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("games"), fresh("--games 4"));
    for zeroed in [100, 300, RECORD, RECORD + 200] {
        let mut damaged = whole.clone();
        damaged[whole.len() - zeroed..].fill(0);
        fs::write(&path, damaged).unwrap();
        let output = attempt(&path, "--games 4");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("damaged from record"),
            "{output:?}"
        );
        assert_eq!(fs::read(&path).unwrap(), whole, "{zeroed} bytes");
    }
}

#[test]
fn records_without_a_checksum_are_kept_and_a_smaller_count_is_noted() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut file) = (folder.path().join("games"), fresh("--games 3"));
    let header = file.len() - 3 * RECORD;
    file[header..].chunks_mut(RECORD).for_each(|record| record[11] = 0);
    fs::write(&path, &file).unwrap();
    let output = attempt(&path, "--games 2");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("already holds 3 games"),
        "{output:?}"
    );
    assert_eq!(fs::read(&path).unwrap(), file);
}

#[test]
fn another_versions_file_is_resumed_if_it_has_the_same_network() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("games"), fresh("--games 3"));
    let (header, games) = whole.split_at(whole.len() - 3 * RECORD);
    let header = String::from_utf8_lossy(header).replace(env!("CARGO_PKG_VERSION"), "0.1.1");
    fs::write(&path, [header.as_bytes(), &games[..RECORD]].concat()).unwrap();
    assert_eq!(play(&path, "--games 3"), [header.as_bytes(), games].concat());

    fs::write(&path, header.replace(r#""network":""#, r#""network":"old"#)).unwrap();
    assert!(String::from_utf8_lossy(&attempt(&path, "--games 3").stderr).contains("with network"));
}

#[cfg(unix)]
#[test]
fn a_pipe_gets_the_same_bytes_as_a_file() {
    assert_eq!(attempt(Path::new("/dev/stdout"), "--games 3").stdout, fresh("--games 3"));
}

#[test]
fn any_other_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("games"), fresh("--games 2"));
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
        fs::write(&path, &content).unwrap();
        let output = attempt(&path, "--games 4");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(fs::read(&path).unwrap(), content);
    }
    assert_eq!(attempt(&path, "--games 4 --game classic").status.code(), Some(2));
    let no_nodes = ninefold(&["selfplay", "--games=1", "--nodes=0", "--out=-"]).output().unwrap();
    assert_eq!(no_nodes.status.code(), Some(2));
}
