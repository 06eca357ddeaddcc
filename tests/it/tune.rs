//! `inarow tune`, and the `params` option that takes its result.

use std::fs;

use crate::run::inarow;

const TUNE: &str =
    "tune --game connect:6,6,4,1,1 --openings random --move-time 0.002 --margin 60 --out run";

#[test]
fn a_run_resumes_and_its_result_is_an_engine_option() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| inarow(folder.path(), args);
    let tune = |more: &str| run(&format!("{TUNE} --params lcb=3 --vary {more}"));
    let file = folder.path().join("run/tune.json");
    let saved = || serde_json::from_slice::<serde_json::Value>(&fs::read(&file).unwrap()).unwrap();

    let result = tune("cpuct,fpu --pairs 2").unwrap();
    assert!(result.starts_with("lcb=3,cpuct="), "{result}");
    assert_eq!(tune("cpuct,fpu --pairs 2").unwrap(), result);
    let result = tune("fpu,cpuct --pairs 5 --concurrency 2").unwrap();
    assert_eq!(
        (&saved()["pairs"], &saved()["version"]),
        (&5.into(), &1.into())
    );
    let list = run(&format!(
        "tune --game gomoku --list --params {}",
        result.trim()
    ))
    .unwrap();
    let lcb = list.lines().find(|line| line.starts_with("lcb ")).unwrap();
    assert_eq!(lcb.split_whitespace().nth(1), Some("3"));

    let before = saved();
    let error = tune("cpuct --pairs 9").unwrap_err();
    assert!(error.contains("another run, of cpuct,fpu"), "{error}");
    assert_eq!(saved(), before);
    fs::write(&file, before.to_string().replace("n\":1", "n\":2")).unwrap();
    assert!(tune("cpuct,fpu").unwrap_err().contains("version 2"));
}

#[test]
fn a_bad_constant_or_engine_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        ("--vary speed", "no search constant is named"),
        ("--vary fpu,fpu", "names fpu twice"),
        ("--vary calibration", "does not change play"),
        ("--vary fpu --params fpu=NaN", "fpu must be from 0 to 1"),
        ("--vary fpu --params fpu", "is not NAME=NUMBER"),
        ("--vary fpu --engine ./absent", "absent"),
    ] {
        let error = inarow(folder.path(), &format!("{TUNE} {args}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn each_game_has_its_own_calibration_on_any_board() {
    let folder = tempfile::tempdir().unwrap();
    let calibration = |game: &str| {
        let list = inarow(folder.path(), &format!("tune --list --game {game}")).unwrap();
        let row = list.lines().find(|row| row.starts_with("calibration "));
        row.unwrap().split_whitespace().nth(1).unwrap().to_owned()
    };
    assert_eq!(calibration("gomoku"), calibration("mnk:20,20,5"));
    assert_eq!(calibration("caro"), calibration("caro-overline"));
    assert_ne!(calibration("gomoku"), calibration("caro"));
    assert_eq!(calibration("caro --params calibration=2"), "2");
}
