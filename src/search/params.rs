//! Every constant that decides how the search plays, in one table that the `params`
//! option and the tuner can reach.

use std::fmt;
use std::str::FromStr;

use crate::eval::calibration;
use crate::notation::quoted;
use crate::rules::Rules;
use crate::threat::Effort;

/// One row of the table.
#[derive(Debug)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    default: fn(&Rules) -> f32,
    pub(crate) min: f32,
    pub(crate) max: f32,
    /// A change large enough to show in games, by which the tuner probes.
    pub(crate) step: f32,
    field: fn(&mut Params) -> &mut f32,
}

/// A row's default: a pair, for games with one stone a turn and with more, or a function of the game.
macro_rules! default {
    ([$one:literal, $more:literal]) => {
        |rules| [$one, $more][usize::from(rules.p() > 1)]
    };
    ($function:ident) => {
        $function
    };
}

macro_rules! params {
    ($(#[doc = $help:literal] $name:ident: $default:tt in $min:literal..=$max:literal by $step:literal;)*) => {
        /// The values for one game. Counts are held as real numbers too, for the tuner.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Params {
            $(#[doc = $help] pub(super) $name: f32,)*
        }

        const TABLE: &[Param] = &[$(Param {
            name: stringify!($name),
            help: $help.trim_ascii(),
            default: default!($default),
            min: $min,
            max: $max,
            step: $step,
            field: |params| &mut params.$name,
        },)*];
    };
}

params! {
    /// The weight of a prior against a value in the PUCT score
    cpuct: [0.62, 0.5] in 0.05..=4.0 by 0.15;
    /// cpuct grows by this times ln(1 + visits / cpuct_visits)
    cpuct_growth: [0.64, 0.4] in 0.0..=4.0 by 0.2;
    /// The visits at which cpuct starts to grow
    cpuct_visits: [500.0, 500.0] in 10.0..=100_000.0 by 150.0;
    /// FPU reduction: how much worse than its node an untried stone is taken to be
    fpu: [0.06, 0.06] in 0.0..=1.0 by 0.05;
    /// Flattens the priors
    temperature: [1.75, 1.5] in 0.5..=4.0 by 0.2;
    /// Flattens the priors at the root
    root_temperature: [1.6, 1.6] in 0.5..=4.0 by 0.25;
    /// The least prior, against 1 for the best, so that every stone is tried in the end
    prior_floor: [0.0003, 0.0001] in 0.0..=0.05 by 0.0002;
    /// The visits that a node's own evaluation counts for in its value
    evaluation_visits: [2.2, 2.0] in 0.1..=20.0 by 0.7;
    /// How fast a stone's weight in its node's value shrinks as it falls behind the favourite
    value_weight: [7.0, 7.0] in 0.0..=100.0 by 3.0;
    /// The part of its expected error that is added to a new position's value
    correction: [1.1, 1.1] in 0.0..=3.0 by 0.3;
    /// How fast the search learns those errors
    correction_rate: [0.25, 0.25] in 0.0..=4.0 by 0.1;
    /// Turns playouts away from stones that are more drawish than their node
    draw_penalty: [0.4, 0.1] in 0.0..=1.0 by 0.12;
    /// The move is chosen by its value less this many standard errors: its LCB
    lcb: [2.0, 2.0] in 0.0..=20.0 by 1.0;
    /// The share of the favourite's visits that a stone needs to be chosen by LCB
    lcb_visits: [0.15, 0.15] in 0.01..=1.0 by 0.07;
    /// A descent spends this share of a stone's visits below it before coming back
    batch: [0.08, 0.08] in 0.0..=1.0 by 0.05;
    /// A node with this many visits by other paths gives its value without a playout
    catch_up: [4.0, 4.0] in 1.0..=1e9 by 2.0;
    /// The longest VCF sought at a new position, in turns
    leaf_turns: [12.0, 2.0] in 2.0..=60.0 by 2.0;
    /// The nodes for that
    leaf_nodes: [24.0, 6.0] in 1.0..=2000.0 by 8.0;
    /// The visits after which a node gets a full VCF search
    attack_visits: [8.0, 0.0] in 0.0..=1000.0 by 2.0;
    /// The nodes for that
    attack_nodes: [200.0, 200.0] in 1.0..=10_000.0 by 60.0;
    /// The visits after which a node gets a full null-move search
    defence_visits: [24.0, 48.0] in 1.0..=1000.0 by 8.0;
    /// The nodes for that
    defence_nodes: [300.0, 300.0] in 1.0..=10_000.0 by 100.0;
    /// The visits between a node's slices of VCT search
    vct_visits: [200.0, 300.0] in 10.0..=1e9 by 60.0;
    /// The VCT playouts for each visit
    vct_share: [0.05, 0.03] in 0.0..=2.0 by 0.03;
    /// A side whose value is below this gets no vct_share
    vct_value: [-0.5, -0.3] in -1.0..=1.0 by 0.25;
    /// cpuct for the attacker in a VCT search
    vct_cpuct: [1.4, 0.8] in 0.05..=4.0 by 0.2;
    /// cpuct for the defender, whose other stones can wait until the best is refuted
    vct_defence_cpuct: [0.4, 0.3] in 0.01..=4.0 by 0.1;
    /// Flattens the priors in a VCT search
    vct_temperature: [0.8, 1.0] in 0.3..=4.0 by 0.2;
    /// How fast a VCT search learns that a point is good wherever it is played
    vct_history: [0.6, 0.6] in 0.0..=3.0 by 0.2;
    /// How fast it learns that a point is a good answer to another
    vct_counter_move: [1.0, 1.0] in 0.0..=3.0 by 0.3;
    /// The value that each attacking turn costs, which cuts long chases short
    vct_toll: [0.2, 0.05] in 0.0..=0.5 by 0.02;
    /// The longest VCF whose threat makes a stone forcing, in turns
    vct_threat_turns: [4.0, 4.0] in 2.0..=60.0 by 1.0;
    /// The nodes for finding that VCF
    vct_threat_nodes: [20.0, 30.0] in 1.0..=2000.0 by 8.0;
    /// The share of all nodes for VCF at the root
    root_vcf_share: [0.06, 0.06] in 0.0..=0.9 by 0.03;
    /// The share of all nodes for VCT at the root
    root_vct_share: [0.1, 0.05] in 0.0..=0.9 by 0.05;
    /// The share for each of them where a win looks certain
    hopeful_share: [0.9, 0.5] in 0.0..=0.9 by 0.1;
    /// The value from which their shares grow towards that
    hopeful_value: [0.5, 0.4] in -1.0..=1.0 by 0.15;
    /// The share for VCT at the root when the solver asks for a proof. It does not change play
    proving_share: [0.9, 0.5] in 0.0..=0.95 by 0.0;
    /// The part of its target that a turn takes when one stone has all the visits
    time_clear: [0.4, 0.4] in 0.05..=1.0 by 0.1;
    /// The part when the visits are spread evenly
    time_unclear: [1.4, 1.4] in 0.5..=4.0 by 0.25;
    /// The further part when the favourite has only just changed
    time_unstable: [0.6, 0.6] in 0.0..=4.0 by 0.25;
    /// The part while a less visited stone looks better than the favourite
    time_disputed: [2.2, 2.2] in 0.5..=6.0 by 0.4;
    /// Stretches the log-odds of a value into a win rate. It does not change play
    calibration: calibration in 0.1..=4.0 by 0.0;
}

/// The turns of a full VCF search below the root.
const FULL_TURNS: f32 = 16.0;

fn effort(turns: f32, detours: u8, nodes: f32) -> Effort {
    Effort {
        turns: (turns + 0.5) as u8,
        detours,
        nodes: (nodes + 0.5) as u64,
        generous: true,
    }
}

impl Params {
    pub(crate) fn new(rules: &Rules, overrides: &Overrides) -> Params {
        let mut params = Params::default();
        for param in TABLE {
            *(param.field)(&mut params) = overrides.value(param, rules);
        }
        params
    }

    /// These, for a caller that wants a proof and no estimate.
    pub(super) fn proving(self) -> Params {
        Params {
            root_vct_share: self.proving_share,
            ..self
        }
    }

    /// The search for a win at a new position. The evaluation never sees one that it finds.
    pub(crate) fn leaf(&self) -> Effort {
        effort(self.leaf_turns, 1, self.leaf_nodes)
    }

    pub(super) fn attack(&self) -> Effort {
        effort(FULL_TURNS, 1, self.attack_nodes)
    }

    pub(super) fn defence(&self) -> Effort {
        effort(FULL_TURNS, 1, self.defence_nodes)
    }

    pub(super) fn vct_threat(&self) -> Effort {
        effort(self.vct_threat_turns, 2, self.vct_threat_nodes)
    }
}

impl Param {
    pub(crate) fn all() -> &'static [Param] {
        TABLE
    }

    pub(crate) fn find(name: &str) -> Result<&'static Param, String> {
        let found = TABLE.iter().find(|param| param.name == name);
        found.ok_or_else(|| format!("no search constant is named {}", quoted(name)))
    }

    pub(crate) fn checked(&self, value: f32) -> Result<f32, String> {
        let Param { name, min, max, .. } = *self;
        let is_in_range = (min..=max).contains(&value);
        (is_in_range.then_some(value)).ok_or_else(|| format!("{name} must be from {min} to {max}"))
    }
}

