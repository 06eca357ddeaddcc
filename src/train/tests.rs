use std::fs;
use std::path::Path;

use super::adam::Parameters;
use super::model::{Model, VALUE_WEIGHT};
use super::samples::Example;
use super::*;
use crate::eval::network::Network;
use crate::eval::{Evaluator, Weights};
use crate::rules::testing::rng;
use crate::rules::{Point, Position, Rules};
use crate::threat::Board;

fn self_play(rules: Rules) -> SelfPlay {
    SelfPlay {
        boards: vec![rules.with_size(11, 11).unwrap()],
        seed: 1,
        playouts: 8,
        weights: Weights::NONE,
    }
}

/// Plays up to game `last` into `path` and returns how many games were missing.
fn play_into(run: &SelfPlay, path: &Path, last: u64) -> usize {
    let (mut shard, missing) = run.resume(path, 1..=last).unwrap();
    let count = missing.len();
    run.run(&mut shard, missing, 1, || {}).unwrap();
    count
}

fn samples(rules: Rules, games: u64) -> Samples {
    let folder = tempfile::tempdir().unwrap();
    play_into(&self_play(rules), &folder.path().join("a.jsonl"), games);
    Samples::load(&[folder.path().to_owned()]).unwrap()
}

#[test]
fn an_interrupted_shard_resumes_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, cut] = ["whole", "cut"].map(|name| folder.path().join(name));
    let run = self_play(Rules::CONNECT6);
    play_into(&run, &whole, 4);
    let text = fs::read_to_string(&whole).unwrap();
    fs::write(&cut, &text[..text.len() - 30]).unwrap();
    assert_eq!(play_into(&run, &cut, 4), 1);
    assert_eq!(
        fs::read_to_string(&cut).unwrap().replace("\n\n", "\n"),
        text
    );
    assert_eq!(play_into(&run, &cut, 4), 0);

    let other = SelfPlay { seed: 2, ..run };
    let error = other.resume(&whole, 1..=4).err().unwrap();
    assert!(error.to_string().contains("another game, size, seed"));
    assert_eq!(fs::read_to_string(&whole).unwrap(), text);
}

#[test]
fn bad_data_is_refused_with_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let header = r#"{"format":"inarow-selfplay","version":1,"game":"gomoku","sizes":[],"seed":0,"playouts":8}"#;
    let game =
        |stones| format!(r#"{{"number":1,"size":[9,9],"opening":{stones},"steps":[],"result":0}}"#);
    for (text, cause) in [
        ("hello\n".to_owned(), "line 1: not inarow self-play data"),
        (
            header.replace(":1,", ":2,") + "\n",
            "line 1: format version 2",
        ),
        (
            format!("{header}\n{}\n", game("[5,5]")),
            "line 2: F1 is occupied",
        ),
        (
            format!("{header}\n{}", game("[999]")),
            "line 2: point 999 is off the board",
        ),
        (format!("{header}\n"), "too few games"),
    ] {
        fs::write(&file, text).unwrap();
        let error = Samples::load(&[file.path().to_owned()])
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn gradients_match_finite_differences() {
    let mut samples = samples(Rules::CONNECT6, 2);
    let mut example = Example::default();
    let sample = samples.training[samples.training.len() - 1];
    samples.describe(sample, &mut example);
    let mut model = Model::new(Rules::CONNECT6, &mut rng(1));
    model.run(&example, true);
    model.share_gradient();

    fn block(model: &mut Model, head: usize, index: usize) -> &mut Parameters {
        match index {
            0 => &mut model.own,
            1 => &mut model.shared,
            _ if index.is_multiple_of(2) => &mut model.heads[head][index / 2 - 1].weights,
            _ => &mut model.heads[head][index / 2 - 1].biases,
        }
    }
    for index in 0..10 {
        let gradient = &block(&mut model, example.head, index).gradient;
        let steepest = gradient
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let (at, &slope) = steepest.unwrap();
        let mut loss_after = |change: f32| {
            block(&mut model, example.head, index).values[at] += change;
            model.sum_factors();
            let losses = model.run(&example, false);
            VALUE_WEIGHT * losses.value + losses.policy
        };
        let measured = (loss_after(1e-3) - loss_after(-2e-3)) / 2e-3;
        loss_after(1e-3);
        assert!(
            (measured / slope - 1.0).abs() < 0.1,
            "block {index}: {measured} against {slope}"
        );
    }
}

#[test]
fn training_lowers_the_held_out_loss_for_other_games_too() {
    let schedule = Schedule {
        epochs: 4,
        peak_rate: 0.01,
        seed: 0,
    };
    let mut fit = Fit::new(samples(Rules::RENJU, 26), schedule);
    let before = fit.held_out_loss().unwrap();
    (0..4).for_each(|_| _ = fit.epoch(|_| {}));
    assert!(fit.held_out_loss().unwrap().policy < 0.9 * before.policy);
    let network = Network::from_bytes(&fit.weights_file()).unwrap();
    assert!(network.game.same_game(&Rules::RENJU));
}

#[test]
fn a_model_started_from_a_network_is_that_network() {
    let network = Model::new(Rules::GOMOKU, &mut rng(3)).quantise();
    let mut model = Model::new(Rules::RENJU, &mut rng(4));
    model.start_from(&network);
    let copy = model.quantise();
    assert!(copy.embedding == network.embedding);
    assert!(copy.heads == [&network.heads[..], &network.heads].concat());
}

#[test]
fn the_integer_network_computes_what_the_model_does() {
    let episode = self_play(Rules::CONNECT6).play(1);
    let mut samples = samples(Rules::CONNECT6, 1);
    let mut model = Model::new(Rules::CONNECT6, &mut rng(2));
    let mut evaluator = Evaluator::new(Some(model.quantise().into()));
    let mut board = Board::new(&Position::new(samples.game()));
    let point = |code: u16| Point::from_index(code.into());
    episode
        .opening
        .iter()
        .for_each(|&code| board.place(point(code)));
    let mut example = Example::default();
    for (step, sample) in episode
        .steps
        .iter()
        .zip(samples.training.clone().into_iter().rev())
    {
        samples.describe(sample, &mut example);
        // The model's loss against the engine's value is their divergence: 2e-4 for a gap of 0.02.
        example.value = evaluator.value(&board);
        assert!(model.run(&example, false).value < 2e-4);
        board.place(point(step.0));
    }
}
