//! Writing the certificate of a value that has been proved.

use std::fs::File;
use std::io;

use super::Value;
use super::driver::{Driver, budgets};
use super::guide::{after, efforts};
use super::proof_writer::ProofWriter;
use crate::proof::{Header, Points, Step};
use crate::rules::{Cells, Color, Point, Position};
use crate::threat::{Ply, Turn};

/// The proof that `claimant` gets at least `goal`, as it is written.
struct Claim<'d, 'a, const N: usize> {
    driver: &'d mut Driver<'a, N>,
    writer: &'d mut ProofWriter<N>,
    claimant: Color,
    goal: Value,
    /// The positions written so far.
    count: u64,
}

impl<const N: usize> Driver<'_, N> {
    pub(super) fn certify(
        &mut self,
        position: &Position,
        moves: &[Option<Point>],
        value: Value,
        file: File,
    ) -> io::Result<()> {
        let mut writer = ProofWriter::new(file, self.settings.hash_mb.saturating_mul(1 << 20));
        writer.tape.write(&Header::new(position, moves, value));
        for claimant in value.claimants(position.to_move()) {
            writer.forget();
            writer.tape.write(&Step::Claim(claimant.name().to_owned()));
            let mut claim = Claim {
                driver: self,
                writer: &mut writer,
                claimant,
                goal: value.max(-value),
                count: 0,
            };
            claim.prove(position)?;
        }
        writer.tape.finish()
    }
}

fn points(stones: Turn) -> Points {
    stones.iter().copied().collect()
}

impl<const N: usize> Claim<'_, '_, N> {
    fn attacker(&self) -> Color {
        match self.goal {
            Value::Win => self.claimant,
            _ => !self.claimant,
        }
    }

    fn unfinished(&self) -> io::Error {
        io::Error::other(match self.driver.account.is_spent() {
            true => "interrupted before the certificate was complete",
            false => "a part of the proof could not be found again",
        })
    }

    fn prove(&mut self, position: &Position) -> io::Result<()> {
        self.writer.tape.check()?;
        self.count += 1;
        let is_own_turn = position.to_move() == self.claimant;
        if self.driver.account.is_spent() {
            return Err(self.unfinished());
        }
        if position.outcome().is_some() {
            return Ok(());
        }
        if self.goal == Value::Draw && is_own_turn && position.can_steal() {
            self.writer.tape.write(&Step::Steal(()));
            return Ok(());
        }
        let mut parts = self.driver.parts.iter();
        if let Some(part) = parts.find(|part| part.proves(position, self.claimant, self.goal)) {
            self.writer.forget();
            return part.splice(self.claimant, &mut self.writer.tape);
        }
        if self.goal == Value::Draw && self.hold(position)? {
            return Ok(());
        }
        if is_own_turn {
            self.play(position)
        } else {
            self.refute(position)
        }
    }

    /// Writes a Maker-Breaker defence, if that is how the draw is kept here.
    fn hold(&mut self, position: &Position) -> io::Result<bool> {
        let attacker = self.attacker();
        for nodes in budgets() {
            match self.driver.ask_exactly(position, attacker, nodes) {
                Some(false) => break,
                None if !self.driver.account.is_spent() => {}
                _ => return Err(self.unfinished()),
            }
        }
        let writer = &mut *self.writer;
        Ok(self.driver.with_worker(position, attacker, |worker| {
            if !worker.is_held() {
                return false;
            }
            let mark = writer.tape.mark();
            writer.tape.write(&Step::Hold(()));
            // Without the table's zones it may meet a stone that its few answers do not stop.
            let is_held = worker.hold(u64::MAX, Some(writer)).is_ok();
            if !is_held {
                writer.rewind(mark);
            }
            is_held
        }))
    }

    fn play(&mut self, position: &Position) -> io::Result<()> {
        let vcf = (self.driver).with_worker(position, self.claimant, |worker| {
            let plies = efforts(&worker.board).find_map(|e| worker.vcf.proof(&mut worker.board, e));
            worker.meter.add(worker.board.nodes());
            plies
        });
        if let Some(plies) = vcf {
            self.write_plies(&plies);
            return Ok(());
        }
        let advice = self.driver.advice(position, self.goal);
        let next =
            advice.and_then(|advice| Some((advice.stones, after(position, &advice.stones)?)));
        let (stones, next) = next.ok_or_else(|| self.unfinished())?;
        self.writer.tape.write(&Step::Play(points(stones)));
        self.prove(&next)
    }

    fn refute(&mut self, position: &Position) -> io::Result<()> {
        let (attacker, count) = (self.attacker(), self.count);
        let key = (self.driver).with_worker(position, attacker, |w| w.move_gen.key(&w.board));
        if self.writer.cite(key).is_some() {
            return Ok(());
        }
        let defences = self.driver.defences(position, attacker);
        if let Some(plies) = &defences.null_move {
            self.writer.tape.write(&Step::Skip(()));
            self.write_plies(plies);
        }
        for next in &defences.moves {
            self.writer
                .tape
                .write(&Step::Reply(next.point.into_iter().collect()));
            self.prove(&next.after)?;
        }
        self.writer
            .end(Some((key, Cells::NONE)), self.count - count);
        Ok(())
    }

    fn write_plies(&mut self, plies: &[Ply]) {
        for &ply in plies {
            self.writer.tape.write(&match ply {
                Ply::Attack(stones) => Step::Play(points(stones)),
                Ply::Defence(stones) => Step::Block(points(stones)),
                Ply::End => Step::End(None),
            });
        }
    }
}
