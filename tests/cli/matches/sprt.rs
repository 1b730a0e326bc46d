//! A sequential test gives one verdict, however the match is run.

use super::{DUEL, Folder, list};

#[test]
fn the_verdict_and_the_games_are_the_same_at_any_concurrency_and_in_shards() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 60 --sprt -50,50");
    let single = folder.json(&format!("{words} --out single"));
    let (pair, games) = (&single["pairs"][0], single["games"].as_u64().unwrap());
    assert_eq!(pair["verdict"], "H1");
    assert!(pair["llr"].as_f64() > Some(2.944) && games < 60, "{single}");
    assert_eq!(folder.games("single").len() as u64, games);

    assert_eq!(folder.json(&format!("{words} --out parallel --concurrency 5")), single);
    assert_eq!(folder.lines("parallel"), folder.lines("single"));
    let longer = words.replace("--games 60", "--games 90");
    assert_eq!(folder.json(&format!("{longer} --out parallel")), single);
    assert_eq!(folder.lines("parallel"), folder.lines("single"));

    for shard in 1..=2 {
        folder.json(&format!("{words} --shard {shard}/2 --out s{shard}"));
        assert_eq!(folder.games(&format!("s{shard}")).len(), 30);
        let alone = &folder.json(&format!("report s{shard}"))["pairs"][0];
        assert!(alone["verdict"].is_null() && alone["tested_pairs"] == 2 - shard, "{alone}");
    }
    assert_eq!(folder.json("report s2 s1 --out merged"), single);
    assert_eq!(folder.lines("merged"), folder.lines("single"));
}

#[test]
fn each_pairing_stops_at_its_own_verdict() {
    let folder = Folder::new();
    let engines = "--engine name=c option.Hash=1 option.Level=easy --engine name=d option.Hash=1";
    let words =
        format!("{DUEL} {engines} --gauntlet --games 40 --sprt -90,90 --sprt-model logistic");
    let result = folder.json(&format!("{words} --out j"));
    let verdicts: Vec<_> =
        list(&result["pairs"]).iter().map(|pair| pair["verdict"].as_str()).collect();
    // The twins split every pair, which is as near to one hypothesis as to the other.
    assert_eq!(verdicts, [Some("H1"), Some("H1"), None]);
    assert_eq!(result["pairs"][2]["tested_pairs"], 20);
    assert_eq!(result["games"], folder.games("j").len());
    assert_eq!(folder.json(&format!("{words} --concurrency 3 --out k")), result);
    assert_eq!(folder.lines("j"), folder.lines("k"));
}