/// Values in place of the defaults. The text form is `none`, or `NAME=X,NAME=X`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides(Vec<(&'static str, f32)>);

impl Overrides {
    pub(crate) fn value(&self, param: &Param, rules: &Rules) -> f32 {
        let given = self.0.iter().find(|(name, _)| *name == param.name);
        given.map_or_else(|| (param.default)(rules), |&(_, x)| x)
    }

    /// These, with `values` in their place or beside them.
    pub(crate) fn with(&self, values: impl Iterator<Item = (&'static Param, f32)>) -> Overrides {
        let mut overrides = self.clone();
        values.for_each(|(param, value)| overrides.set(param, value));
        overrides
    }

    /// Sets one value, or the nearest that is in range.
    fn set(&mut self, param: &Param, value: f32) {
        let value = value.clamp(param.min, param.max);
        match self.0.iter_mut().find(|(name, _)| *name == param.name) {
            Some(entry) => entry.1 = value,
            None => self.0.push((param.name, value)),
        }
    }
}

impl FromStr for Overrides {
    type Err = String;

    fn from_str(text: &str) -> Result<Overrides, String> {
        let mut overrides = Overrides::default();
        for entry in text.split(',').filter(|_| text != "none") {
            let form = || format!("{} is not NAME=NUMBER", quoted(entry));
            let (name, value) = entry.split_once('=').ok_or_else(form)?;
            let param = Param::find(name.trim())?;
            let value: f32 = value.trim().parse().map_err(|_| form())?;
            overrides.set(param, param.checked(value)?);
        }
        Ok(overrides)
    }
}

impl fmt::Display for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.0.iter().map(|(n, x)| format!("{n}={x}")).collect();
        match &entries[..] {
            [] => f.write_str("none"),
            entries => f.write_str(&entries.join(",")),
        }
    }
}
