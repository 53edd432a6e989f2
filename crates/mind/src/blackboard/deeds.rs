//! What a finished step `does` to the blackboard: its whole list of effects, or nothing.

use smallvec::SmallVec;

use super::{Blackboard, RunningStep, look_up};
use crate::formula::Formula;
use crate::rules::{BlackboardDeed, BlackboardRules};
use crate::{GoalId, Id, MeasureId, Rules, Sighting, TargetId};

impl Blackboard {
    /// Seeds the chances of `Chance`. Characters with the same seed have the same luck, so give
    /// each its own. It is 0 at first, and is stored with the blackboard.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Does what the action of `step` does, or says why it cannot.
    pub(super) fn apply_deeds<V>(
        &mut self,
        step: RunningStep,
        goal: Option<GoalId>,
        rules: &Rules<V>,
        now: f64,
    ) -> Result<(), String> {
        let Some(deeds) = rules.board_rules.does.get(step.action.index()) else {
            return Ok(());
        };
        let mut transaction = Transaction {
            board: self,
            board_rules: &rules.board_rules,
            goal,
            aim: step.aim.unwrap_or(Sighting {
                key: 0,
                at: self.position,
            }),
            seed: self.seed,
            values: SmallVec::new(),
            memories: SmallVec::new(),
        };
        let outcome = transaction.add(deeds);
        let Transaction {
            seed,
            values,
            memories,
            ..
        } = transaction;
        // A list that fails has used its luck too, or else it would fail alike for ever.
        self.seed = seed;
        outcome.map_err(|short| {
            let name = &rules.vocabulary.measures[short];
            format!("{name} has less than is to be spent")
        })?;
        for (measure, value) in values {
            self.measures[measure.index()] = value;
        }
        for (memory, sighting) in memories {
            match sighting {
                Some(sighting) => self.fill_memory(memory, sighting, now),
                None => self.targets[memory.index()] = None,
            }
        }
        Ok(())
    }
}

/// The changes of one list of effects, which the blackboard does not have yet.
struct Transaction<'a> {
    board: &'a Blackboard,
    board_rules: &'a BlackboardRules,
    goal: Option<GoalId>,
    /// What `Remember` remembers.
    aim: Sighting,
    seed: u64,
    values: SmallVec<[(MeasureId, f32); 4]>,
    memories: SmallVec<[(TargetId, Option<Sighting>); 2]>,
}

impl Transaction<'_> {
    /// The error is a variable that has less than is to be spent.
    fn add(&mut self, deeds: &[BlackboardDeed]) -> Result<(), MeasureId> {
        let mut was_taken = false;
        deeds.iter().try_for_each(|deed| {
            let mut seed = self.seed;
            let chosen = deed.chosen(
                &mut was_taken,
                |formula| self.at_first(formula),
                || roll(&mut seed),
            );
            self.seed = seed;
            match chosen {
                Some(inner) => self.add(inner),
                None => self.add_one(deed),
            }
        })
    }

    fn add_one(&mut self, deed: &BlackboardDeed) -> Result<(), MeasureId> {
        let vars = &self.board_rules.vars;
        match deed {
            BlackboardDeed::SetTo(var, amount) => self.set(var.index(), self.so_far(amount)),
            BlackboardDeed::Change(var, amount) => {
                let value = self.read(vars[var.index()].0);
                self.set(var.index(), value + self.so_far(amount));
            }
            BlackboardDeed::Spend(var, amount) => {
                let (measure, variable) = &vars[var.index()];
                let (value, amount) = (self.read(*measure), self.at_first(amount).max(0.0));
                if !variable.can_spend(value, amount) {
                    return Err(*measure);
                }
                self.set(var.index(), value - amount);
            }
            BlackboardDeed::Remember(memory) => self.memories.push((*memory, Some(self.aim))),
            BlackboardDeed::Forget(memory) => self.memories.push((*memory, None)),
            BlackboardDeed::If(..)
            | BlackboardDeed::Chance(..)
            | BlackboardDeed::Else(_)
            | BlackboardDeed::OneOf(_) => {}
            BlackboardDeed::Own(never) => match *never {},
        }
        Ok(())
    }

    fn set(&mut self, var: usize, value: f32) {
        let (measure, variable) = &self.board_rules.vars[var];
        self.values.retain(|pending| pending.0 != *measure);
        self.values
            .push((*measure, variable.clamp(value.into()) as f32));
    }

    fn read(&self, measure: MeasureId) -> f32 {
        look_up(&self.values, measure)
            .unwrap_or_else(|| self.board.as_chosen(self.goal, measure, self.board_rules))
    }

    /// The value of `formula` after the effects so far.
    fn so_far(&self, formula: &Formula<MeasureId>) -> f32 {
        formula.value(&|measure| self.read(measure))
    }

    /// The value of `formula` before any effect.
    fn at_first(&self, formula: &Formula<MeasureId>) -> f32 {
        formula.value(&|measure| self.board.as_chosen(self.goal, measure, self.board_rules))
    }
}

/// A number from 0 up to 1, by SplitMix64, under which neighbouring seeds are unrelated.
fn roll(seed: &mut u64) -> f32 {
    *seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (*seed ^ (*seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1u32 << 24) as f32
}
