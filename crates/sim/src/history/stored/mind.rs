//! The stored form of a mind, be it a unit's, a squad's or a commander's.

use ironwill_mind::{ActionId, GoalId, Id, Mind, Rules};
use serde::{Deserialize, Serialize};

use super::convert::{Name, NameSet, ReadContext, Stores, transcribed};
use crate::rules::Rulebook;
use crate::state::Brain;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMind {
    repertoire: StoredRepertoire,
    ranking: Vec<StoredRank>,
    awake: NameSet,
    goal: Option<Name>,
    floor: Option<(f32, f64)>,
    plan: Vec<Name>,
    next_step: usize,
    step_started: bool,
    search: Option<StoredSearch>,
    searches: u32,
    setbacks: Vec<StoredGoalBackoff>,
    distrusted: Vec<(Name, f64)>,
}

#[derive(Serialize, Deserialize)]
struct StoredRepertoire {
    goals: NameSet,
    actions: NameSet,
}

#[derive(Serialize, Deserialize)]
struct StoredRank {
    goal: Name,
    score: f32,
    standing: StoredStanding,
}

#[derive(Serialize, Deserialize)]
enum StoredStanding {
    Open,
    Resting,
    Satisfied,
    Inhibited(Name),
    SetAside,
}

#[derive(Serialize, Deserialize)]
struct StoredSearch {
    goal: Name,
    request: StoredRequest,
    spent: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredRequest {
    start: Vec<i32>,
    prices: Vec<Option<StoredPrice>>,
    points: Vec<Option<[f32; 2]>>,
}

#[derive(Serialize, Deserialize)]
struct StoredPrice {
    fixed: u32,
    per_distance: f32,
}

#[derive(Serialize, Deserialize)]
struct StoredGoalBackoff {
    goal: Name,
    failed_steps: u8,
    failed_searches: u8,
    until: f64,
}

impl StoredMind {
    pub fn store(mind: &Mind) -> Option<Self> {
        transcribed(mind)
    }

    /// It is for the audit to see that the mind fits the rules of its own team.
    pub fn restore<V>(mut self, rules: fn(&Rulebook) -> &Rules<V>, reading: ReadContext) -> Option<Mind> {
        self.repertoire.goals = self.repertoire.goals.renumbered("goals", reading)?;
        self.repertoire.actions = self.repertoire.actions.renumbered("actions", reading)?;
        self.awake = self.awake.renumbered("goals", reading)?;
        for ranked in &mut self.ranking {
            renumber::<GoalId>(&mut ranked.goal, reading)?;
            if let StoredStanding::Inhibited(by) = &mut ranked.standing {
                renumber::<GoalId>(by, reading)?;
            }
        }
        let set_back = self.setbacks.iter_mut().map(|setback| &mut setback.goal);
        for goal in set_back.chain(&mut self.goal).chain(self.search.as_mut().map(|search| &mut search.goal)) {
            renumber::<GoalId>(goal, reading)?;
        }
        for action in self.distrusted.iter_mut().map(|(action, _)| action).chain(&mut self.plan) {
            renumber::<ActionId>(action, reading)?;
        }
        self.setbacks.sort_by_key(|setback| setback.goal.0);

        let fitting = |stored: &Self| {
            transcribed(stored).filter(|mind: &Mind| reading.level.books().any(|book| mind.fits(rules(book))))
        };
        // A later planner may lay a search out differently. The mind then starts it again.
        fitting(&self).or_else(|| fitting(&Self { search: None, ..self }))
    }
}

fn renumber<I: Id>(name: &mut Name, reading: ReadContext) -> Option<()>
where
    Name: Stores<I>,
{
    *name = Name::store(&name.restore(reading)?);
    Some(())
}

impl Stores<Brain> for Option<StoredMind> {
    fn store(Brain(mind): &Brain) -> Self {
        StoredMind::store(mind)
    }

    fn restore(self, reading: ReadContext) -> Option<Brain> {
        self?.restore(|rules| &rules.mind, reading).map(Brain)
    }
}
