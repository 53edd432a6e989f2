//! Where a lost game went wrong: the moment from which the player's units fell fastest.

use ironwill_sim::{History, Record, TeamId, Tick, UnitEvent, UnitId};

/// Seconds within which deaths count as one setback, and by which a rewind comes before the first.
const SPELL: f32 = 15.0;
const LEAD: f64 = 5.0;

pub(super) struct TurningPoint {
    pub words: String,
    /// The first to fall.
    pub unit: UnitId,
    /// A little before it did.
    pub before: Tick,
}

impl TurningPoint {
    /// `None` if nobody of the player's has died.
    pub fn of(history: &History) -> Option<Self> {
        let game = history.game();
        let is_own = |record: &Record| game.unit(record.unit).is_some_and(|view| view.unit.team == TeamId::PLAYER);
        let past = || history.records().iter().filter(|record| record.tick <= game.tick());
        let deaths =
            Vec::from_iter(past().filter(|record| matches!(record.what, UnitEvent::Died(_)) && is_own(record)));
        let toll = |first: usize| deaths[first..].partition_point(|later| later.tick.since(deaths[first].tick) < SPELL);
        let first = (0..deaths.len()).rev().max_by_key(|&first| toll(first))?;
        let death = deaths[first];
        let goal = past().filter(|record| record.unit == death.unit).rev().find_map(|record| match record.what {
            UnitEvent::Goal(goal) => history.level_at(record.tick).rules.mind.goals().name(goal),
            _ => None,
        });
        let name = &game.unit(death.unit)?.unit.name;
        let doing = goal.map(|goal| format!(", while its goal was {goal}")).unwrap_or_default();
        let more = match toll(first) - 1 {
            0 => String::new(),
            more => format!(" {more} more fell within {SPELL} s."),
        };
        Some(Self {
            words: format!("It went wrong at {}, when {name} fell{doing}.{more}", death.tick),
            unit: death.unit,
            before: Tick::at((death.tick.seconds() - LEAD).max(0.0)),
        })
    }
}
