use std::fs;
use std::path::Path;

use rand::RngExt;

use super::adam::Parameters;
use super::loss::VALUE_WEIGHT;
use super::model::Model;
use super::samples::Example;
use super::*;
use crate::eval::network::Network;
use crate::eval::{Evaluation, Evaluator, Weights};
use crate::rules::Rules;
use crate::rules::testing::rng;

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

/// A model with two blocks that have an effect, as new ones do not.
fn mixing_model(rules: Rules, seed: u64) -> Model {
    let mut rng = rng(seed);
    let mut model = Model::new(rules, 2, &mut rng);
    for mix in model.heads.iter_mut().flat_map(|head| &mut head.mixes) {
        (mix.weights.values).fill_with(|| rng.random_range(-0.2..0.2));
    }
    model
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
    let branch = |point| format!(r#"{{"at":0,"path":[{point}],"value":0,"policy":[],"draw":0}}"#);
    let branches = format!(
        r#""steps":[[6,0,[]]],"branches":[{},{}]"#,
        branch(7),
        branch(999)
    );
    let bad_spare_branch = game("[5]").replace(r#""steps":[]"#, &branches);
    for (text, cause) in [
        (
            format!("{header}\n{bad_spare_branch}\n"),
            "line 2: point 999 is off the board",
        ),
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
    let mut model = mixing_model(Rules::CONNECT6, 1);
    let policy_weight = model.run(&example, true).policy_weight;
    let tables = &mut model.tables[0];
    tables.embedding.share_gradient();
    tables
        .gates
        .iter_mut()
        .for_each(|gates| gates.share_gradient());

    fn block(model: &mut Model, head: usize, index: usize) -> &mut Parameters {
        let (tables, head) = (&mut model.tables[0], &mut model.heads[head]);
        let mut blocks = vec![&mut tables.embedding.own, &mut tables.embedding.shared];
        blocks.extend(
            tables
                .gates
                .iter_mut()
                .flat_map(|g| [&mut g.own, &mut g.shared]),
        );
        let layers = head.mixes.iter_mut().chain(&mut head.layers);
        blocks.extend(layers.flat_map(|layer| [&mut layer.weights, &mut layer.biases]));
        blocks.swap_remove(index)
    }
    for index in 0..18 {
        let gradient = &block(&mut model, example.head, index).gradient;
        let steepest = gradient
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let (at, &slope) = steepest.unwrap();
        let mut loss_after = |change: f32| {
            block(&mut model, example.head, index).values[at] += change;
            let tables = &mut model.tables[0];
            tables.embedding.sum_parts();
            tables.gates.iter_mut().for_each(|gates| gates.sum_parts());
            let losses = model.run(&example, false);
            VALUE_WEIGHT * losses.value + policy_weight * losses.policy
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
fn the_policy_learns_most_where_the_position_is_better_than_it_looked() {
    let mut samples = samples(Rules::GOMOKU, 1);
    let mut example = Example::default();
    samples.describe(samples.training[0], &mut example);
    let mut model = mixing_model(Rules::GOMOKU, 1);
    let [lost, won] = [-1.0, 1.0].map(|value| {
        example.target = Evaluation { value, draw: 0.0 };
        model.run(&example, false).policy_weight
    });
    assert_eq!(lost, 0.25);
    assert!(won > 4.0, "{won}");
}

#[test]
fn an_epoch_stops_at_the_positions_asked_for() {
    let schedule = Schedule {
        epochs: 1,
        positions: 7,
        peak_rate: 0.01,
        seed: 0,
        blocks: 0,
    };
    let mut done = 0;
    Fit::new(samples(Rules::GOMOKU, 3), schedule).epoch(|more| done += more);
    assert_eq!(done, 7);
}

#[test]
fn training_lowers_the_held_out_loss_for_other_games_too() {
    let schedule = Schedule {
        epochs: 4,
        positions: usize::MAX,
        peak_rate: 0.01,
        seed: 0,
        blocks: 1,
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
    let network = mixing_model(Rules::GOMOKU, 3).quantise();
    let mut model = Model::new(Rules::RENJU, 2, &mut rng(4));
    model.start_from(&network);
    let copy = model.quantise();
    assert!(copy.tables == [&network.tables[..], &network.tables].concat());
    for (copy, head) in copy.heads.iter().zip(network.heads.iter().cycle()) {
        assert!(copy.mixes == head.mixes && copy.layers == head.layers);
    }
}

#[test]
fn the_integer_network_computes_what_the_model_does() {
    let mut samples = samples(Rules::CONNECT6, 1);
    let mut model = mixing_model(Rules::CONNECT6, 2);
    let mut evaluator = Evaluator::new(Some(model.quantise().into()));
    let mut example = Example::default();
    for sample in samples.training.clone() {
        samples.describe(sample, &mut example);
        let (board, mut ranked) = (samples.set_up(sample), Vec::new());
        let points = example.points.iter().map(|&(point, _)| point).collect();
        example.target = evaluator.evaluate(board, &points, &mut ranked);
        let total: f32 = ranked.iter().map(|(logit, _)| logit.exp()).sum();
        let shares = ranked.iter().map(|(logit, _)| logit.exp() / total);
        example.policy = shares.enumerate().collect();
        // The model's losses against the engine's outputs are their divergences: 2e-4 for a gap of 0.02.
        let losses = model.run(&example, false);
        assert!(losses.value < 2e-4 && losses.policy < 2e-3);
    }
    assert!(samples.training.len() > 5);
}
