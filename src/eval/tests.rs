use rand::RngExt;
use rand::seq::IteratorRandom;

use super::network::{MAX_EMBEDDING, MAX_WEIGHT};
use super::*;
use crate::rules::testing::{arranged, random_position, rng};
use crate::rules::{Color, Position, Rules, Symmetry};

/// Random weights up to `1 / divisor` of their limits.
fn random_network(divisor: i16) -> Arc<Network> {
    let mut rng = rng(1);
    let mut network = Network::zeroed(Rules::CONNECT6);
    let mut fill = |weights: &mut [i16], limit: i16| {
        weights.fill_with(|| rng.random_range(-limit..=limit) / divisor);
    };
    for row in &mut network.embedding {
        fill(&mut row.0, MAX_EMBEDDING);
    }
    for layer in network.heads.iter_mut().flatten() {
        fill(&mut layer.weights, MAX_WEIGHT);
    }
    Arc::new(network)
}

fn output(evaluator: &mut Evaluator, board: &Board) -> (f32, Vec<Ranked>) {
    let mut ranked = Vec::new();
    (
        evaluator.evaluate(board, board.empty(), &mut ranked),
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
                for _ in 0..25 {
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
        let value = evaluator.value(&Board::new(&position));
        assert!(value.abs() < 0.999 && value != 0.0);
        for symmetry in Symmetry::all(&rules) {
            let image = |point| Some((position.stone_at(point)?, symmetry.apply(&rules, point)));
            let stones: Vec<(Color, Point)> = rules.points().filter_map(image).collect();
            let image = Position::setup(rules, &stones).unwrap();
            assert_eq!(evaluator.value(&Board::new(&image)), value);
        }
    }
}

#[test]
fn a_weights_file_reads_back_and_any_damage_is_refused() {
    let network = random_network(1);
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes).unwrap(), *network);
    for at in (0..24).chain([bytes.len() / 2, bytes.len() - 1]) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert!(Network::from_bytes(&flipped).is_err(), "flip at {at}");
        assert!(Network::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
    }
    let mut oversized = (*network).clone();
    oversized.embedding[0].0[0] = i16::MIN;
    let error = Network::from_bytes(&oversized.to_bytes()).unwrap_err();
    assert!(error.to_string().contains("out of range"));
}

#[test]
fn each_embedded_network_loads_and_prefers_the_side_with_lines() {
    for game in [
        Rules::CONNECT6,
        Rules::GOMOKU,
        Rules::GOMOKU_STANDARD,
        Rules::RENJU,
    ] {
        let rules = game.with_size(15, 13).unwrap();
        let mut evaluator = Evaluator::new(Some(Weights::BUILTIN.network(&rules).unwrap()));
        let mut value = |mover| {
            let position = arranged(rules, "G7 H7 H8 J8", "A1 P1 A13 P13", mover);
            evaluator.value(&Board::new(&position))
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
