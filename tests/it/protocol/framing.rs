//! One line gets one reply, whatever its bytes.

use std::io::Write;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::client::{Client, EXECUTABLE, replies, spawn};

#[test]
fn marks_controls_and_invalid_bytes_are_harmless() {
    let input = b"\xef\xbb\xbf1 name\r\n\n \t\r\n# note\nna\0m\x1be # \xff\n\xff\xfe\n2\tplay b \xff\n3 name";
    let expected = [
        "=1 inarow",
        "= inarow",
        "? unknown command",
        "?2 illegal move: '\u{fffd}' is not a vertex: expected a letter and a row number, as in D4",
        "=3 inarow",
    ];
    assert_eq!(replies("", input), expected);
}

#[test]
fn an_endless_line_fails_once_and_uses_no_memory() {
    let mut client = Client::start("");
    client.write(b"7 play b K10 #");
    let megabyte = vec![b'x'; 1 << 20];
    for _ in 0..48 {
        client.write(&megabyte);
    }
    assert_eq!(client.reply(), "?7 line too long: the limit is 64 KiB");
    assert_eq!(client.ask("\nfinal_status"), "in_progress black 1");
    #[cfg(target_os = "linux")]
    assert!(client.peak_memory() < 32);
}

#[test]
fn every_command_echoes_its_id_once_whatever_its_arguments() {
    let commands = Client::start("").ask("list_commands");
    let arguments = [
        "",
        "b",
        "9",
        "b A1",
        "b 1 0",
        "1 1 1",
        "none",
        "win",
        "nodes 9",
        "é -1 x y z",
    ];
    let mut input = String::new();
    // With an argument, printsgf would write a file.
    for name in commands
        .lines()
        .filter(|name| !["quit", "printsgf"].contains(name))
    {
        for argument in arguments {
            input += &format!("41 {name} {argument}\n");
        }
    }
    input += "41 printsgf\n41 printsgf a b\n41 quit now\n41 quit\n";
    let replies = replies("--nodes 50 --move-time 0.01", &input);
    assert_eq!(replies.len(), input.lines().count());
    for (reply, command) in replies.iter().zip(input.lines()) {
        let status = reply.split([' ', '\n']).next().unwrap();
        assert!(matches!(status, "=41" | "?41"), "{command}: {reply}");
    }
}

#[test]
fn a_failed_command_changes_nothing() {
    let commands = "play play play genmove genturn undo gg-undo setup gogui-play_sequence \
                    boardsize game set load_record";
    let words = "b w b w b w A1 B2 C3 D4 E2 A2 pass Z25 I1 2 6 -1 renju size 99999999999999999999";
    let [commands, words] = [commands, words].map(|text| text.split(' ').collect::<Vec<_>>());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut input = String::from("printsgf\n");
    for _ in 0..5000 {
        input += commands.choose(&mut rng).unwrap();
        for _ in 0..rng.random_range(0..5) {
            input += &format!(" {}", words.choose(&mut rng).unwrap());
        }
        input += "\nprintsgf\n";
    }
    let replies = replies("--size 6 --strategy random --seed 1", &input);
    assert_eq!(replies.len(), 10_001);
    let steps = replies.windows(3).step_by(2);
    let failures: Vec<_> = steps.filter(|step| step[1].starts_with('?')).collect();
    assert!((1000..4900).contains(&failures.len()));
    for step in failures {
        assert_eq!(step[0], step[2], "{}", step[1]);
    }
}

#[test]
fn commands_sent_far_ahead_are_all_answered_in_order() {
    let input: String = (0..30_000).map(|id| format!("{id} komi 0\n")).collect();
    let replies = replies("--move-time 0.1", format!("play b K10\ngenturn w\n{input}"));
    let expected: Vec<String> = (0..30_000).map(|id| format!("={id}")).collect();
    assert!(replies[2..] == expected);
}

#[test]
fn a_closed_stdout_ends_the_engine_quietly() {
    for command in ["name\n", "lz-analyze 1\n"] {
        let mut child = spawn(Path::new(EXECUTABLE), "");
        drop(child.stdout.take());
        let mut input = child.stdin.take().unwrap();
        // Another test's child may hold the pipe for a moment, so it is asked until it has gone.
        while input.write_all(command.as_bytes()).is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn a_bad_flag_names_its_cause_and_fails() {
    for (flags, cause) in [
        ("--move-time -1", "invalid move-time"),
        ("--game renju --size 4", "a line of 5 does not fit"),
        ("--game connect6 --protocol gomocup", "one stone a turn"),
    ] {
        let output = spawn(Path::new(EXECUTABLE), flags)
            .wait_with_output()
            .unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_executables_name_chooses_the_protocol_unless_a_flag_does() {
    let folder = tempfile::tempdir().unwrap();
    for (name, flags, expected) in [
        ("pbrain-inarow", "", "UNKNOWN command 'name'"),
        ("inarow-cloudict.exe", "", "name inarow"),
        ("pbrain-other", "--protocol gtp", "= inarow"),
    ] {
        let link = folder.path().join(name);
        std::os::unix::fs::symlink(EXECUTABLE, &link).unwrap();
        let mut client = Client::of(spawn(&link, flags));
        client.send("name");
        assert_eq!(client.line(), expected);
    }
}
