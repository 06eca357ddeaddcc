//! The solver's memory, and how it and the nodes are shared with the playing search.

use std::sync::Arc;

use super::frame::live_points;
use super::potential::Scale;
use super::tt::Tt;
use crate::rules::{Color, Position};
use crate::search::{MAX_LEVEL, Searcher, Settings};
use crate::threat::{Board, VcfTt};

const MIB: usize = 1 << 20;
/// The VCF search's table, at most. It is claimed at once, and serves short searches.
const VCF_TT_BYTES: usize = MIB / 2;
/// On a board with more live points than this, little but the playing search proves anything.
const OPEN_BOARD: usize = 100;

pub(super) struct Tables {
    pub(super) tt: Tt,
    pub(super) vcf_tt: Arc<VcfTt>,
    /// Made when it is first needed, since loading a network takes longer than many proofs.
    pub(super) searcher: Option<Searcher>,
    search_settings: Settings,
    /// The playing search's nodes for each node of the other searches.
    pub(super) search_share: u64,
}

impl Tables {
    /// Tables that suit `position`. Memory is claimed as proofs need it.
    pub(super) fn new(settings: &Settings, position: &Position) -> Tables {
        let (search_share, eighths) = if is_worth_trying(position) {
            (0, 0)
        } else if live_points(&Board::new(position)).len() > OPEN_BOARD {
            (128, 7)
        } else {
            (1, 1)
        };
        let search_mb = settings.hash_mb * eighths / 8;
        let bytes = (settings.hash_mb - search_mb).saturating_mul(MIB);
        let vcf_bytes = VCF_TT_BYTES.min(bytes / 8);
        Tables {
            tt: Tt::new(bytes - vcf_bytes),
            vcf_tt: Arc::new(VcfTt::new(vcf_bytes)),
            searcher: None,
            search_settings: Settings {
                hash_mb: search_mb.max(1),
                level: MAX_LEVEL,
                ..settings.clone()
            },
            search_share,
        }
    }

    /// Whether little but the playing search proves anything.
    pub(super) fn is_open(&self) -> bool {
        self.search_share > 1
    }

    pub(super) fn searcher(&mut self) -> &mut Searcher {
        self.searcher.get_or_insert_with(|| {
            let searcher = Searcher::new(&self.search_settings);
            self.vcf_tt = searcher.vcf_tt().clone();
            searcher
        })
    }
}

/// Positions with at most this many live points are mostly proved within a turn's time.
const FEW_POINTS: usize = 36;
/// So are larger ones in which neither side's potential is above this.
const LOW_POTENTIAL: u32 = 2 * Scale::ONE;

/// Whether the solver has a fair chance of settling `position` while a player waits:
/// few points still matter, or neither side has much left to hope for. It takes microseconds.
pub(crate) fn is_worth_trying(position: &Position) -> bool {
    if position.outcome().is_some() {
        return false;
    }
    let (board, rules) = (Board::new(position), position.rules());
    let scale = Scale::new(rules.p());
    let potential = |color: Color| {
        let lanes = board.lanes(color, rules.k());
        let weights = lanes.flat_map(|lane| (1..=rules.k()).map(move |gap| (lane, gap)));
        let weights = weights.map(|(lane, gap)| {
            let windows = board.windows(color, lane, gap) & !board.windows(color, lane, gap - 1);
            windows.count_ones() * scale.edge(gap)
        });
        weights.sum::<u32>()
    };
    live_points(&board).len() <= FEW_POINTS
        || Color::BOTH
            .map(potential)
            .iter()
            .all(|&sum| sum <= LOW_POTENTIAL)
}
