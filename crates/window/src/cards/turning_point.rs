//! Where a lost game went wrong: the moment from which the player's units fell fastest.

use ironwill_engine::{History, Record, UnitEvent};
use ironwill_rules::{TeamId, Tick, UnitId};

/// Deaths within this many seconds of the first count as one turning point.
const WINDOW_SECONDS: f32 = 15.0;
/// A rewind goes to this many seconds before the first death.
const LEAD_SECONDS: f64 = 5.0;

pub(super) struct TurningPoint {
    pub description: String,
    /// The first unit to die.
    pub unit: UnitId,
    /// A little before that unit died.
    pub rewind_to: Tick,
}

impl TurningPoint {
    /// `None` if none of the player's units has died.
    pub fn of(history: &History) -> Option<Self> {
        let game = history.game();
        let is_own = |record: &Record| {
            game.unit(record.unit)
                .is_some_and(|view| view.unit.team == TeamId::PLAYER)
        };
        let past = || {
            history
                .records()
                .iter()
                .filter(|record| record.tick <= game.tick())
        };
        let deaths = Vec::from_iter(
            past().filter(|record| matches!(record.what, UnitEvent::Died(_)) && is_own(record)),
        );
        let deaths_from = |first: usize| {
            deaths[first..]
                .partition_point(|later| later.tick.since(deaths[first].tick) < WINDOW_SECONDS)
        };
        let first = (0..deaths.len())
            .rev()
            .max_by_key(|&first| deaths_from(first))?;
        let death = deaths[first];
        let goal = past()
            .filter(|record| record.unit == death.unit)
            .rev()
            .find_map(|record| match record.what {
                UnitEvent::Goal(goal) => {
                    history.level_at(record.tick).rules.mind.goals().name(goal)
                }
                _ => None,
            });
        let name = &game.unit(death.unit)?.unit.name;
        let doing = goal
            .map(|goal| format!(", while its goal was {goal}"))
            .unwrap_or_default();
        let more = match deaths_from(first) - 1 {
            0 => String::new(),
            more => format!(" {more} more fell within {WINDOW_SECONDS} s."),
        };
        Some(Self {
            description: format!(
                "It went wrong at {}, when {name} fell{doing}.{more}",
                death.tick
            ),
            unit: death.unit,
            rewind_to: Tick::at((death.tick.seconds() - LEAD_SECONDS).max(0.0)),
        })
    }
}
