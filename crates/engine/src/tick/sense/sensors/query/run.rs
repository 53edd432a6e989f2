//! One run of a query, for any kind of mind: what the scorer asks of the game.

use std::cell::Cell as Scratch;

use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::formula::range::{ANY, Range};
use ironwill_mind::query::{Column, Finding, Found, Querier, Ranking, Score, Scorer};
use ironwill_mind::{Beliefs, Id, Mind, TargetId};
use ironwill_rules::{MindKind, Query, TeamId, Term, Tick};

use super::{Candidate, FeatureReader, ForEffect, Generator, QueryReaders, Surroundings};
use crate::state::{Aim, BeliefsView, Blackboard, Group, QueryStats, SharedState, Substitute};
use crate::tick::sense::Search;

thread_local! {
    /// Scratch memory only: no result depends on which scorer is used.
    static SCORER: Scratch<Option<Box<Scorer<Candidate>>>> = const { Scratch::new(None) };
}

#[inline]
fn with_scorer<T>(work: impl FnOnce(&mut Scorer<Candidate>) -> T) -> T {
    let mut scorer = SCORER.take().unwrap_or_default();
    let result = work(&mut scorer);
    SCORER.set(Some(scorer));
    result
}

/// Hands the candidates of `run` that will do to `pick`, best first.
pub(in crate::tick) fn best_first<T>(
    run: &QueryRun,
    pick: impl FnOnce(Ranking<QueryRun>) -> T,
) -> T {
    with_scorer(|scorer| pick(scorer.rank(run.query, run)))
}

/// The step of a squad that posts are chosen for.
#[derive(Clone, Copy)]
pub(in crate::tick) struct PostStep {
    pub target: Vec2,
    pub enemy: Option<Vec2>,
    /// Whether the role throws a grenade.
    pub throws: bool,
}

/// One run of a query, as its generator and its candidates' measures read it.
#[derive(Clone, Copy)]
pub struct QueryRun<'a> {
    /// The beliefs of the mind that asks.
    pub beliefs: BeliefsView<'a>,
    /// Where that mind is.
    pub at: Vec2,
    pub(in crate::tick) world: &'a SharedState<'a>,
    pub(in crate::tick) team: TeamId,
    pub(in crate::tick) query: &'a Query,
    pub(in crate::tick) step: Option<PostStep>,
    /// Lists the candidates in place of the query's generator.
    pub(in crate::tick) given: Option<&'a dyn Fn(&mut Vec<Candidate>)>,
    pub(super) unit: Option<&'a Surroundings<'a>>,
    pub(super) effect: Option<ForEffect>,
    pub(super) target: TargetId,
    pub(super) current: Option<&'a Aim>,
    pub(super) next_search: Tick,
    pub(super) generator: Option<&'a Generator>,
    features: &'a [FeatureReader],
    mind: &'a Mind,
}

/// What a query has made of its target.
pub(in crate::tick::sense::sensors) struct Update {
    pub has_searched: bool,
    pub found: Option<(Aim, QueryStats)>,
}

impl<'a> QueryRun<'a> {
    #[inline]
    pub(super) fn new(
        world: &'a SharedState<'a>,
        beliefs: BeliefsView<'a>,
        mind: &'a Mind,
        query: &'a Query,
    ) -> Self {
        let (readers, kind) = (QueryReaders::of(beliefs.rules), beliefs.mind.kind);
        Self {
            at: beliefs.at(),
            team: beliefs.holder().team,
            step: None,
            given: None,
            unit: None,
            effect: None,
            target: TargetId::from_index(0),
            current: None,
            next_search: Tick(0),
            generator: readers.map(|readers| &readers.generators[kind][query.of]),
            features: readers.map_or(&[], |readers| &readers.features[kind]),
            world,
            beliefs,
            mind,
            query,
        }
    }

    pub(in crate::tick) fn of_group(
        group: &'a Group<'a>,
        mind: &'a Mind,
        board: &'a Blackboard,
        query: &'a Query,
    ) -> Self {
        Self::new(&group.world, group.beliefs_view(board), mind, query)
    }

