//! Any mind, as explanations see it. It has the targets of all its goals, whereas a mind in play
//! finds only those of goals that could win.

use std::borrow::Cow;
use std::sync::LazyLock;

use ironwill_mind::{Answer, Beliefs, GoalId, Id, IdSet, MeasureId, Mind, Sighting, TargetId};
use ironwill_rules::{Holder, MindKind, MindRules, SquadId, TaskId, TeamId, Thing};

use super::UnitView;
use crate::game::Game;
use crate::state::{BeliefsView, Blackboard, HolderContext, mind_of};
use crate::tick::{Believer, QueryExplanation, SenseProbe, explain_bids, explain_posts};

/// The mind of a unit, a squad, a commander or a building, with a copy of its blackboard on which
/// all its targets have been sensed. It is the [`Beliefs`] to explain that mind with.
pub struct SensedMind<'a> {
    /// Whose mind it is. A team stands for its commander.
    pub holder: Holder,
    /// The rules that it thinks by.
    pub rules: &'a MindRules,
    /// Its goals and plan.
    pub mind: &'a Mind,
    /// The targets that its goals, routines and weapon read.
    targets: Vec<TargetId>,
    board: Cow<'a, Blackboard>,
    believer: Believer<'a>,
    game: &'a Game,
}

/// What a building has before it first thinks.
static BLANK: LazyLock<(Mind, Blackboard)> = LazyLock::new(Default::default);

impl Game {
    /// The mind of a unit, a squad or a building, or of a team's commander. Asking changes nothing.
    pub fn mind(&self, holder: Holder) -> Option<SensedMind<'_>> {
        let (world, kind) = (self.world(), MindKind::of(holder));
        let believer = Believer::of_mind(world, holder)?;
        let (mind, board) = mind_of(world, holder).unwrap_or((&BLANK.0, &BLANK.1));
        let context = HolderContext::of(world, holder)?;
        let rulebook = self.level().rules_of(context.team);
        let (rules, needs) = (rulebook.of(kind), &rulebook.dependencies);
        let targets: Vec<TargetId> = match context.kind {
            Some(kind) => {
                let goals = mind
                    .repertoire()
                    .goals
                    .iter()
                    .filter(|&goal| goal != rulebook.goals.obey);
                let order = board
                    .order()
                    .into_iter()
                    .flat_map(|order| &needs.order_targets[order.id.index()]);
                goals
                    .flat_map(|goal| &needs.targets[MindKind::Unit].of_goal[goal.index()])
                    .chain(&needs.kind_targets[kind.index()])
                    .chain(order)
                    .copied()
                    .collect()
            }
            None => rules
                .vocabulary()
                .targets
                .iter()
                .map(|(target, _)| target)
                .collect(),
        };
        let of_obeying = &needs.targets[MindKind::Unit].of_goal[rulebook.goals.obey.index()];
        let to_sense = [
            &targets[..],
            if context.kind.is_some() {
                of_obeying
            } else {
                &[]
            },
        ]
        .concat();
        let sensed = self
            .is_present(holder)
            .then(|| SenseProbe::sense_targets(world, holder, &to_sense))
            .flatten();
        Some(SensedMind {
            board: sensed.map_or(Cow::Borrowed(board), Cow::Owned),
            game: self,
            holder,
            rules,
            mind,
            targets,
            believer,
        })
    }

    fn is_present(&self, holder: Holder) -> bool {
        match holder {
            Holder::Thing(Thing::Unit(id)) => self.unit(id).is_some_and(|view| view.is_alive()),
            Holder::Thing(Thing::Building(id)) => self.buildings()[id].stands(),
            _ => true,
        }
    }

    /// Runs the query for `target` of any mind again, and scores every candidate in full. `None`
    /// if no query finds that target.
    pub fn explain_query(&self, holder: Holder, target: TargetId) -> Option<QueryExplanation> {
        SenseProbe::explain_query(self.world(), holder, target, &|thing| self.describe(thing))
            .filter(|_| self.is_present(holder))
    }

    /// Why a role in a squad's current step has its posts. `role` is its position in the step's
    /// list. `None` if no query picks them.
    pub fn explain_posts(&self, squad: SquadId, role: usize) -> Option<QueryExplanation> {
        explain_posts(self.world(), squad, role, &|thing| self.describe(thing))
    }

    /// How a team's parties would bid for a task now. Each is known by its leader, and its cost is
    /// its bid negated.
    pub fn explain_bids(&self, team: TeamId, task: TaskId) -> Option<QueryExplanation> {
        explain_bids(self.world(), team, task)
    }
}

