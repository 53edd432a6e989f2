//! Reads the measures of a candidate. `docs/language.md` describes each.

use bevy_math::FloatOrd;
use ironwill_mind::Id;
use ironwill_rules::{Feature, Generator, Holder, ResourceId, Thing, UnitId, VarId, amount_of};

use super::{Candidate, Scorer};
use crate::state::{FAR, HolderContext, total_amount};

impl Scorer<'_, '_> {
    /// Reads the features that a fighter needs of every enemy at every thought. The rest are out of
    /// line, so that this stays small enough to inline.
    #[inline(always)]
    pub(super) fn read(&self, feature: Feature, candidate: &Candidate) -> f32 {
        let search = self.search;
        let aim = &candidate.aim;
        let is_enemy = matches!(self.query.of, Generator::Foes | Generator::Enemies);
        match feature {
            Feature::Distance => search.senses.distance_to(aim.place),
            Feature::Detour => self.detour(candidate).unwrap_or(FAR),
            Feature::Current => search.is_current(aim.thing).into(),
            Feature::Health => aim.health,
            Feature::Unit => aim.thing.unit().is_some().into(),
            Feature::Armed => (candidate.threat > 0.0).into(),
            Feature::Suggested => (search.board.guidance.subject() == Some(aim.thing)).into(),
            Feature::Barrier => candidate
                .kind
                .building
                .zip(candidate.team)
                .is_some_and(|(kind, team)| search.senses.world.rules(team).building(kind).barrier)
                .into(),
            Feature::Visible if is_enemy => aim.visible.into(),
            Feature::InRange if is_enemy => aim.in_range.into(),
            Feature::Sheltered if is_enemy => aim.sheltered.into(),
            _ => self.read_uncommon(feature, candidate),
        }
    }

    #[inline(never)]
    fn read_uncommon(&self, feature: Feature, candidate: &Candidate) -> f32 {
        use Feature::*;
        let search = self.search;
        let senses = search.senses;
        let world = senses.world;
        let aim = &candidate.aim;
        let at = aim.place.centre;
        match feature {
            Distance | Detour | Current | Health | Unit | Armed | Suggested | Barrier => {
                self.read(feature, candidate)
            }
            // A foe's stored detour goes only as far as firing range, and is not measured while the
            // foe is far off.
            Walk if self.query.of == Generator::Foes
                && let Some(walk) = senses.walk_to(aim.place) =>
            {
                walk
            }
            Walk => self
                .detour(candidate)
                .map_or(FAR, |detour| senses.distance_to(aim.place) + detour),
            Steps => candidate.steps.map_or_else(
                || (at - search.at).abs().max_element().round(),
                |steps| steps as f32,
            ),
            Reachable => senses.can_reach(aim.place).into(),
            Ahead => (at - search.at).normalize_or_zero().dot(senses.body.facing),
            From(target) => search.board.aim(target).map_or(FAR, |other| {
                other.place.distance(aim.place.nearest(other.place.centre))
            }),
            FromStore => at.distance(self.store()),
            Random => self.random(candidate),
            Visible => senses.sees_part_of(aim.place).into(),
            InSight => world.map().has_line_of_sight(search.at, at).into(),
            Age => senses.now.since(aim.seen),
            Speed => candidate.velocity.length(),
            Is(kind) => candidate.is(kind).into(),
            Built => {
                matches!(aim.thing, Thing::Building(id) if world.buildings[id].is_built()).into()
            }
            Ours => self.is_ours(candidate).into(),
            Theirs => candidate
                .team
                .is_some_and(|team| world.spatial_index.are_enemies(team, senses.unit.team))
                .into(),
            Unowned => candidate
                .team
                .is_none_or(|team| Some(team) == world.config.nobody())
                .into(),
            Threat => candidate.threat,
            InRange => self.has_shot_from(candidate.cell()).into(),
            Sheltered => self.shelters_from_most(candidate.cell()).into(),
            Claims => self.claims(candidate) as f32,
            Pursues(goal) => aim
                .thing
                .unit()
                .is_some_and(|id| {
                    self.is_ours(candidate) && world.unit_summaries.of(id).goal == Some(goal)
                })
                .into(),
            Load => self.carrying(candidate, None) as f32,
            Carrying(resource) => self.carrying(candidate, Some(resource)) as f32,
            Var(var) => self.variable(candidate, var) as f32,
            Wait => aim.wait,
            Queue => aim.wait * senses.kind.speed,
            Wanted => aim
                .resource
                .is_some_and(|resource| senses.team.want(resource).is_some())
                .into(),
            Need => aim
                .resource
                .map_or(0.0, |resource| senses.team.need(resource)),
            Workable => search.is_workable(aim).into(),
            Free => search.is_free(candidate.cell()).into(),
            Safe => search.is_safe(candidate.cell()).into(),
            Unseen => senses.knowledge().is_unseen(candidate.cell()).into(),
            Exposure => {
                let known = self
                    .enemies
                    .get_or_init(|| senses.beliefs_view(search.board).known_enemies(f32::MAX));
                let armed = known.iter().filter(|enemy| enemy.is_armed());
                armed
                    .filter(|enemy| world.field_of_fire(enemy).covers(at, world.map()))
                    .count() as f32
            }
            Margin => self.margin(at),
            Hidden => self.is_hidden(at).into(),
            WayOn => self.suggest_path(candidate.cell()),
            Territory => self.territory(at),
        }
    }

