//! CodinGame's protocol, from both ends.

use std::fs::File;

use super::Folder;

#[test]
fn the_bot_writes_its_move_and_nothing_else() {
    let folder = Folder::new();
    folder.write("turn", "0 8\n8\n0 6\n0 7\n1 6\n1 7\n1 8\n2 6\n2 7\n2 8\n");
    let mut bot = folder.command("codingame --first-turn-time 20");
    let output = bot.stdin(File::open(folder.path("turn")).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(matches!(output.stdout[..], [b'0'..=b'2', b' ', b'6'..=b'8', b'\n']), "{output:?}");
}

#[test]
fn the_bot_plays_the_games_of_the_engine_under_the_count_rule() {
    let folder = Folder::new();
    folder.write("book", "startpos\n");
    let words = |engine| {
        let opponent = "--engine name=b option.Hash=1 option.Level=normal";
        format!(
            "match --engine name=a {engine} {opponent} --nodes 300 --games 6 --tiebreak count --openings book"
        )
    };
    folder.json(&(words("option.Seed=0") + " --out ugi"));
    folder.json(&(words("proto=codingame option.Seed=0") + " --out own"));
    folder.json(
        &(words("proto=codingame cmd=NINEFOLD arg=codingame arg=--nodes=300") + " --out foreign"),
    );
    let moves = |journal| {
        folder.games(journal).iter().map(|game| game["moves"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves("own"), moves("ugi"));
    assert_eq!(moves("foreign"), moves("ugi"));
}

#[test]
fn bots_start_from_the_empty_board_and_the_report_says_so() {
    let folder = Folder::new();
    let words =
        "match --engine name=bot proto=codingame --engine name=a --engine name=b --game classic";
    let (table, _) =
        folder.run(&format!("{words} --movetime 5 --margin 60000 --games 2 --out j"), 0);
    assert!(table.contains("the games of 'bot' start from the empty board"), "{table}");
    assert_eq!(folder.run("report j", 0).0, table);
    for game in folder.games("j") {
        assert_eq!(game["opening"] == 0, game["x"] == "bot" || game["o"] == "bot", "{game}");
        assert!(game.get("detail").is_none(), "{game}");
    }
}

#[cfg(unix)]
#[test]
fn a_bot_that_misbehaves_loses() {
    let folder = Folder::new();
    for (script, reason) in [("echo 9 9", "illegal"), ("exit 1", "crash"), ("sleep 600", "time")] {
        folder.write("bot.sh", format!("read -r turn; {script}; cat"));
        let limit = if reason == "time" { "movetime=10" } else { "nodes=1" };
        let words =
            format!("match --engine depth=1 --engine cmd=sh arg=bot.sh proto=codingame {limit}");
        let result = folder.json(&format!("{words} --games 2 --concurrency 2"));
        assert_eq!(result["engines"][1]["forfeits"][reason], 2, "{result}");
    }
}

#[cfg(unix)]
#[test]
fn the_manual_holds_a_bot_to_the_limits_of_codingame() {
    let folder = Folder::new();
    let manual = include_str!("../../../docs/matches.md");
    let recipe = manual.split_once("To referee a bot").unwrap().1.split("```").nth(1).unwrap();
    let words = recipe
        .split_once("ninefold ")
        .unwrap()
        .1
        .replace('\\', "")
        .replace("--games 100", "--games 2");
    folder.write(
        "bot.sh",
        r#""$1" codingame --nodes 1 | while read -r move; do sleep 0.15; echo "$move"; done"#,
    );
    let words = words
        .replace("cmd=./bot", "cmd=sh arg=bot.sh arg=NINEFOLD")
        .replace("name=ninefold", "nodes=1");
    assert_eq!(folder.json(&words)["engines"][1]["forfeits"]["time"], 2);
}
