//! Matches that are interrupted or killed.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};

use super::{DUEL, Folder, scripted};

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        sleep(Duration::from_millis(2));
    }
}

/// Checks that every process of the scripted engine ends, and gives their number.
pub fn assert_engines_end(folder: &Folder) -> usize {
    let pids = folder.read("pids");
    for pid in pids.lines() {
        // In a container, nobody may reap an orphan.
        let is_zombie = || {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
        };
        let id = Pid::from_raw(pid.parse().unwrap()).unwrap();
        wait_until("an engine ends", || test_kill_process(id).is_err() || is_zombie());
    }
    pids.lines().count()
}

/// Starts a match as a shell would, in a process group of its own.
fn start(folder: &Folder, words: &str) -> Child {
    let mut command = folder.command(words);
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts a command with the scripted engine, and waits until that hangs.
fn start_hanging(folder: &Folder, words: &str) -> Child {
    let referee = start(folder, &format!("{words} --nodes 1 --timeout 600"));
    wait_until("the engine hangs", || folder.path("hanging").exists());
    referee
}

fn end(referee: Child, signal: Signal) -> std::process::Output {
    kill_process_group(Pid::from_child(&referee), signal).unwrap();
    referee.wait_with_output().unwrap()
}

#[test]
fn no_engine_outlives_the_referee_and_none_is_blamed() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let folder = Folder::new();
        let referee = start_hanging(&folder, &scripted("hang", "--games 2 --out j"));
        let output = end(referee, signal);
        assert_eq!(assert_engines_end(&folder), 2);
        assert!(folder.games("j").is_empty());
        if signal == Signal::INT {
            assert_eq!(output.status.code(), Some(1));
            assert!(String::from_utf8_lossy(&output.stderr).contains("the same command resumes"));
        }
    }
}

#[test]
fn a_match_that_is_cut_off_twice_ends_like_an_unbroken_one() {
    let folder = Folder::new();
    let words = format!("{DUEL} --games 80 --concurrency 2 --out");
    let unbroken = folder.json(&format!("{words} whole"));
    let lines = || fs::read_to_string(folder.path("j")).map_or(0, |text| text.lines().count());
    for signal in [Signal::INT, Signal::KILL] {
        let (goal, referee) = ((lines() + 5).min(81), start(&folder, &format!("{words} j")));
        wait_until("games are played", || lines() >= goal);
        end(referee, signal);
    }
    assert_eq!(folder.json(&format!("{words} j")), unbroken);
    assert_eq!(folder.games("j"), folder.games("whole"));
}

#[test]
fn two_runs_never_share_a_journal() {
    let folder = Folder::new();
    let words = scripted("hang", "--games 2 --out j");
    let first = start_hanging(&folder, &words);
    folder.assert_fails(&format!("{words} --nodes 1"), 1, "another run is writing to it");
    end(first, Signal::INT);
}

#[cfg(target_os = "linux")]
#[test]
fn nor_does_a_process_that_left_its_group() {
    for signal in [Signal::INT, Signal::KILL] {
        let folder = Folder::new();
        if signal == Signal::KILL {
            // Only a referee that is alive can find a process that has also cleared its environment.
            folder.write("engine.sh", format!("MARKED=yes\n{}", folder.read("engine.sh")));
        }
        let referee = start_hanging(&folder, &scripted("detach", "--games 2"));
        end(referee, signal);
        assert!(assert_engines_end(&folder) >= 2);
    }
}

#[test]
fn a_pause_of_the_referee_is_not_charged_to_an_engine() {
    let folder = Folder::new();
    let flags = "arg=classic movetime=200 margin=0 --game classic --games 2 --out j";
    folder.json(&scripted("paused", flags));
    assert!(folder.games("j").iter().all(|game| game.get("detail").is_none()));
}

#[test]
fn a_rating_that_is_interrupted_before_its_first_pair_gives_no_figure() {
    let folder = Folder::new();
    let referee = start_hanging(&folder, "rate --engine cmd=sh arg=engine.sh arg=hang");
    assert!(end(referee, Signal::INT).stdout.starts_with(b"sh: no rating"));
}
