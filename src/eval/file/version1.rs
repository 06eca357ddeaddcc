//! Version 1: a network with no mixing and no draws, in a fixed layout. It becomes a
//! present one in which all that it lacks is zero, and so gives the same values.

use super::fields::{VERSION, WeightsError, checksum, game, read};
use crate::eval::features::THREAT_ROWS;
use crate::eval::network::{CHANNELS, MAX_BIAS, MAX_EMBEDDING, MAX_WEIGHT, Network};

pub(super) const MAGIC: &[u8; 8] = b"INAROWNN";
const HEADER: usize = 16;
const HIDDEN: usize = 32;
const WIN_RULES: [&str; 3] = ["overline", "exact", "renju"];
/// The inputs and outputs of the trunk, value, output and policy layers.
const LAYERS: [(usize, usize); 4] = [
    (CHANNELS, HIDDEN),
    (HIDDEN, HIDDEN),
    (HIDDEN, 1),
    (HIDDEN, CHANNELS),
];

pub(super) fn read_network(bytes: &[u8]) -> Result<Network, WeightsError> {
    let Some(&[version, k, p, q, win_rule, side, channels, hidden]) =
        bytes[MAGIC.len()..].first_chunk()
    else {
        return Err(WeightsError::Damaged("it is too short"));
    };
    if version > VERSION {
        return Err(WeightsError::Version(version));
    }
    let is_valid = [version, channels, hidden].map(usize::from) == [1, CHANNELS, HIDDEN];
    let win_rule = WIN_RULES.get(usize::from(win_rule)).filter(|_| is_valid);
    let mut network = Network::zeroed(game(side, [k, p, q], win_rule.unwrap_or(&""))?, 0);
    let mut rest = match bytes.split_last_chunk() {
        Some((body, sum)) if body.len() >= HEADER && checksum(body).to_le_bytes() == *sum => {
            &body[HEADER..]
        }
        _ => return Err(WeightsError::Damaged("its checksum is wrong")),
    };
    let (first, others) = network.tables.split_at_mut(1);
    for row in &mut first[0].embedding[..THREAT_ROWS] {
        read(&mut rest, &mut row.0, i16::from_le_bytes, MAX_EMBEDDING)?;
    }
    others
        .iter_mut()
        .for_each(|other| other.clone_from(&first[0]));
    for head in &mut network.heads {
        for (layer, (inputs, outputs)) in head.layers.iter_mut().zip(LAYERS) {
            let mut weights = vec![0; inputs * outputs];
            read(&mut rest, &mut weights, i16::from_le_bytes, MAX_WEIGHT)?;
            for (i, weight) in weights.into_iter().enumerate() {
                *layer.weight_mut(i / 2 / outputs * 2 + i % 2, i / 2 % outputs) = weight;
            }
            let biases = &mut layer.biases[..outputs];
            read(&mut rest, biases, i32::from_le_bytes, MAX_BIAS)?;
        }
        let [_, _, output, _] = &mut head.layers;
        output.biases[1] = -MAX_BIAS;
    }
    if !rest.is_empty() {
        return Err(WeightsError::Damaged("it is too long"));
    }
    Ok(network)
}
