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
    let opponent = "--engine name=b option.Hash=1 option.Level=normal";
    let flags = "--nodes 300 --games 6 --tiebreak count --openings book";
    let moves = |engine: &str, journal: &str| -> Vec<_> {
        folder.json(&format!("match --engine name=a {engine} {opponent} {flags} --out {journal}"));
        folder.games(journal).iter().map(|game| game["moves"].clone()).collect()
    };
    let ugi = moves("option.Seed=0", "ugi");
    assert_eq!(moves("proto=codingame option.Seed=0", "own"), ugi);
    assert_eq!(moves("proto=codingame cmd=NINEFOLD arg=codingame arg=--nodes=300", "other"), ugi);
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
    let bot = r#""$1" codingame --nodes 1 | while read -r move; do sleep 0.15; echo "$move"; done"#;
    folder.write("bot.sh", bot);
    let (_, words) = recipe.split_once("ninefold ").unwrap();
    let words = words
        .replace('\\', "")
        .replace("--games 100", "--games 2")
        .replace("cmd=./bot", "cmd=sh arg=bot.sh arg=NINEFOLD")
        .replace("name=ninefold", "nodes=1");
    assert_eq!(folder.json(&words)["engines"][1]["forfeits"]["time"], 2);
}

/// Logs each list of legal moves to `$2`, and answers with the first on it in the format `$1`.
#[cfg(unix)]
const FIRST_OFFERED: &str = r#"
while read -r _ && read -r count; do
    list=
    while [ $((count -= 1)) -ge 0 ]; do read -r move; list="$list$move "; done
    echo "$list" >>"${2:-/dev/null}"
    set -- "$1" "$2" $list
    printf "$(printf %s "$1" | tr _ ' ')" "$3" "$4"
done"#;

#[cfg(unix)]
#[test]
fn an_answer_loses_exactly_if_it_would_on_codingame() {
    let folder = Folder::new();
    folder.write("bot.sh", FIRST_OFFERED);
    for (format, is_valid) in [
        (r"%s_%s\r\n", true),
        (r"%s_%s\r", true),
        (r"%s\t%s_hello\n", true),
        (r"%s_%s\n\n", false),
        (r"\n%s_%s\n", false),
        (r"_%s_%s\n", false),
        (r"%s_%s_\n", false),
        (r"0%s_0%s\n", false),
    ] {
        let bot = format!("--engine name=bot cmd=sh arg=bot.sh arg={format} proto=codingame");
        let result =
            folder.json(&format!("match --engine {bot} --game classic --nodes 1 --games 2"));
        let engines = result["engines"].as_array().unwrap();
        let forfeits = &engines.iter().find(|engine| engine["name"] == "bot").unwrap()["forfeits"];
        assert_eq!(forfeits["illegal"], if is_valid { 0 } else { 2 }, "{format}");
        if !is_valid {
            let (findings, _) = folder.run(&format!("check {bot} --game classic"), 1);
            assert!(findings.starts_with("FAIL  answers"), "{format}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_legal_moves_are_shuffled_by_the_seed_and_the_rule_is_codingames() {
    let folder = Folder::new();
    folder.write("bot.sh", FIRST_OFFERED);
    let lists = |name: &str, seed: u64| {
        let bot = format!(r"--engine cmd=sh arg=bot.sh arg=%s_%s\n arg={name}.log proto=codingame");
        let result = folder
            .json(&format!("match {bot} {bot} --nodes 1 --games 8 --seed {seed} --out {name}"));
        assert!(result["repeats"] == 0 && folder.lines(name)[0]["tiebreak"] == "count", "{result}");
        assert!(folder.games(name).iter().all(|game| game["opening"] == 0));
        folder.read(&format!("{name}.log"))
    };
    let first = lists("a", 1);
    assert!(first == lists("b", 1) && first != lists("c", 2));
    let full: std::collections::HashSet<_> =
        first.lines().filter(|list| list.len() == 4 * 81).collect();
    assert_eq!(full.len(), 4, "each pair has its own order");
}

#[test]
fn a_bots_journal_resumes_under_its_own_rule() {
    let folder = Folder::new();
    let words = "match --engine option.Hash=1 --engine proto=codingame option.Hash=1 --nodes 1";
    folder.json(&format!("{words} --games 2 --tiebreak draw --out j"));
    let whole = folder.json(&format!("{words} --games 4 --tiebreak draw"));
    folder.assert_fails(&format!("{words} --games 4 --tiebreak count --out j"), 1, "--tiebreak is");
    assert_eq!(folder.json(&format!("{words} --games 4 --out j")), whole);
}

#[test]
fn two_bots_that_repeat_are_led_through_openings_in_any_shard() {
    let folder = Folder::new();
    let bot = "proto=codingame option.Hash=1 option.Seed=0";
    let words =
        format!("match --engine {bot} nodes=300 --engine {bot} nodes=1 --games 200 --sprt 0,150");
    let whole = folder.json(&format!("{words} --concurrency 3 --out whole"));
    assert!(whole["pairs"][0]["verdict"] == "H1" && whole["repeats"] == 4, "{whole}");
    folder.json(&format!("{words} --shard 2..4 --out part"));
    assert_eq!(folder.games("part"), folder.games("whole")[4..8]);
    assert!(folder.games("part")[1]["opening"] == 0 && folder.games("part")[2]["opening"] == 4);
}
