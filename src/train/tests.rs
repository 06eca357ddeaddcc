use std::fs;
use std::path::Path;

use rand::RngExt;

use super::adam::Parameters;
use super::data::Episode;
use super::embedding::Table;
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
        challenger: None,
    }
}

/// Plays up to game `last` into `path` and returns how many games were missing.
fn play_into(run: &SelfPlay, path: &Path, last: u64) -> usize {
    let runs = vec![(run.clone(), path.to_owned())];
    let stage = Stage::open(runs, crate::referee::shard::Shard::WHOLE).unwrap();
    (0..).take_while(|_| stage.play_one(last).unwrap()).count()
}

fn samples(rules: Rules, games: u64) -> Samples {
    let folder = tempfile::tempdir().unwrap();
    play_into(&self_play(rules), &folder.path().join("a.jsonl"), games);
    Samples::load(&[folder.path().to_owned()]).unwrap()
}

/// A model with two blocks and spare heads that have an effect, as new ones do not.
fn mixing_model(rules: Rules, seed: u64) -> Model {
    let mut rng = rng(seed);
    let mut model = Model::new(&[rules], 2, &mut rng);
    for head in &mut model.members[0].heads {
        let spares = head.policies[1..].iter_mut().map(|spare| &mut spare.layer);
        for layer in head.mixes.iter_mut().chain(spares) {
            (layer.weights.values).fill_with(|| rng.random_range(-0.2..0.2));
        }
    }
    model.prepare(0);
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
    let error = other.open(&whole).err().unwrap();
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
        (
            "hello\n".to_owned(),
            "line 1: it is not inarow self-play data",
        ),
        (
            header.replace(":1,", ":2,") + "\n",
            "version 2, which needs a newer inarow",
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
    let places = samples.training.clone();
    let has_every_target = |&place: &_| {
        samples.describe(place, &mut example);
        example.spares.iter().all(|targets| !targets.is_empty())
    };
    places.into_iter().find(has_every_target).unwrap();
    let mut model = mixing_model(Rules::CONNECT6, 1);
    let policy_weight = model.run(0, &example, true).policy_weight;
    model.embedding.share_gradient(0..1);
    (model.gates.iter_mut()).for_each(|gates| gates.share_gradient(0..1));

    fn parts<const N: usize>(table: &mut Table<N>) -> [&mut Parameters; 3] {
        [
            &mut table.variants[0].own,
            &mut table.common,
            &mut table.groups,
        ]
    }
    fn block(model: &mut Model, head: usize, index: usize) -> &mut Parameters {
        let head = &mut model.members[0].heads[head];
        let mut blocks = Vec::from(parts(&mut model.embedding));
        blocks.extend(model.gates.iter_mut().flat_map(parts));
        let policies = head.policies.iter_mut().map(|policy| &mut policy.layer);
        let layers = head
            .mixes
            .iter_mut()
            .chain(&mut head.layers)
            .chain(policies);
        blocks.extend(layers.flat_map(|layer| [&mut layer.weights, &mut layer.biases]));
        blocks.swap_remove(index)
    }
    for index in 0..29 {
        let gradient = &block(&mut model, example.head, index).gradient;
        let steepest = gradient
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let (at, &slope) = steepest.unwrap();
        let mut loss_after = |change: f32| {
            block(&mut model, example.head, index).values[at] += change;
            model.prepare(0);
            let losses = model.run(0, &example, false);
            VALUE_WEIGHT * losses.value + policy_weight * losses.policy + losses.spares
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
        model.run(0, &example, false).policy_weight
    });
    assert_eq!(lost, 0.25);
    assert!(won > 4.0, "{won}");
}

fn schedule(epochs: u32, positions: usize, blocks: Option<usize>) -> Schedule {
    Schedule {
        epochs,
        positions,
        peak_rate: 0.01,
        seed: 0,
        blocks,
    }
}

#[test]
fn an_epoch_stops_at_the_positions_asked_for() {
    let mut fit = Fit::new(samples(Rules::GOMOKU, 3), schedule(1, 7, Some(0)), &[None]);
    assert_eq!(fit.batches().concat().len(), 7);
}

#[test]
fn training_lowers_the_held_out_loss_for_other_games_too() {
    let schedule = schedule(4, usize::MAX, Some(1));
    let mut fit = Fit::new(samples(Rules::RENJU, 26), schedule, &[None]);
    let before = fit.held_out_loss().unwrap();
    let mut epochs = [Loss::default(); 4];
    for loss in &mut epochs {
        fit.batches()
            .iter()
            .for_each(|batch| *loss += fit.learn(batch));
    }
    assert!(epochs[3].value < epochs[0].value && epochs[3].policy < 0.5 * epochs[0].policy);
    assert!(fit.held_out_loss().unwrap().policy < 0.9 * before.policy);
    let network = Network::from_bytes(&fit.weights_file(0)).unwrap();
    assert!(network.game.same_game(&Rules::RENJU));
}

#[test]
fn a_fit_starts_as_the_network_that_it_is_given_with_all_its_blocks() {
    let mut model = Model::new(&[Rules::GOMOKU], 4, &mut rng(3));
    model.members[0].heads[0].mixes[3].weights.values.fill(0.5);
    let network = model.quantise(0);
    let copy = |blocks| {
        let samples = Samples::of(&[Rules::GOMOKU]);
        let mut fit = Fit::new(samples, schedule(1, 0, blocks), &[Some(network.clone())]);
        Network::from_bytes(&fit.weights_file(0)).unwrap()
    };
    assert!(copy(None) == network);
    assert_eq!(copy(Some(1)).blocks(), 1);
}

#[test]
fn what_one_game_teaches_reaches_the_tables_of_another() {
    let mut joint = Samples::of(&[Rules::GOMOKU, Rules::CARO]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jsonl");
    play_into(&self_play(Rules::GOMOKU), &path, 2);
    joint
        .add(shard::Shard::read(&path).unwrap().into())
        .unwrap();
    let mut fit = Fit::new(joint, schedule(1, usize::MAX, Some(0)), &[None, None]);
    let before = Network::from_bytes(&fit.weights_file(1)).unwrap();
    fit.batches().iter().for_each(|batch| _ = fit.learn(batch));
    let after = Network::from_bytes(&fit.weights_file(1)).unwrap();
    assert!(after.tables != before.tables && after.heads == before.heads);
}

#[test]
fn a_game_that_was_played_twice_is_learned_once() {
    let folder = tempfile::tempdir().unwrap();
    let [first, longer] = ["first", "longer"].map(|name| folder.path().join(name));
    play_into(&self_play(Rules::GOMOKU), &first, 2);
    play_into(&self_play(Rules::GOMOKU), &longer, 3);
    let counts = |paths: &[_]| Samples::load(paths).unwrap().counts();
    assert_eq!(counts(&[first, longer.clone()]), counts(&[longer]));
}

#[test]
fn a_won_game_is_proved_backwards_and_a_pair_shares_its_opening() {
    let run = SelfPlay {
        playouts: 32,
        challenger: Some(Weights::NONE),
        ..self_play(Rules::GOMOKU)
    };
    let games: Vec<Episode> = (1..=8).map(|number| run.play(number)).collect();
    assert!(
        games
            .chunks(2)
            .all(|pair| pair[0].opening == pair[1].opening)
    );
    let mut longest = 0;
    for game in games.iter().filter(|game| game.result != 0) {
        let steps = game.steps.iter().enumerate().rev();
        let proved: Vec<_> = steps.take_while(|(_, step)| step.1.abs() == 1000).collect();
        for (i, step) in &proved {
            let for_black = [1, -1][(game.opening.len() + i) % 2] * step.1.signum();
            assert_eq!(for_black, i16::from(game.result));
        }
        longest = longest.max(proved.len());
    }
    assert!(longest >= 3, "{longest}");
}

#[test]
fn the_integer_network_computes_what_the_model_does() {
    let mut samples = samples(Rules::CONNECT6, 1);
    let mut model = mixing_model(Rules::CONNECT6, 2);
    let mut evaluator = Evaluator::new(Some(model.quantise(0).into()));
    let mut example = Example::default();
    for sample in samples.training.clone() {
        let (board, mut ranked) = (samples.describe(sample, &mut example), Vec::new());
        let points = example.points.iter().map(|inputs| inputs.point).collect();
        example.target = evaluator.evaluate(board, &points, usize::MAX, &mut ranked);
        let total: f32 = ranked.iter().map(|(logit, _)| logit.exp()).sum();
        let shares = ranked.iter().map(|(logit, _)| logit.exp() / total);
        example.policy = shares.collect();
        // The model's losses against the engine's outputs are their divergences: 2e-4 for a gap of 0.02.
        let losses = model.run(0, &example, false);
        assert!(losses.value < 2e-4 && losses.policy < 2e-3);
    }
    assert!(samples.training.len() > 5);
}

/// The value targets of a Gomoku game with these `steps`, which Black won.
fn value_targets(playouts: u32, steps: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let header = format!(
        r#"{{"format":"inarow-selfplay","version":1,"game":"gomoku","sizes":[],"seed":0,"playouts":{playouts}}}"#
    );
    let game =
        format!(r#"{{"number":1,"size":[15,15],"opening":[231],"steps":{steps},"result":1}}"#);
    fs::write(&file, format!("{header}\n{game}\n")).unwrap();
    let samples = shard::Shard::read(file.path()).unwrap().samples;
    samples.iter().map(|sample| sample.target.value).collect()
}

#[test]
fn a_teachers_values_are_learned_as_they_are_with_no_hindsight() {
    let steps = "[[232,200,[[232,9]]],[233,0,[]]]";
    assert!(matches!(value_targets(0, steps)[..], [value] if (value - 0.2).abs() < 1e-6));
    assert!(matches!(value_targets(100, steps)[..], [value] if value < 0.1));
}

#[test]
fn a_proved_loss_is_learned_though_it_has_no_policy() {
    let steps = "[[232,-1000,[]],[233,1000,[[233,9]]]]";
    assert_eq!(value_targets(8, steps), [1.0, -1.0]);
}
