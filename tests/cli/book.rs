//! `ninefold book`.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::ugi;
use crate::matches::Folder;
use crate::program::{assert_contains, run};

const BUILD: &str = "book build --nodes 1000 --hash 1";

impl Folder {
    fn objects(&self, words: &str) -> Vec<Value> {
        self.run(words, 0).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn show(&self, words: &str) -> Value {
        self.attempt(&format!("book show --json {words}")).json()
    }
}

#[test]
fn a_build_that_is_killed_resumes_to_the_same_book_at_any_jobs() {
    let (folder, build) = (Folder::new(), format!("{BUILD} --tiebreak count"));
    let mut endless = folder.command(&format!("{build} --out killed --positions 1000000 --jobs 3"));
    let mut child = endless.stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("killed").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();

    let size = folder.objects("book export --book killed --format jsonl").len() + 120;
    let (said, _) =
        folder.run(&format!("book build --hash 1 --out killed --positions {size} -j 5"), 0);
    assert_eq!(said, format!("killed: {size} positions under the count rule, 120 of them new\n"));
    folder.run(&format!("{build} --out whole --positions {size} --jobs 1"), 0);
    assert!(folder.bytes("killed") == folder.bytes("whole"));
}

#[test]
fn a_file_that_cannot_be_grown_is_left_as_it_is() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --out good --positions 3 --tiebreak count"), 0);
    let good = folder.bytes("good");
    let network = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1.net");
    fs::copy(network, folder.path("other.net")).unwrap();
    for (bytes, flags, cause) in [
        (&good[..good.len() - 9], "", "cut short"),
        (b"e5 d6\n", "", "not a ninefold book"),
        (include_bytes!("../data/format-2.certificate"), "", "not a ninefold book"),
        (b"ninefold-book 9 what\n", "", "format '9'"),
        (&good, "--tiebreak draw", "tiebreak 'count'"),
        (&good, "--eval-file other.net", "network"),
        (&good, "--games file", "same file"),
    ] {
        folder.write("file", bytes);
        folder.assert_fails(&format!("{BUILD} --out file --positions 9 {flags}"), 1, cause);
        assert!(folder.bytes("file") == bytes);
    }
    folder.assert_fails("book show --book good --tiebreak draw", 1, "tiebreak 'count'");
    folder.assert_fails("book show --book other.net", 1, "neither");
    folder.assert_fails("book show e5,a1", 2, "illegal move");
}

#[test]
fn games_give_their_positions_their_variations_and_their_tiebreak() {
    let folder = Folder::new();
    let pgn = b"1. a1 b2 *\n\n[Tiebreak \"count\"]\n[White \"Zo\xeb\"]\n\n1. e8 e5 (1... d6 2. b8) 2. e6 *\n";
    folder.write("games", [b"[Round \"1\"]\n\n", &pgn[..]].concat());
    folder.run(&format!("{BUILD} --out b --positions 8 --games games --encoding latin1"), 0);
    for line in ["a1", "a1,b2", "e8,e5,e6", "e8,d6,b8"] {
        let shown = folder.show(&format!("--book b {line}"));
        assert!(shown["tiebreak"] == "count" && shown["moves"][0]["score"].is_object(), "{shown}");
    }
    assert_eq!(folder.show("--book b e5")["moves"], json!([]));
    let build = format!("{BUILD} --out c --positions 8 --games games");
    folder.assert_fails(&format!("{build} --encoding latin1 --tiebreak draw"), 1, "one tiebreak");
    assert!(!folder.path("c").exists());

    folder.write("games", "e8 e5\ne8 a1\n");
    assert!(folder.run(&build, 1).1.contains("games, line 2: move 2: illegal move"));
    assert_ne!(folder.show("--book c e8,e5")["moves"], json!([]));
}

#[test]
fn show_folds_mirror_images_into_one_row() {
    let folder = Folder::new();
    let shown = folder.show("e5 --tiebreak count");
    let rows = shown["moves"].as_array().unwrap();
    let corner = rows.iter().find(|row| row["move"] == "d6").unwrap();
    assert_eq!((rows.len(), &corner["same"]), (2, &json!(["f6", "d4", "f4"])));
    assert_eq!([&shown["fen"], &shown["tiebreak"]], ["9/9/9/9/4x4/9/9/9/9 o 1 e5", "count"]);
    let (table, _) = folder.run("book show e5 --tiebreak count", 0);
    let cells = format!("d6 f6 d4 f4 {:+}", corner["score"]["cp"].as_i64().unwrap());
    assert!(table.split_whitespace().collect::<Vec<_>>().join(" ").contains(&cells), "{table}");
}