    /// The run that keeps the target of `search` up to date.
    #[inline]
    pub(in crate::tick::sense::sensors) fn for_search<S>(self, search: &'a Search<S>) -> Self {
        Self {
            at: search.at,
            target: search.target,
            current: search.current.as_ref(),
            next_search: search.next_search,
            ..self
        }
    }

    /// The place that the query looks around. `None` if that is a target which is not known.
    pub fn centre(&self) -> Option<Vec2> {
        self.query.around.map_or(Some(self.at), |target| {
            Some(self.beliefs.aim(target)?.place.centre)
        })
    }

    /// How far from its centre the query looks.
    pub fn radius(&self) -> f32 {
        self.query.within.unwrap_or(f32::MAX)
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        *self.world.now
    }

    pub(super) fn origin(&self) -> Vec2 {
        self.beliefs.group().map_or(self.at, |group| group.origin)
    }

    #[inline]
    pub(super) fn is_in_scope(&self, candidate: &Candidate) -> bool {
        let is_near = |within| {
            self.centre()
                .is_some_and(|centre| candidate.aim.place.distance(centre) <= within)
        };
        (self.query.kinds.is_empty() || self.query.kinds.iter().any(|&kind| candidate.is(kind)))
            && self.query.within.is_none_or(is_near)
    }

    /// The best candidate. Among equals, the first.
    #[inline]
    pub(in crate::tick::sense::sensors) fn best(&self) -> Option<(Score, Candidate)> {
        best_first(self, |mut ranking| {
            ranking.next().map(|(score, best)| (score, best.clone()))
        })
    }

    /// The query's `value` for the candidate that `aim` was made of.
    pub(super) fn value_of(&self, aim: Aim) -> f32 {
        let mut all = Vec::new();
        self.generate(&mut all);
        let chosen = all
            .into_iter()
            .find(|candidate| candidate.aim.thing == aim.thing);
        self.query
            .value_of(self, &chosen.unwrap_or_else(|| Candidate::new(aim)))
    }

    /// Keeps the target or looks for another, as the query has it. `None` if it is not time to.
    pub(in crate::tick::sense::sensors) fn update(&self) -> Option<Update> {
        let is_due = self.now() >= self.next_search;
        with_scorer(
            |scorer| match scorer.find(self.query, self, is_due, self.current.is_some()) {
                Finding::Unchanged => None,
                Finding::Kept(found) => Some(Update {
                    has_searched: false,
                    found: Some(self.result(found)),
                }),
                Finding::Searched(found) => Some(Update {
                    has_searched: true,
                    found: found.map(|found| self.result(found)),
                }),
            },
        )
    }

    fn result(
        &self,
        Found {
            best,
            count,
            value,
            middle,
            ..
        }: Found<Candidate>,
    ) -> (Aim, QueryStats) {
        let aim = middle.map_or_else(
            || self.finish(best),
            |[x, y, _]| self.open_ground_at(Vec2::new(x, y)),
        );
        (aim, QueryStats { count, value })
    }

    pub(super) fn finish(&self, candidate: &Candidate) -> Aim {
        self.generator.map_or(candidate.aim, |generator| {
            (generator.finish)(self, candidate)
        })
    }

    fn open_ground_at(&self, place: Vec2) -> Aim {
        let ground = self.beliefs.ground;
        let cell = self.world.map().clamp(Cell::of(place));
        let is_open = cell == Cell::of(place) && ground.is_open(cell);
        let nearest = || ground.nearest(cell, |_| true).unwrap_or(cell).centre();
        Aim::ground(if is_open { place } else { nearest() }, self.now())
    }

    /// Reads the mind's beliefs as they would be with `candidate` for its target.
    fn supposing<T>(&self, candidate: &Candidate, read: impl FnOnce(&BeliefsView) -> T) -> T {
        let substitute = Substitute {
            target: self
                .query
                .choice
                .map_or(self.target, |choice| choice.target),
            aim: &self.finish(candidate),
            value: self.query.value_of(self, candidate),
        };
        let mut beliefs: BeliefsView = self.beliefs;
        beliefs.substitute = Some(substitute);
        read(&beliefs)
    }

