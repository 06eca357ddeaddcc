//! The training pipeline, from self-play to an engine that loads the weights.

use std::fs;

use crate::run::inarow;

const SELFPLAY: &str = "train selfplay --game gomoku --size 9 --games 6 --playouts 8 --out data";

#[test]
fn shards_resume_and_their_weights_play_their_game_alone() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| inarow(folder.path(), args);
    for (shard, games) in [("1/2", "3 new"), ("2/2", "3 new"), ("1/2", "0 new")] {
        assert!(
            run(&format!("{SELFPLAY} --shard {shard}"))
                .unwrap()
                .starts_with(games)
        );
    }
    assert!(
        run("train fit data --out net --epochs 1")
            .unwrap()
            .contains("epoch 1: training loss")
    );
    assert!(run("train fit data --from net --out next --epochs 1").is_ok());
    let error = run("train fit data --from none --out next").unwrap_err();
    assert!(error.contains("has no network for this game"), "{error}");

    let script = "$ inarow --game gomoku --weights net --nodes 500\n\
                  > setup b A1 b A2 b A3 b A4\n=\n> genmove w\n= A5\n";
    fs::write(folder.path().join("t.gtp"), script).unwrap();
    run("check t.gtp").unwrap();
    let error = run("--game renju --weights net").unwrap_err();
    assert!(
        error.contains("the weights are for gomoku, not renju"),
        "{error}"
    );

    let mut bytes = fs::read(folder.path().join("net")).unwrap();
    bytes[5000] ^= 1;
    fs::write(folder.path().join("net"), bytes).unwrap();
    assert!(
        run("--game gomoku --weights net")
            .unwrap_err()
            .contains("damaged")
    );
}

#[test]
fn a_bad_path_is_refused_before_any_training() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        (
            "train fit data --out missing/net",
            "there is no such folder",
        ),
        ("train fit data --out .", "it is a folder"),
        ("train fit . --out net", "holds no .jsonl file"),
        ("train fit . --out net --rate NaN", "--rate must be"),
    ] {
        let error = inarow(folder.path(), args).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