impl UnitView<'_> {
    /// As [`Game::explain_query`], for this unit.
    pub fn explain_query(&self, target: TargetId) -> Option<QueryExplanation> {
        self.game.explain_query(self.unit.id.into(), target)
    }
}

impl SensedMind<'_> {
    /// The beliefs, with the blackboard behind them.
    pub fn beliefs_view(&self) -> BeliefsView<'_> {
        self.believer.view(&self.board)
    }

    /// Why the mind does or does not pursue `goal`.
    pub fn why_not(&self, goal: GoalId) -> Answer {
        self.mind
            .why_not(self.rules, goal, self, self.game.tick().seconds())
    }

    /// The targets that it finds with a query.
    pub fn queries(&self) -> Vec<TargetId> {
        let all = self.targets.iter().flat_map(|target| {
            self.rules.found_after[target.index()]
                .iter()
                .chain([target])
        });
        all.copied()
            .collect::<IdSet<_>>()
            .iter()
            .filter(|&target| self.rules.is_query(target))
            .collect()
    }

    /// Its ranking and plan as two lines of text.
    pub fn summary(&self) -> String {
        let (goals, actions) = (self.rules.goals(), self.rules.actions());
        let ranking = self
            .mind
            .ranking()
            .iter()
            .map(|ranked| (&goals[ranked.goal], ranked.score));
        summary(
            ranking,
            self.mind.goal().map(|goal| &goals[goal]),
            self.mind.steps_left().iter().map(|&step| &actions[step]),
        )
    }
}

pub(super) fn summary<'a>(
    ranking: impl IntoIterator<Item = (&'a str, f32)>,
    goal: Option<&str>,
    steps: impl Iterator<Item = &'a str>,
) -> String {
    let ranking = Vec::from_iter(
        ranking
            .into_iter()
            .map(|(goal, score)| format!("{goal} {score:.2}")),
    );
    format!(
        "ranking: {}\nplan for {}: {}",
        ranking.join(", "),
        goal.unwrap_or("nothing"),
        Vec::from_iter(steps).join(", ")
    )
}

/// Passes each of these methods on to the view of the blackboard.
macro_rules! pass_on {
    ($(fn $method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($argument: $type),*) -> $result {
            self.beliefs_view().$method($($argument),*)
        }
    )*};
}

impl Beliefs for SensedMind<'_> {
    pass_on! {
        fn measure(measure: MeasureId) -> f32;
        fn measure_for(goal: GoalId, measure: MeasureId) -> f32;
        fn derived_measure(goal: Option<GoalId>, measure: MeasureId) -> Option<f32>;
        fn measure_supposing(goal: GoalId, measure: MeasureId, changed: MeasureId, value: f32) -> f32;
        fn target(target: TargetId) -> Option<Sighting>;
        fn target_for(goal: GoalId, target: TargetId) -> Option<Sighting>;
        fn position() -> [f32; 3];
        fn suggestion(goal: GoalId) -> f32;
        fn liking(goal: GoalId) -> f32;
    }

    fn name_of_target(&self, goal: GoalId, target: TargetId) -> Option<String> {
        Some(
            self.game
                .describe(self.beliefs_view().for_goal(Some(goal)).aim(target)?.thing),
        )
    }
}
