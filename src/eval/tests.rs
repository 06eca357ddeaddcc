use rand::RngExt;
use rand::seq::IteratorRandom;

use super::network::{MAX_EMBEDDING, MAX_GATE, MAX_WEIGHT};
use super::*;
use crate::rules::Point;
use crate::rules::testing::{arranged, point, random_position, rng};
use crate::rules::{Color, Position, Rules, Symmetry, zobrist};

/// Random weights up to `1 / divisor` of their limits.
fn random_network(divisor: i16) -> Arc<Network> {
    let mut rng = rng(1);
    let mut network = Network::zeroed(Rules::CONNECT6, 2);
    let mut fill = |weights: &mut [i16], limit: i16| {
        weights.fill_with(|| rng.random_range(-limit..=limit) / divisor);
    };
    for row in &mut network.tables[0].embedding {
        fill(&mut row.0, MAX_EMBEDDING);
    }
    for row in network.tables[0].gates.iter_mut().flatten() {
        fill(&mut row.0, MAX_GATE);
    }
    for head in &mut network.heads {
        for layer in head.mixes.iter_mut().chain(&mut head.layers) {
            let inputs = layer.inputs;
            for i in 0..inputs * layer.biases.len() {
                let weight = layer.weight_mut(i % inputs, i / inputs);
                fill(std::slice::from_mut(weight), MAX_WEIGHT);
            }
        }
    }
    Arc::new(network)
}

fn output(evaluator: &mut Evaluator, board: &Board) -> (Evaluation, Vec<Ranked>) {
    let mut ranked = Vec::new();
    (
        evaluator.evaluate(board, board.empty(), usize::MAX, &mut ranked),
        ranked,
    )
}

#[test]
fn every_simd_level_updates_to_what_the_scalar_code_computes_afresh() {
    for network in [random_network(1), random_network(40)] {
        for (name, level) in simd_levels() {
            let mut rng = rng(2);
            let mut updated = Evaluator::with_simd(Some(network.clone()), level);
            for (width, height) in [(19, 19), (25, 25), (7, 12)] {
                let rules = Rules::CONNECT6.with_size(width, height).unwrap();
                let mut board = Board::new(&random_position(&mut rng, rules, 20));
                let mut placed = Vec::new();
                for _ in 0..12 {
                    if let Some(point) = placed.pop_if(|_| rng.random_ratio(1, 3)) {
                        board.remove(point);
                    } else {
                        placed.extend(board.empty().iter().choose(&mut rng));
                        board.place(placed[placed.len() - 1]);
                    }
                    let mut fresh = Evaluator::with_simd(Some(network.clone()), Level::fallback());
                    assert_eq!(
                        output(&mut updated, &board),
                        output(&mut fresh, &board),
                        "{name}"
                    );
                }
            }
        }
    }
}

#[test]
fn values_do_not_change_under_symmetry() {
    let rules = Rules::CONNECT6.with_size(11, 11).unwrap();
    let position = random_position(&mut rng(3), rules, 25);
    for network in [None, Some(random_network(40))] {
        let mut evaluator = Evaluator::new(network);
        let value = output(&mut evaluator, &Board::new(&position)).0.value;
        assert!(value.abs() < 0.999 && value != 0.0);
        for symmetry in Symmetry::all(&rules) {
            let image = |point| Some((position.stone_at(point)?, symmetry.apply(&rules, point)));
            let stones: Vec<(Color, Point)> = rules.points().filter_map(image).collect();
            let image = Position::setup(rules, &stones).unwrap();
            assert_eq!(output(&mut evaluator, &Board::new(&image)).0.value, value);
        }
    }
}

#[test]
fn a_weights_file_reads_back_and_any_damage_is_refused() {
    let network = random_network(1);
    let bytes = network.to_bytes();
    assert!(Network::from_bytes(&bytes).unwrap() == *network);
    for at in (0..8).chain([100, bytes.len() / 2, bytes.len() - 1]) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert!(Network::from_bytes(&flipped).is_err(), "flip at {at}");
        assert!(Network::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
    }
    let mut oversized = (*network).clone();
    oversized.tables[0].embedding[0].0[0] = i16::MIN;
    let error = Network::from_bytes(&oversized.to_bytes()).unwrap_err();
    assert!(error.to_string().contains("out of range"));
}

