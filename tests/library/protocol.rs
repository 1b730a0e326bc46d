//! The protocol's messages.

use std::time::Duration;

use ninefold::engine::{Limits, Score};
use ninefold::game::{Player, Position, Variant};
use ninefold::protocol::codingame::{read_answer, write_turn};
use ninefold::protocol::{Command, Reply, Values};

#[test]
fn every_message_is_written_as_it_is_read() {
    let commands = "ugi,uci,isready,uginewgame,stop,ponderhit,d,help,quit,query p1turn,go perft 3,go,\
        setoption name Clear Hash,setoption name Eval File value a  b,setoption name EvalFile value,\
        position startpos moves e5 d6,position fen 3/1x1/3 o 1 moves a1,go solve nodes 5 searchmoves e5 a1,\
        go infinite ponder depth 2 movetime 7 p1time 1 p2time 2 p1inc 0 p2inc 4 movestogo 5";
    for line in commands.split(',') {
        assert_eq!(line.parse::<Command>().unwrap().to_string(), line);
    }
    let replies = "id name A 1.0,id author B,ugiok,uciok,readyok,solution win,bestmove (none),bestmove e5 ponder d6,\
        response,response a1 a2,e5: 9,Nodes searched: 81,info string hello,info string error: no,info string warning: so,\
        info depth 1 seldepth 2 multipv 3 score mate -4 wdl 5 6 989 nodes 7 nps 8 time 9 pv e5 d6,\
        option name A B type combo default x y var x y var z,option name C type spin default 1.0 min 0.0 max 2.5,\
        option name D type spin default 1 min -1 max 2,option name E type button,option name F type string default a b";
    for line in replies.split(',') {
        assert_eq!(line.parse::<Reply>().unwrap().to_string(), line);
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let millis = Duration::from_millis;
    let clocks = Limits::default().clock(Player::X, millis(1)).clock(Player::O, Duration::ZERO);
    let moves = ["e5", "a1"].map(|text| text.parse().unwrap());
    let value = Some("Two  Words".into());
    for (line, command) in [
        ("go binc 4 btime -2 wtime 1", Command::Go(clocks.increment(Player::O, millis(4)))),
        (
            "go searchmoves E5 depth 3 searchmoves a1",
            Command::Go(Limits::default().search_moves(moves).depth(3)),
        ),
        (
            " setoption\tNAME  a  b Value  Two  Words \t",
            Command::SetOption { name: "a b".into(), value },
        ),
    ] {
        assert_eq!(line.parse::<Command>().unwrap(), command);
    }
}

#[test]
fn another_engines_replies_are_read_as_far_as_they_can_be() {
    let line = "info depth many hashfull 3 score cp 35 lowerbound pv e5 d6 nodes 9 string time 1";
    let Ok(Reply::Info(info)) = line.parse() else { panic!() };
    assert_eq!((info.depth, info.score, info.pv.len()), (None, Some(Score::Centipawns(35)), 2));
    assert_eq!((info.nodes, info.time), (Some(9), None));
    let Ok(Reply::Option(option)) = "option name A type spin max 5".parse() else { panic!() };
    assert_eq!(option.values, Values::Spin(i128::MIN..=5));
    for (line, is_bestmove) in [("bestmove z9", true), ("bestmove", true), ("hello", false)] {
        assert_eq!(line.parse::<Reply>().unwrap_err().move_error().is_some(), is_bestmove);
    }
}

#[test]
fn a_value_cannot_start_another_command() {
    let command = Command::SetOption { name: "A".into(), value: Some("1\nquit".into()) };
    assert_eq!(command.to_string(), "setoption name A value 1 quit");
}

#[test]
fn codingames_rows_count_from_the_top() {
    let mut position = Position::start(Variant::Ultimate);
    assert!(write_turn(&position, &position.moves()).starts_with("-1 -1\n81\n0 0\n0 1\n"));
    position.play("i9".parse().unwrap()).unwrap();
    assert!(write_turn(&position, &position.moves()).starts_with("0 8\n8\n0 6\n0 7\n1 6\n"));
}

/// Each verdict is that of the pattern in CodinGame's `Player.java`.
#[test]
fn an_answer_is_held_to_the_form_of_codingame() {
    let start = Position::start(Variant::Ultimate);
    for line in
        ["0 4", "0\t4", "0   4", "-0 4", "0 4 hello there", "0 4  ", "0 4\t\u{1f600}", "0 4 4"]
    {
        assert_eq!(read_answer(line, &start).unwrap().to_string(), "e9", "{line:?}");
    }
    let refused = ",0,0 , 0 4,0 4 ,0 4\t,00 04,0 04,+0 4,0 4x,0 44,04,0 9,0 -1,\u{feff}0 4,0\u{a0}4,0 4 a\u{2028}b";
    for line in refused.split(',').chain([&*format!("0 4 {}", "x".repeat(9996))]) {
        assert!(read_answer(line, &start).is_err(), "{line:?}");
    }
}
