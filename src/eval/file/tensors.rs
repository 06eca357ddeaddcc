//! Versions 2 and 3: a safetensors file, which any training framework can read and write.
//! Version 2 has no rows for threats and edges.

use std::collections::{BTreeMap, HashMap};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::fields::{VERSION, WeightsError, checksum, game, read};
use crate::eval::features::{ROWS, THREAT_ROWS};
use crate::eval::network::{
    Dense, MAX_BIAS, MAX_BLOCKS, MAX_EMBEDDING, MAX_GATE, MAX_WEIGHT, Network, Row,
};
use crate::rules::zobrist;

/// The one key of the metadata. With several, their order in the file would vary.
const KEY: &str = "inarow";
const ARCHITECTURE: &str = "ray-mix";
const LAYER_NAMES: [&str; 4] = ["trunk", "value", "output", "policy"];

#[derive(Serialize, Deserialize)]
struct Format {
    version: u8,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    format: Format,
    architecture: String,
    blocks: usize,
    side: u8,
    k: u8,
    p: u8,
    q: u8,
    win_rule: String,
    /// Of the game and the tensors, in hexadecimal.
    checksum: String,
}

impl Header {
    fn text(&self) -> String {
        serde_json::to_string(self).expect("plain fields")
    }

    /// What the checksum should be, given the tensors' bytes in the order of their names.
    fn expected_checksum<'a>(&self, tensors: impl Iterator<Item = &'a [u8]>) -> String {
        let fields = [self.side, self.k, self.p, self.q];
        let parts = [&fields, self.win_rule.as_bytes()].map(checksum);
        let parts = parts.into_iter().chain(tensors.map(checksum));
        let sum = parts.fold(0, |sum, part| zobrist::scatter(sum ^ part));
        format!("{sum:016x}")
    }
}

/// A part of a network that has a name in the file.
enum Part<'a> {
    /// Rows of a table, and their limit.
    Table(Vec<&'a mut [i16]>, i16),
    Layer(&'a mut Dense),
}

fn parts(network: &mut Network, version: u8) -> Vec<(String, Part<'_>)> {
    fn table<const N: usize>(rows: &mut [Row<N>], limit: i16) -> Part<'_> {
        Part::Table(rows.iter_mut().map(|row| &mut row.0[..]).collect(), limit)
    }
    let mut parts = Vec::new();
    for (t, tables) in network.tables.iter_mut().enumerate() {
        let rows = if version == 2 { THREAT_ROWS } else { ROWS };
        let embedding = table(&mut tables.embedding[..rows], MAX_EMBEDDING);
        parts.push((format!("tables.{t}.embedding"), embedding));
        for (b, gates) in tables.gates.iter_mut().enumerate() {
            parts.push((format!("tables.{t}.gates.{b}"), table(gates, MAX_GATE)));
        }
    }
    for (h, head) in network.heads.iter_mut().enumerate() {
        for (b, mix) in head.mixes.iter_mut().enumerate() {
            parts.push((format!("heads.{h}.mix.{b}"), Part::Layer(mix)));
        }
        for (name, layer) in LAYER_NAMES.iter().zip(&mut head.layers) {
            parts.push((format!("heads.{h}.{name}"), Part::Layer(layer)));
        }
    }
    parts
}