#[test]
fn an_export_has_the_rows_of_show_in_any_notation() {
    let folder = Folder::new();
    let lines = folder.objects("book export e5 --format jsonl --plies 1");
    assert_eq!((lines.len(), &lines[0]["moves"]), (1, &folder.show("e5")["moves"]));
    let lines = folder.objects("book export e5 --format jsonl --plies 1 --notation rowcol");
    let corner =
        lines[0]["moves"].as_array().unwrap().iter().find(|row| row["move"] == "3 3").unwrap();
    assert_eq!((&corner["same"], &corner["pv"][0]), (&json!(["3 5", "5 3", "5 5"]), &json!("3 3")));

    let repertoire = "book export --format jsonl --side o --plies 2";
    assert_eq!(folder.objects(repertoire).len(), 1 + 15);
    assert_eq!(folder.objects(&format!("{repertoire} --mirrors")).len(), 1 + 81);
    let (pgn, _) = folder.run("book export --format pgn --plies 1 --tiebreak count", 0);
    assert!(pgn.contains("[Tiebreak \"count\"]") && pgn.matches("%eval").count() == 15, "{pgn}");
}

#[test]
fn the_values_have_the_form_of_analyzes() {
    let (row, answer) =
        (&Folder::new().show("e5")["moves"][0], &run("analyze --nodes 9", "e5").json());
    for values in [row, answer] {
        let chances: [u32; 3] = serde_json::from_value(values["wdl"].clone()).unwrap();
        assert!(chances.iter().sum::<u32>() == 1000 && values["score"]["cp"].is_i64(), "{values}");
    }
}

#[test]
fn an_export_has_the_positions_below_every_root() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} e5,d6 --out b --positions 5"), 0);
    folder.run(&format!("{BUILD} a1,a2 --out b --positions 10"), 0);
    let lines = folder.objects("book export --book b --format jsonl");
    let roots = [0, 9].map(|place| lines[place]["root"].clone());
    assert_eq!(roots, ["e5,d6", "a1,a2"].map(|line| folder.show(line)["fen"].clone()));
    assert_eq!(lines.len(), 10);
    assert_eq!(folder.run("book export --book b --format pgn", 0).0.matches("[FEN ").count(), 2);

    folder.write("games", "e8 e5 e6 e9");
    let (_, notes) = folder.run(&format!("{BUILD} --out b --positions 12 --games games"), 0);
    assert!(notes.contains("growing from the start") && notes.contains("no room"), "{notes}");
}

#[test]
fn a_long_pgn_is_split_into_games_that_can_be_read() {
    let folder = Folder::new();
    let (pgn, _) = folder.run("book export --format pgn --tiebreak count --mirrors", 0);
    assert!(pgn.len() > 2 << 20);
    folder.write("book.pgn", &pgn);
    assert_eq!(folder.objects("analyze book.pgn --nodes 1").len(), pgn.matches("[Event ").count());
}

#[test]
fn a_certificate_gives_its_move_or_says_that_it_has_none() {
    let folder = Folder::new();
    folder.write("proof", include_bytes!("../data/format-2.certificate"));
    let root =
        folder.objects("book export --book proof --format jsonl --side x --plies 1").remove(0);
    let row = root["moves"][0].as_object().unwrap();
    assert!(row["solution"] == "draw" && !row.contains_key("score") && !row.contains_key("bound"));
    let (text, _) = folder.run("book show --book proof e5", 0);
    assert_contains(&text, "does not cover");
    assert_contains(&text, root["fen"].as_str().unwrap());
}

#[test]
fn the_protocol_warns_of_a_book_for_the_other_tiebreak() {
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1.book");
    let go = "position startpos moves e5 d6\ngo nodes 9\n";
    let script = format!(
        "setoption name BookFile value {book}\n{go}setoption name Tiebreak value count\n{go}"
    );
    let lines = ugi::run(&["--own-book"], script);
    let warning = "info string warning: BookFile is not used, as it is for Tiebreak count";
    assert_eq!((&lines[0][..], ugi::starting(&lines, "info string").len()), (warning, 1));
    assert_eq!(ugi::field(ugi::last_info(&lines), "nodes"), "0");
}