/// A version 1 file for Renju, with weights drawn from a counter.
fn version_1_file() -> Vec<u8> {
    let mut bytes = b"INAROWNN\x01\x05\x01\x01\x02\x0f\x40\x20".to_vec();
    let mut numbers = (1..).map(|i| (zobrist::scatter(i) % 201) as i16 - 100);
    let embedding = numbers.by_ref().take(8082 * 64);
    bytes.extend(embedding.flat_map(i16::to_le_bytes));
    for (inputs, outputs) in [(64, 32), (32, 32), (32, 1), (32, 64)].repeat(2) {
        let weights = numbers.by_ref().take(inputs * outputs);
        bytes.extend(weights.flat_map(|weight| (2 * weight).to_le_bytes()));
        let biases = numbers.by_ref().take(outputs);
        bytes.extend(biases.flat_map(|bias| (100 * i32::from(bias)).to_le_bytes()));
    }
    bytes.extend(file::checksum(&bytes).to_le_bytes());
    bytes
}

/// The expected figures are those of the last release that wrote version 1.
#[test]
fn a_version_1_file_gives_the_values_that_it_always_gave() {
    let mut bytes = version_1_file();
    let network = Network::from_bytes(&bytes).unwrap();
    let mut evaluator = Evaluator::new(Some(network.into()));
    for (mover, value, logit) in [
        (Color::Black, -0.10329843, 1.7909851),
        (Color::White, 0.063459836, 1.8480988),
    ] {
        let board = Board::new(&arranged(Rules::RENJU, "H8 J9 G10 B2", "H9 K8 J7", mover));
        let (evaluation, ranked) = output(&mut evaluator, &board);
        assert_eq!((evaluation.value, evaluation.draw), (value, 0.0));
        assert!(ranked.contains(&(logit, point("J8"))));
    }
    bytes[99] ^= 1;
    assert!(Network::from_bytes(&bytes).is_err());
}

#[test]
fn each_embedded_network_loads_and_prefers_the_side_with_lines() {
    for game in [
        Rules::CONNECT6,
        Rules::GOMOKU,
        Rules::GOMOKU_STANDARD,
        Rules::RENJU,
        Rules::CARO,
    ] {
        let rules = game.with_size(15, 13).unwrap();
        let mut evaluator = Evaluator::new(Some(Weights::BUILTIN.network(&rules).unwrap()));
        let mut value = |mover| {
            let position = arranged(rules, "G7 H7 H8 J8", "A1 P1 A13 P13", mover);
            output(&mut evaluator, &Board::new(&position)).0.value
        };
        assert!(value(Color::Black) > 0.5 && value(Color::White) < 0.0);
    }
    assert!(Weights::BUILTIN.network(&Rules::TICTACTOE).is_none());
}

#[test]
fn weights_serve_any_size_of_their_game_and_no_other_game() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, random_network(1).to_bytes()).unwrap();
    let weights = Weights::load(file.path()).unwrap();
    assert!(
        weights
            .check(&Rules::CONNECT6.with_size(9, 13).unwrap())
            .is_ok()
    );
    assert_eq!(
        weights.check(&Rules::GOMOKU).unwrap_err().to_string(),
        "the weights are for connect6, not gomoku"
    );
}

/// The set of threats that a black stone on `at` would make, highest first.
fn threats(rules: Rules, black: &str, white: &str, at: &str) -> [u32; 4] {
    let board = Board::new(&arranged(rules, black, white, Color::Black));
    let mut inputs = Vec::new();
    features::Features::new(rules).gather(&board, &[point(at)].into_iter().collect(), &mut inputs);
    let set = inputs[0].rows()[10] - features::THREAT_ROWS;
    features::threat_sets().nth(set).unwrap()
}

#[test]
fn the_inputs_name_the_threats_of_a_stone_by_the_rules_of_the_game() {
    let (open_three, four, open_four) = (5, 6, 7);
    let fork = threats(Rules::GOMOKU, "F8 G8 H9 H10 H11", "H12", "H8");
    assert_eq!(fork, [four, open_three, 1, 1]);
    // With D8, the five to the left would be an overline.
    for (rules, made) in [(Rules::GOMOKU, open_four), (Rules::RENJU, four)] {
        assert_eq!(threats(rules, "D8 F8 G8 J8", "", "H8")[0], made);
    }
    // In Caro, five between two enemy stones is no line, but one that ends at the edge is.
    assert_eq!(threats(Rules::CARO, "B8 C8 D8", "A8 G8", "E8")[0], 1);
    assert_eq!(threats(Rules::CARO, "A8 B8 C8", "F8", "D8")[0], four);
}
