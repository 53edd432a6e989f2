//! Posts: the places to which a role sends its members. Each role's come from a query in `posts`.

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::Cell;
use ironwill_mind::{GoalId, Id};
use ironwill_rules::{Holder, Post, PostCells, PostQuery, Role, SquadId, Thing};

use super::senses::SquadSenses;
use crate::state::{Aim, Group};
use crate::tick::sense::{Candidate, PostStep, QueryExplanation, QueryRun, best_first};

/// The query whose open cells make up for too little cover.
const OPEN_GROUND: &str = "standard.open";

/// Finds the posts for the roles of one step.
pub(super) struct PostFinder<'a> {
    squad: &'a SquadSenses<'a>,
    step: PostStep,
    /// Cells that earlier roles have taken.
    taken: Vec<Cell>,
}

impl<'a> PostFinder<'a> {
    pub fn new(squad: &'a SquadSenses<'a>, step: PostStep) -> Self {
        Self {
            squad,
            step,
            taken: Vec::new(),
        }
    }

    /// Finds `count` posts for `role`, or returns `None` if the ground has no such places. A
    /// formation's posts move, so the march provides them instead.
    pub fn posts(&mut self, role: &Role<GoalId>, count: usize) -> Option<Vec<Vec2>> {
        let Some(query) = self.query_of(role) else {
            return Some(vec![
                if role.post == Post::Stay {
                    self.squad.at
                } else {
                    self.step.target
                };
                count
            ]);
        };
        self.squad.place(query.around, self.step)?;
        let first = self.taken.len();
        let shortfall = self
            .named(Some(OPEN_GROUND))
            .filter(|_| query.of == PostCells::Cover);
        for query in [query].into_iter().chain(shortfall) {
            let found = self.pick(query, query.within, first + count - self.taken.len());
            self.taken.extend(found);
        }
        (self.taken.len() == first + count).then(|| {
            self.taken[first..]
                .iter()
                .map(|cell| cell.centre())
                .collect()
        })
    }

    /// The best spot of cover within `radius` of the target, if there are spots for most members.
    pub fn cover_for_most(&self, radius: f32) -> Option<Cell> {
        let most = self.squad.members.len() / 2 + 1;
        let spots = self.pick(self.named(Post::Cover.query())?, radius, most);
        (spots.len() == most).then(|| spots[0])
    }