pub(super) fn write(network: &Network) -> Vec<u8> {
    let mut tensors: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)> = BTreeMap::new();
    for (name, part) in parts(&mut network.clone(), VERSION) {
        match part {
            Part::Table(rows, _) => {
                let values = rows.iter().flat_map(|row| row.iter());
                let bytes = values.flat_map(|value| value.to_le_bytes()).collect();
                tensors.insert(name, (Dtype::I16, vec![rows.len(), rows[0].len()], bytes));
            }
            Part::Layer(layer) => {
                let (outputs, inputs) = (layer.biases.len(), layer.inputs);
                let weights = (0..outputs * inputs).map(|i| layer.weight(i % inputs, i / inputs));
                let weights = weights.flat_map(i16::to_le_bytes).collect();
                let biases = layer.biases.iter().flat_map(|b| b.to_le_bytes()).collect();
                let shape = vec![outputs, inputs];
                tensors.insert(format!("{name}.weight"), (Dtype::I16, shape, weights));
                tensors.insert(format!("{name}.bias"), (Dtype::I32, vec![outputs], biases));
            }
        }
    }
    let game = &network.game;
    let mut header = Header {
        format: Format { version: VERSION },
        architecture: ARCHITECTURE.to_owned(),
        blocks: network.blocks(),
        side: game.width().max(game.height()) as u8,
        k: game.k() as u8,
        p: game.p() as u8,
        q: game.q() as u8,
        win_rule: game.win_rule().to_string(),
        checksum: String::new(),
    };
    header.checksum = header.expected_checksum(tensors.values().map(|(.., bytes)| &bytes[..]));
    let views = tensors.iter().map(|(name, (kind, shape, bytes))| {
        let view = TensorView::new(*kind, shape.clone(), bytes);
        (name, view.expect("the shape fits the bytes"))
    });
    let metadata = HashMap::from([(KEY.to_owned(), header.text())]);
    safetensors::serialize(views, Some(metadata)).expect("the tensors are valid")
}

fn read_header(bytes: &[u8]) -> Result<Header, WeightsError> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| {
        use safetensors::SafeTensorError::MetadataIncompleteBuffer;
        match error {
            MetadataIncompleteBuffer => WeightsError::Damaged("its length is wrong"),
            _ => WeightsError::Foreign,
        }
    })?;
    let text = metadata.metadata().as_ref().and_then(|all| all.get(KEY));
    let text = text.ok_or(WeightsError::Foreign)?;
    let invalid = |_| WeightsError::Damaged("its header is invalid");
    let Format { version } = serde_json::from_str(text).map_err(invalid)?;
    if !(2..=VERSION).contains(&version) {
        return Err(WeightsError::Version(version));
    }
    let header: Header = serde_json::from_str(text).map_err(invalid)?;
    if header.architecture != ARCHITECTURE || header.blocks > MAX_BLOCKS {
        return Err(WeightsError::Architecture);
    }
    Ok(header)
}

pub(super) fn read_network(bytes: &[u8]) -> Result<Network, WeightsError> {
    let header = read_header(bytes)?;
    let turns = [header.k, header.p, header.q];
    let rules = game(header.side, turns, &header.win_rule)?;
    let file = SafeTensors::deserialize(bytes).map_err(|_| WeightsError::Foreign)?;
    let mut tensors: BTreeMap<_, _> = file.iter().collect();
    if header.expected_checksum(tensors.values().map(TensorView::data)) != header.checksum {
        return Err(WeightsError::Damaged("its checksum is wrong"));
    }
    let mut take = |name: &str, kind: Dtype, shape: &[usize]| {
        let fits = |tensor: &TensorView<'_>| tensor.dtype() == kind && tensor.shape() == shape;
        let tensor = tensors.remove(name).filter(fits);
        let unfit = WeightsError::Damaged("a tensor is missing, or has the wrong type or shape");
        tensor.map(|tensor| tensor.data()).ok_or(unfit)
    };
    let mut network = Network::zeroed(rules, header.blocks);
    for (name, part) in parts(&mut network, header.format.version) {
        match part {
            Part::Table(rows, limit) => {
                let mut bytes = take(&name, Dtype::I16, &[rows.len(), rows[0].len()])?;
                for row in rows {
                    read(&mut bytes, row, i16::from_le_bytes, limit)?;
                }
            }
            Part::Layer(layer) => {
                let (outputs, inputs) = (layer.biases.len(), layer.inputs);
                let mut bytes = take(&format!("{name}.weight"), Dtype::I16, &[outputs, inputs])?;
                let mut weights = vec![0; outputs * inputs];
                read(&mut bytes, &mut weights, i16::from_le_bytes, MAX_WEIGHT)?;
                for (i, weight) in weights.into_iter().enumerate() {
                    *layer.weight_mut(i % inputs, i / inputs) = weight;
                }
                let mut bytes = take(&format!("{name}.bias"), Dtype::I32, &[outputs])?;
                read(&mut bytes, &mut layer.biases, i32::from_le_bytes, MAX_BIAS)?;
            }
        }
    }
    if !tensors.is_empty() {
        return Err(WeightsError::Damaged("it has tensors that are not used"));
    }
    Ok(network)
}
