//! Running totals. Only an eight-byte hash is kept of each game and pair.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::summary::{Pairing, Sample, Score, Standing, Summary, TestState};
use crate::referee::folder::Manifest;
use crate::referee::record::{GameRecord, Reason, TimeUsed};
use crate::referee::shard::pair_of;
use crate::referee::stats::{Estimate, Sprt, Verdict};
use crate::rules::Color;

/// A history is thinned by half when it has this many samples.
const MAX_SAMPLES: usize = 400;
/// A colour's share of wins that brings a warning, from so many games on.
const LOPSIDED_SHARE: f64 = 0.8;
const LOPSIDED_GAMES: u64 = 20;

/// One game, for the engine that was named first.
#[derive(Clone, Copy)]
struct Played {
    half_points: usize,
    /// Of its colours, moves and result. `None` if another program has left its moves out.
    hash: Option<u64>,
    /// Whether no earlier game has that hash.
    is_new: bool,
}

/// Results by the game and by the pair.
#[derive(Default)]
struct Counts {
    games: Score,
    pairs: [u64; 5],
}

/// Two engines' games with each other, seen from the one that was named first.
#[derive(Default)]
struct Duel {
    all: Counts,
    /// Without the games and pairs that repeat an earlier one, which are no new evidence.
    distinct: Counts,
    pair_hashes: HashSet<u64>,
    /// The games whose partner has not come, by pair.
    open_pairs: HashMap<u64, Played>,
    /// Whether some games have no id, and so belong to no pair.
    has_singles: bool,
    /// The first crossing of a bound stands, whatever the games then in play add.
    verdict: Option<(Verdict, u64)>,
    history: Vec<Sample>,
    /// How often the history has been thinned.
    thinnings: u32,
}

impl Duel {
    fn add(&mut self, id: Option<u64>, game: Played, sprt: Option<&Sprt>) {
        self.all.games.add(game.half_points);
        if game.is_new {
            self.distinct.games.add(game.half_points);
        }
        self.has_singles |= id.is_none();
        if let Some(pair) = id.map(pair_of) {
            let Some(earlier) = self.open_pairs.remove(&pair) else {
                self.open_pairs.insert(pair, game);
                return;
            };
            let hash = earlier.hash.zip(game.hash).map(|(a, b)| a.wrapping_add(b));
            let is_new = hash.is_none_or(|hash| self.pair_hashes.insert(hash));
            self.all.pairs[earlier.half_points + game.half_points] += 1;
            self.distinct.pairs[earlier.half_points + game.half_points] += u64::from(is_new);
        }
        let (games, llr) = (self.all.games.games(), sprt.map(|sprt| self.llr(sprt)));
        let verdict = sprt.zip(llr).and_then(|(sprt, llr)| sprt.verdict(llr));
        // Games with no id may not be in the order played, so only their total counts.
        let earlier = self.verdict.filter(|_| !self.has_singles);
        self.verdict = earlier.or(verdict.map(|verdict| (verdict, games)));
        let latest = self.history.last().map_or(0, |sample| sample.games);
        if games - latest >= 2 << self.thinnings {
            self.history.push(self.sample(sprt));
        }
        if self.history.len() == MAX_SAMPLES {
            self.history = self.history.iter().copied().skip(1).step_by(2).collect();
            self.thinnings += 1;
        }
    }

    /// The counts on which the test and the estimate rest: pairs, if the games come in pairs.
    fn samples(&self, counts: &Counts) -> Vec<u64> {
        if self.has_singles || counts.pairs == [0; 5] {
            counts.games.counts().to_vec()
        } else {
            counts.pairs.to_vec()
        }
    }

    fn llr(&self, sprt: &Sprt) -> f64 {
        sprt.llr(&self.samples(&self.distinct))
    }

    fn sample(&self, sprt: Option<&Sprt>) -> Sample {
        let independent = self.samples(&self.distinct).iter().sum();
        Sample {
            games: self.all.games.games(),
            estimate: Estimate::resting_on(&self.samples(&self.all), independent),
            llr: sprt.map(|sprt| self.llr(sprt)),
        }
    }