    /// Whether others have left too little of `candidate` for a claim that an action makes on it.
    pub(in crate::tick::sense::sensors) fn is_taken(&self, candidate: &Candidate) -> bool {
        !self.query.claims.is_empty()
            && self.beliefs.claimed(candidate.aim.thing) > 0.0
            && self.supposing(candidate, |beliefs| {
                self.query
                    .claims
                    .iter()
                    .all(|&fits| beliefs.measure(fits) <= 0.0)
            })
    }

    pub(super) fn can_reach(&self, place: Footprint) -> bool {
        self.beliefs.ground.can_reach(self.origin(), place)
    }
}

impl Querier for QueryRun<'_> {
    type Candidate = Candidate;
    type Term = Term;

    #[inline]
    fn generate(&self, candidates: &mut Vec<Candidate>) {
        match (self.given, self.generator) {
            (Some(given), _) => given(candidates),
            (None, Some(generator)) if self.centre().is_some() => {
                (generator.generate)(self, candidates)
            }
            _ => {}
        }
        // Generators of ground go by the radius themselves, some of them in steps.
        if !self.query.generator.is_ground
            && (self.query.within.is_some() || !self.query.kinds.is_empty())
        {
            candidates.retain(|candidate| self.is_in_scope(candidate));
        }
    }

    #[inline]
    fn read(&self, term: Term, column: Column<Candidate>) {
        match term {
            Term::It(feature) => {
                (self.features[usize::from(feature.measure.reader)].read)(self, feature, column)
            }
            Term::Own(measure) => column.fill_with(self.beliefs.measure(measure)),
            Term::WithCandidate(measure) => column
                .fill(|candidate| self.supposing(candidate, |beliefs| beliefs.measure(measure))),
        }
    }

    fn bounds(&self, term: Term, candidate: &Candidate) -> Range {
        let Term::It(feature) = term else { return ANY };
        let least = self.features[usize::from(feature.measure.reader)].least;
        (
            least.map_or(ANY.0, |least| least(self, feature, candidate)),
            ANY.1,
        )
    }

    #[inline]
    fn is_current(&self, candidate: &Candidate) -> bool {
        self.current
            .is_some_and(|current| current.thing == candidate.aim.thing)
    }

    fn generate_current(&self, candidates: &mut Vec<Candidate>) {
        if !self.query.generator.is_ground {
            self.generate(candidates);
            return candidates.retain(|candidate| self.is_current(candidate));
        }
        // A place that a mind is heading for stays a candidate, however far off it gets.
        let current = self
            .current
            .map(|current| Candidate::of_cell(Cell::of(current.place.centre), self.now()));
        candidates.extend(
            current.filter(|current| self.query.around.is_none() || self.is_in_scope(current)),
        );
    }

    #[inline]
    fn rejection(&self, candidate: &Candidate) -> Option<&'static str> {
        let Aim { thing, place, .. } = candidate.aim;
        let walks = self.query.generator.needs_way && self.beliefs.mind.kind != MindKind::Building;
        let lacks_plan = |goal| {
            !self.supposing(candidate, |beliefs| {
                self.beliefs
                    .mind
                    .may_have_plan(goal, self.mind.repertoire(), beliefs)
            })
        };
        if self.effect.is_some() {
            None
        } else if walks && self.beliefs.board.is_blacklisted(thing) {
            Some("a step has just failed at it")
        } else if walks && !self.can_reach(place) {
            Some("there is no way to it")
        } else if self.is_taken(candidate) {
            Some("others have claimed it")
        } else {
            self.query
                .choice
                .is_some_and(|choice| lacks_plan(choice.goal))
                .then_some("the goal has no plan with it")
        }
    }

    fn position(&self, candidate: &Candidate) -> [f32; 3] {
        (candidate.aim.place.centre + candidate.velocity * self.query.lead)
            .extend(0.0)
            .into()
    }
}
