//! The stored form of a mind of any kind.

use ironwill_mind::{ActionId, Ending, GoalId, Id, Mind, TargetId};
use ironwill_rules::MindKind;
use serde::{Deserialize, Serialize};

use super::convert::{Name, NameSet, ReadContext, StoredForm, convert_via_json};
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
    #[serde(default)]
    ended: Option<(Name, Ending)>,
    #[serde(default)]
    aim: Option<(Name, u64)>,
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
    NoCandidate,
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
        convert_via_json(mind)
    }

    /// Accepts a mind that fits any team's rules. The validator then checks it against those of its
    /// own team.
    pub fn restore(mut self, kind: MindKind, context: ReadContext) -> Option<Mind> {
        let context = context.of(kind);
        self.repertoire.goals = self.repertoire.goals.renumbered("goals", context)?;
        self.repertoire.actions = self.repertoire.actions.renumbered("actions", context)?;
        self.awake = self.awake.renumbered("goals", context)?;
        for ranked in &mut self.ranking {
            renumber::<GoalId>(&mut ranked.goal, context)?;
            if let StoredStanding::Inhibited(by) = &mut ranked.standing {
                renumber::<GoalId>(by, context)?;
            }
        }
        let set_back = self.setbacks.iter_mut().map(|setback| &mut setback.goal);
        for goal in set_back
            .chain(&mut self.goal)
            .chain(self.search.as_mut().map(|search| &mut search.goal))
        {
            renumber::<GoalId>(goal, context)?;
        }
        let ended = self.ended.as_mut().map(|(action, _)| action);
        for action in self
            .distrusted
            .iter_mut()
            .map(|(action, _)| action)
            .chain(&mut self.plan)
            .chain(ended)
        {
            renumber::<ActionId>(action, context)?;
        }
        if let Some((target, _)) = &mut self.aim {
            renumber::<TargetId>(target, context)?;
        }
        self.setbacks.sort_by_key(|setback| setback.goal.0);

        let fitting = |stored: &Self| {
            convert_via_json(stored).filter(|mind: &Mind| {
                context
                    .level
                    .rulebooks()
                    .any(|book| mind.fits(book.of(kind)))
            })
        };
        // A later release's planner may represent a search differently. The mind then starts the
        // search again.
        fitting(&self).or_else(|| {
            fitting(&Self {
                search: None,
                ..self
            })
        })
    }
}

fn renumber<I: Id>(name: &mut Name, context: ReadContext) -> Option<()>
where
    Name: StoredForm<I>,
{
    *name = Name::store(&name.restore(context)?);
    Some(())
}

impl StoredForm<Brain> for Option<StoredMind> {
    fn store(Brain(mind): &Brain) -> Self {
        StoredMind::store(mind)
    }

    fn restore(self, context: ReadContext) -> Option<Brain> {
        self?.restore(MindKind::Unit, context).map(Brain)
    }
}
