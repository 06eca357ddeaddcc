//! Matches under an opening rule, and from balanced openings.

use inarow::notation::{parse_action, read_record_file};
use inarow::rules::{Color, Game, OpeningRule, Player, Rules};

use super::harness::{INAROW, Scratch, mock, moves};

fn pair(dialect: &str, flags: &str) -> [String; 2] {
    let program = shell_words::quote(INAROW);
    [("A", 1), ("B", 2)].map(|(name, seed)| {
        format!("name={name} prepared=yes {dialect}:{program} --protocol {dialect} --seed {seed} {flags}")
    })
}

#[test]
fn the_record_follows_the_swaps() {
    for (dialect, rule) in [
        ("gtp", OpeningRule::Taraguchi10),
        ("gtp", OpeningRule::Soosyrv8),
        ("gomocup", OpeningRule::Swap2),
    ] {
        let scratch = Scratch::new();
        let words = format!("match --game renju --games 8 --opening-rule {rule} --out out");
        let engines = pair(dialect, "--strategy random");
        scratch
            .run(&format!("{words} --draw-after 12"), &engines)
            .succeeds();
        let mut has_swapped = false;
        for (index, game) in scratch.games("out").iter().enumerate() {
            assert_eq!(game["reason"], "adjudication", "{game}");
            assert_eq!(game["first"], ["A", "B"][index % 2]);
            let mut replay = Game::with_opening(Rules::RENJU, rule).unwrap();
            for action in game["actions"].as_array().unwrap() {
                replay
                    .act(&parse_action(action.as_str().unwrap()).unwrap())
                    .unwrap();
            }
            let first_is_black = replay.opening().owner(Color::Black) == Player::First;
            assert_eq!(game["black"] == game["first"], first_is_black);
            has_swapped |= !first_is_black;
            let path = scratch.path(&format!("out/sgf/{:06}.sgf", index + 1));
            let record = read_record_file(&path, &Rules::GOMOKU).unwrap();
            assert_eq!(record.game.opening(), replay.opening());
            assert_eq!(game["black"], record.info.black);
        }
        assert!(has_swapped);
        assert_eq!(scratch.report("out")["first_player"]["draws"], 8);
        let other = words.replace(rule.name(), "pro") + " --draw-after 12";
        scratch.run(&other, &engines).fails_with("opening rule pro");
    }
}

#[test]
fn a_rule_that_cannot_be_played_stops_the_match_before_any_game() {
    let (gtp, gomocup) = ([mock("A", ""), mock("B", "")], pair("gomocup", ""));
    for (flags, engines, cause) in [
        (
            "gomoku --opening-rule swap",
            &gtp,
            "does not list opening_genmove",
        ),
        ("renju --opening-rule rif", &gomocup, "has only swap2"),
        ("connect6 --opening-rule swap", &gtp, "one stone a turn"),
        (
            "gomoku --opening-rule pro --openings random",
            &gtp,
            "give one",
        ),
    ] {
        let words = format!("match --games 2 --out out --game {flags}");
        Scratch::new().run(&words, engines).fails_with(cause);
    }
}

#[test]
fn balanced_openings_are_those_that_the_command_makes() {
    let scratch = Scratch::new();
    let games = scratch.duel(
        "--game tictactoe --games 2 --openings balanced --seed 3",
        "",
        "",
    );
    let made = scratch
        .run("openings --game tictactoe --count 1 --seed 3", &[])
        .succeeds();
    let opening = made.stdout.lines().last().unwrap();
    for game in games {
        assert!(moves(&game).starts_with(opening), "{game}");
        assert_eq!(game["opening_stones"], opening.split(' ').count());
    }
}