    fn named(&self, name: Option<&str>) -> Option<&'a PostQuery> {
        self.squad
            .group
            .rules()
            .posts
            .iter()
            .find(|post| Some(&*post.name) == name)
    }

    fn query_of(&mut self, role: &Role<GoalId>) -> Option<&'a PostQuery> {
        self.step.throws = role.grenadier;
        self.squad.group.rules().posts.get(role.query?)
    }

    /// Up to `count` of the best cells. Each pick raises the cost of the cells near it.
    fn pick(&self, query: &PostQuery, radius: f32, count: usize) -> Vec<Cell> {
        let crowding = |post: Cell| {
            move |other: &Candidate| {
                if other.aim.place.centre.distance(post.centre()) < query.apart {
                    query.crowding
                } else {
                    0.0
                }
            }
        };
        let mut picked = Vec::new();
        if count > 0 {
            self.with_run(query, radius, count, |run| {
                best_first(run, |mut ranking| {
                    for &post in self.taken.iter().filter(|_| query.avoids_other_roles) {
                        ranking.raise_costs(crowding(post));
                    }
                    while picked.len() < count
                        && let Some((_, best)) = ranking.next()
                    {
                        ranking.raise_costs(crowding(*picked.push_mut(best.cell())));
                    }
                })
            });
        }
        picked
    }

    fn with_run<T>(
        &self,
        query: &PostQuery,
        radius: f32,
        count: usize,
        work: impl FnOnce(&QueryRun) -> T,
    ) -> T {
        let SquadSenses {
            group,
            squad,
            board,
            ..
        } = *self.squad;
        let cells = |all: &mut Vec<Candidate>| {
            if let Some(centre) = self.squad.place(query.around, self.step) {
                self.add_cells(query, centre, radius, count, all);
            }
        };
        let mut run = QueryRun::of_group(group, &squad.mind, board, &query.query);
        run.step = Some(self.step);
        run.given = Some(&cells);
        work(&run)
    }

    /// A member that was sent to such a cell could not go there.
    fn is_claimed_by_outsider(&self, cell: Cell) -> bool {
        let SquadSenses { world, squad, .. } = *self.squad;
        let side = world.config.teams[squad.team.index()].side;
        let mut claimants = world
            .reservations
            .0
            .claimants_of((side, Thing::Ground(cell)));
        claimants.any(|holder| {
            matches!(holder, Holder::Thing(Thing::Unit(id)) if !squad.members.contains(&id))
        })
    }

    /// Adds the free cells near `centre` that the squad can reach, the nearest first.
    fn add_cells(
        &self,
        query: &PostQuery,
        centre: Vec2,
        radius: f32,
        count: usize,
        all: &mut Vec<Candidate>,
    ) {
        let SquadSenses {
            world,
            ground,
            origin,
            ..
        } = *self.squad;
        let is_free =
            |cell: &Cell| !self.taken.contains(cell) && !self.is_claimed_by_outsider(*cell);
        if query.of == PostCells::Cover {
            let spots = world.map().spots_near(centre, radius).map(|spot| spot.at);
            let mut spots = Vec::from_iter(spots.filter(is_free));
            spots.sort_by_cached_key(|&cell| {
                (
                    FloatOrd(ground.tie_break.distance(centre, cell.centre())),
                    cell,
                )
            });
            spots.dedup();
            return all.extend(
                spots
                    .into_iter()
                    .map(|cell| Candidate::of_cell(cell, *world.now)),
            );
        }
        let start = ground.nearest_reachable(
            Cell::of(origin),
            world.map().clamp(ground.tie_break.cell(centre)),
        );
        let free = ground.flood_fill(start).filter(|(cell, _)| is_free(cell));
        let near = (0..).zip(free).take_while(|&(index, (_, steps))| {
            query.nearest.map_or(steps as f32 <= radius, |most| {
                index < (most as usize).max(count * 2)
            })
        });
        all.extend(near.map(|(_, (cell, steps))| {
            Candidate::after_steps(Aim::ground(cell.centre(), *world.now), steps)
        }));
    }
}

/// How the query of one role in a squad's current step scores its cells now. Each is crowded by the
/// posts that were picked before it. `None` if there is no such role, or its post is no query's.
pub(crate) fn explain_posts(
    world: &World,
    id: SquadId,
    role: usize,
    name: &dyn Fn(Thing) -> String,
) -> Option<QueryExplanation> {
    let group = Group::of_mind(world, Holder::Squad(id))?;
    let senses = SquadSenses::of(&group)?;
    let (squad, step) = (senses.squad, senses.squad.mind.step()?);
    let posts_of = |is_meant: &dyn Fn(usize) -> bool| {
        Vec::from_iter(
            squad
                .roles
                .iter()
                .filter(|own| is_meant(own.role))
                .map(|own| Cell::of(own.suggestion.place)),
        )
    };
    let mut finder = PostFinder::new(&senses, senses.step_to(senses.target_of(step)));
    finder.taken = posts_of(&|other| other < role);
    let query = finder.query_of(group.rules().tactic(step).roles.get(role)?)?;
    let chosen = posts_of(&|other| other == role);
    let mut candidates = finder
        .with_run(query, query.within, chosen.len(), |run| run.explain(name))
        .candidates;
    for candidate in &mut candidates {
        let at = Vec2::from_slice(&candidate.at);
        let position = chosen
            .iter()
            .position(|&post| Thing::Ground(post) == candidate.thing);
        let earlier = &chosen[..position.unwrap_or(chosen.len().saturating_sub(1))];
        let others = finder.taken.iter().filter(|_| query.avoids_other_roles);
        let near = earlier
            .iter()
            .chain(others)
            .filter(|post| post.centre().distance(at) < query.apart);
        candidate.add_cost("crowding", near.count() as f32, query.crowding);
        candidate.is_chosen = position.is_some();
    }
    Some(query.query.explanation(candidates))
}