    fn pairing(&self, places: [usize; 2], engines: &[Standing], sprt: Option<&Sprt>) -> Pairing {
        let now = self.sample(sprt);
        let [first, second] = places.map(|place| engines[place].name.clone());
        Pairing {
            first,
            second,
            places,
            total: self.all.games,
            score: self.all.games.share(),
            pentanomial: self.all.pairs,
            unit: if self.samples(&self.all).len() == 5 {
                "pair"
            } else {
                "game"
            },
            estimate: now.estimate,
            sprt: sprt.zip(now.llr).map(|(&test, llr)| TestState {
                test,
                llr,
                bounds: test.bounds(),
                verdict: self.verdict.map(|(verdict, _)| verdict),
                decided_after: self.verdict.map(|(_, games)| games),
            }),
            history: self.history.iter().copied().chain([now]).collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    sprt: Option<Sprt>,
    /// The game's name and size.
    game: Option<(String, String)>,
    scheduled: u64,
    engines: Vec<Standing>,
    places: HashMap<String, usize>,
    /// By the engines' places, the lower first.
    duels: BTreeMap<[usize; 2], Duel>,
    for_black: Score,
    /// Of the games under an opening rule.
    for_first: Option<Score>,
    reasons: BTreeMap<Reason, u64>,
    hasher: RandomState,
    hashes: HashSet<u64>,
    duplicates: u64,
}

impl Tally {
    pub(in crate::referee) fn new(sprt: Option<Sprt>) -> Tally {
        Tally {
            sprt,
            ..Tally::default()
        }
    }

    /// Starts on another folder's games. Pairs never span folders.
    pub(in crate::referee) fn begin_folder(&mut self, manifest: Option<&Manifest>) {
        self.duels
            .values_mut()
            .for_each(|duel| duel.open_pairs.clear());
        let Some(manifest) = manifest else { return };
        self.game = Some((manifest.game.clone(), manifest.size.clone()));
        self.scheduled = self.scheduled.saturating_add(manifest.scheduled);
        for engine in &manifest.engines {
            let place = self.place_of(&engine.name);
            self.engines[place].time_control = Some(engine.time.clone());
        }
    }

    /// Takes games that are copies of others out of the number expected.
    pub(super) fn unschedule(&mut self, games: u64) {
        self.scheduled = self.scheduled.saturating_sub(games);
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.engines.len());
            self.engines.push(Standing {
                name: name.to_owned(),
                ..Standing::default()
            });
            self.engines.len() - 1
        })
    }

    pub(in crate::referee) fn add(&mut self, record: &GameRecord) {
        let places = [&record.black, &record.white].map(|name| self.place_of(name));
        let times = [record.time.black, record.time.white];
        for color in Color::BOTH {
            credit(
                &mut self.engines[places[color]],
                record,
                color,
                times[color],
            );
        }
        self.for_black.add(record.result.half_points(Color::Black));
        if let Some(first) = &record.first {
            let color = if *first == record.black {
                Color::Black
            } else {
                Color::White
            };
            let score = self.for_first.get_or_insert_default();
            score.add(record.result.half_points(color));
        }
        *self.reasons.entry(record.reason).or_default() += 1;
        let line = (
            places,
            &record.moves,
            record.result.half_points(Color::Black),
        );
        let has_moves = !record.moves.is_empty()
            || record.reason.is_forfeit()
            || record.reason == Reason::Resign;
        let hash = has_moves.then(|| self.hasher.hash_one(line));
        let is_new = hash.is_none_or(|hash| self.hashes.insert(hash));
        self.duplicates += u64::from(!is_new);
        let first = if places[0] < places[1] {
            Color::Black
        } else {
            Color::White
        };
        let duel = self
            .duels
            .entry([places[first], places[!first]])
            .or_default();
        let half_points = record.result.half_points(first);
        duel.add(
            record.id,
            Played {
                half_points,
                hash,
                is_new,
            },
            self.sprt.as_ref(),
        );
    }

    pub(crate) fn games(&self) -> u64 {
        self.for_black.games()
    }

    pub(in crate::referee) fn has_verdict(&self) -> bool {
        self.duels.values().any(|duel| duel.verdict.is_some())
    }

    pub(crate) fn summary(&self) -> Summary {
        let pairings = (self.duels.iter())
            .map(|(&places, duel)| duel.pairing(places, &self.engines, self.sprt.as_ref()));
        let engines = self.engines.iter().map(|engine| Standing {
            score: engine.total.share(),
            estimate: Estimate::of(&engine.total.counts()),
            ..engine.clone()
        });
        let (games, (game, size)) = (self.games(), self.game.clone().unzip());
        let duplicates = self.duplicates;
        let warning = format!(
            "{duplicates} of {games} games are duplicates of an earlier one, and so are no new \
             evidence: use more --openings"
        );
        let warnings = [(duplicates > 0).then_some(warning), self.colour_warning()];
        Summary {
            version: 1,
            game,
            size,
            games,
            scheduled: self.scheduled.max(games),
            black_wins: self.for_black.wins,
            white_wins: self.for_black.losses,
            draws: self.for_black.draws,
            first_player: self.for_first,
            reasons: self.reasons.clone(),
            duplicates,
            engines: engines.collect(),
            pairings: pairings.collect(),
            ratings: Vec::new(),
            grade: None,
            warnings: warnings.into_iter().flatten().collect(),
        }
    }

    fn colour_warning(&self) -> Option<String> {
        let (wins, games) = ([self.for_black.wins, self.for_black.losses], self.games());
        let is_lopsided = |&color: &Color| wins[color] as f64 >= LOPSIDED_SHARE * games as f64;
        let color = Color::BOTH
            .into_iter()
            .find(is_lopsided)
            .filter(|_| games >= LOPSIDED_GAMES)?;
        Some(format!(
            "{color} won {} of {games} games, which hides differences in strength: use --openings balanced",
            wins[color]
        ))
    }
}

fn credit(engine: &mut Standing, record: &GameRecord, color: Color, time: TimeUsed) {
    let half_points = record.result.half_points(color);
    engine.total.add(half_points);
    [&mut engine.as_black, &mut engine.as_white][color].add(half_points);
    if half_points == 0 {
        *engine.losses_by_reason.entry(record.reason).or_default() += 1;
    }
    engine.time.total += time.total;
    engine.time.longest = engine.time.longest.max(time.longest);
    engine.time.turns = engine.time.turns.saturating_add(time.turns);
}
