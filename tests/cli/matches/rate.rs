//! `ninefold rate`.

use super::Folder;

#[test]
fn a_step_of_the_ladder_is_rated_as_itself_at_any_concurrency_and_after_an_interruption() {
    let folder = Folder::new();
    let words = "rate --engine option.Skill=4 --nodes 100000 --games 80";
    let result = folder.json(&format!("{words} --out j"));
    let [skill, error] = ["skill", "skill_error"].map(|field| result[field].as_f64().unwrap());
    assert!((skill - 4.0).abs() < 1.0 && (0.3..1.0).contains(&error), "{result}");
    assert_eq!(result["games"], 80);

    let whole = folder.read("j");
    folder.write("cut", &whole[..whole.len() / 2]);
    assert_eq!(folder.json(&format!("{words} --concurrency 3 --out cut")), result);
    assert_eq!(folder.games("cut"), folder.games("j"));
    assert_eq!(folder.json("report j")["games"], 80);
}

#[test]
fn a_deterministic_bot_is_rated_from_games_that_differ() {
    let bot = "proto=codingame option.Skill=3 option.Seed=1";
    let result = Folder::new().json(&format!("rate --engine {bot} --nodes 100000 --games 30"));
    assert!((result["skill"].as_f64().unwrap() - 3.0).abs() < 2.0, "{result}");
    assert_eq!(result["repeated_pairs"], 0);
}

#[cfg(unix)]
#[test]
fn an_engine_that_loses_every_game_is_below_the_ladder() {
    let (text, _) = Folder::new()
        .run("rate --engine name=bad cmd=sh arg=engine.sh arg=illegal --nodes 1 --games 20", 0);
    assert!(text.starts_with("bad: Skill 0.0 ± ") && text.contains("below the ladder"), "{text}");
    assert!(text.contains("20 games by forfeit"), "{text}");
}

#[test]
fn openings_that_a_bot_is_not_led_through_get_a_warning() {
    let folder = Folder::new();
    folder.write("book", "e5 d6");
    let words = "rate --engine proto=codingame option.Hash=1 --nodes 1 --games 2 --openings book";
    assert!(folder.run(words, 0).1.contains("--openings is not used"));
    assert!(!folder.run(&format!("{words} --bot-openings force"), 0).1.contains("not used"));
}