    #[inline(always)]
    fn detour(&self, candidate: &Candidate) -> Option<f32> {
        *candidate
            .detour
            .get_or_init(|| self.search.senses.detour_to(candidate.aim.place))
    }

    /// A random number from 0 to 1, which is the same for one unit, target and candidate until the
    /// query runs again.
    fn random(&self, candidate: &Candidate) -> f32 {
        let senses = self.search.senses;
        let cell = candidate.cell();
        let identity = candidate
            .aim
            .thing
            .unit()
            .map_or([cell.x as u32, cell.y as u32], |id| {
                [id.index() as u32, u32::MAX]
            });
        let run_tick = if self.query.every > 0.0 {
            self.search.next_search
        } else {
            senses.now
        };
        let numbers = [
            senses.unit.id.index() as u32,
            self.search.target.index() as u32,
            run_tick.0,
            identity[0],
            identity[1],
        ];
        let drawn = numbers.into_iter().fold(0, |drawn: u32, number| {
            senses.world.config.seeded_hash(drawn ^ number)
        });
        (drawn >> 8) as f32 / (1 << 24) as f32
    }

    fn is_ours(&self, candidate: &Candidate) -> bool {
        let senses = self.search.senses;
        candidate.team.is_some_and(|team| {
            senses
                .world
                .spatial_index
                .are_allies(team, senses.unit.team)
        })
    }

    /// How many friends have plans that lead to the candidate. If the unit's own plan does too,
    /// only nearer friends count, so that of two who want one thing only one gives way.
    fn claims(&self, candidate: &Candidate) -> usize {
        let senses = self.search.senses;
        let world = senses.world;
        let own = senses.unit.id;
        let claimants = world.unit_summaries.claimants(candidate.aim.thing);
        let precedence = |id: UnitId| {
            (
                FloatOrd(
                    candidate
                        .aim
                        .place
                        .distance(world.spatial_index.unit(id).at),
                ),
                world.config.rank(id),
            )
        };
        let has_claim = claimants.clone().any(|id| id == own);
        let friends = claimants.filter(|&id| {
            id != own
                && world
                    .spatial_index
                    .are_allies(world.spatial_index.unit(id).team, senses.unit.team)
        });
        friends
            .filter(|&id| !has_claim || precedence(id) < precedence(own))
            .count()
    }

    /// Whether the unit knows how the candidate is now, and not only how it was when last seen.
    fn is_state_known(&self, candidate: &Candidate) -> bool {
        self.is_ours(candidate) || self.query.of == Generator::Strangers
    }

    fn carrying(&self, candidate: &Candidate, resource: Option<ResourceId>) -> u32 {
        let senses = self.search.senses;
        let world = senses.world;
        let goods = match candidate.aim.thing {
            Thing::Pickup(id) => &senses.rules.pickup(world.pickups[id].kind).holds,
            Thing::Unit(id) if self.is_state_known(candidate) => {
                return total_amount(
                    world
                        .holder_states
                        .carried(id, world.unit_summaries.of(id).load),
                    resource,
                );
            }
            Thing::Building(id) if self.is_ours(candidate) => {
                let building = &world.buildings[id];
                let is_store = building.is_store(world.rules(building.team));
                if is_store {
                    &world.teams[building.team].stock
                } else {
                    world.holder_states.goods(id.into())
                }
            }
            thing => senses
                .knowledge()
                .last_known_states
                .get(&thing)
                .map_or(&[][..], |seen| &seen.goods),
        };
        total_amount(goods.iter().copied(), resource)
    }

    /// A variable of the candidate. Of another side's squads and teams, a unit knows only the
    /// starting values.
    fn variable(&self, candidate: &Candidate, var: VarId) -> f64 {
        let senses = self.search.senses;
        let world = senses.world;
        let thing = candidate.aim.thing;
        let Some(team) = candidate.team else {
            return senses.rules.variable(var).start.into();
        };
        let squad = thing
            .unit()
            .and_then(|id| world.unit_summaries.of(id).squad);
        let holder_context = HolderContext {
            holder: Holder::Thing(thing),
            team,
            kind: candidate.kind.unit,
            squad,
        };
        if self.is_state_known(candidate) {
            return world
                .holder_states
                .value(holder_context, var, &world.config);
        }
        let seen = senses
            .knowledge()
            .last_known_states
            .get(&thing)
            .and_then(|seen| amount_of(&seen.values, var));
        seen.unwrap_or_else(|| holder_context.initial_value(var, &world.config))
    }
}
