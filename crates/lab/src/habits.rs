//! Statistics on the goals, actions and plans that one side uses in its games.

use std::collections::BTreeMap;

use ironwill_engine::Game;
use ironwill_rules::{TeamId, Tick, UnitId};
use serde::{Deserialize, Serialize};

/// Ticks between two samples of each mind's goal.
const SAMPLE_INTERVAL: u32 = 15;
/// A unit that returns to its previous goal within this many seconds is dithering.
const DITHER_SECONDS: f64 = 1.0;

/// Counts over some games. Goals and actions are keyed by their paths, such as
/// `squads.goals.flank`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Habits {
    /// How often each goal was picked, and each action started.
    pub uses: BTreeMap<String, u64>,
    /// Seconds spent in each goal, summed over the minds.
    pub seconds: BTreeMap<String, f64>,
    /// How often each plan was made.
    pub plans: BTreeMap<String, u64>,
    /// How often each step or search failed, with the reason.
    pub failures: BTreeMap<String, u64>,
    /// How often units changed their goal.
    pub switches: u64,
    /// How many of those switches were undone within a second, keyed by the two goals.
    pub undone: BTreeMap<String, u64>,
}

impl Habits {
    pub(crate) fn add(&mut self, other: &Self) {
        fn add<N: Copy + Default + std::ops::AddAssign>(
            sum: &mut BTreeMap<String, N>,
            more: &BTreeMap<String, N>,
        ) {
            for (key, count) in more {
                *sum.entry(key.clone()).or_default() += *count;
            }
        }
        add(&mut self.uses, &other.uses);
        add(&mut self.seconds, &other.seconds);
        add(&mut self.plans, &other.plans);
        add(&mut self.failures, &other.failures);
        add(&mut self.undone, &other.undone);
        self.switches += other.switches;
    }
}

/// Collects one side's habits during a game.
#[derive(Default)]
pub(crate) struct HabitsTracker {
    pub habits: Habits,
    /// For each unit: its previous goal, its current goal, and the time of the switch.
    goals: BTreeMap<UnitId, (String, String, f64)>,
}

impl HabitsTracker {
    /// Call this after every tick.
    pub fn update(&mut self, game: &Game, is_watched: impl Fn(TeamId) -> bool) {
        for record in game.records().iter().filter(|record| {
            game.unit(record.unit)
                .is_some_and(|view| is_watched(view.unit.team))
        }) {
            let line = game.trace_line(record);
            let (section, event) = match line.event.split_once('_') {
                Some(("squad", event)) => ("squads.", event),
                Some(("commander", event)) => ("command.", event),
                _ => ("", line.event),
            };
            let name = line.name;
            let (counts, key) = match event {
                "goal" | "action" => (&mut self.habits.uses, format!("{section}{event}s.{name}")),
                "plan" => (
                    &mut self.habits.plans,
                    format!(
                        "{section}{name}: {}",
                        line.steps.unwrap_or_default().join(", ")
                    ),
                ),
                "failed" => (
                    &mut self.habits.failures,
                    format!("{section}{name}: {}", line.why.unwrap_or_default()),
                ),
                _ => continue,
            };
            *counts.entry(key).or_default() += 1;
            if line.event == "goal" {
                self.record_switch(record.unit, name, line.t);
            }
        }
        if game.tick().0.is_multiple_of(SAMPLE_INTERVAL) {
            self.sample(game, is_watched);
        }
    }

    fn record_switch(&mut self, unit: UnitId, goal: &str, now: f64) {
        let (before, present, since) = self.goals.remove(&unit).unwrap_or_default();
        self.habits.switches += u64::from(!present.is_empty());
        if before == goal && now - since < DITHER_SECONDS {
            *self
                .habits
                .undone
                .entry(format!("{goal} to {present} and back"))
                .or_default() += 1;
        }
        self.goals.insert(unit, (present, goal.to_owned(), now));
    }

    fn sample(&mut self, game: &Game, is_watched: impl Fn(TeamId) -> bool) {
        let rules = &game.level().rules;
        let units = game
            .units()
            .filter(|view| view.is_alive())
            .map(|view| (view.unit.team, "", rules.mind.goals(), view.mind));
        let squads = game
            .squads()
            .iter()
            .map(|squad| (squad.team, "squads.", rules.squads.goals(), &squad.mind));
        let commanders = game.commanders().iter().map(|commander| {
            (
                commander.team,
                "command.",
                rules.command.goals(),
                &commander.mind,
            )
        });
        for (_, section, names, mind) in units
            .chain(squads)
            .chain(commanders)
            .filter(|mind| is_watched(mind.0))
        {
            if let Some(goal) = mind.goal() {
                *self
                    .habits
                    .seconds
                    .entry(format!("{section}goals.{}", &names[goal]))
                    .or_default() += Tick(SAMPLE_INTERVAL).seconds();
            }
        }
    }
}
