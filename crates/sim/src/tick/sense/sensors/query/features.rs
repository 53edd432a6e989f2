//! Reads the measures of a candidate. `docs/language.md` describes each.

use bevy_math::FloatOrd;
use ironwill_mind::Id;

use super::{Entrant, Judge};
use crate::ids::{Holder, ResourceId, Thing, UnitId, VarId};
use crate::rules::{Candidates, Feature, amount_of};
use crate::state::{Bearer, FAR, total};

impl Judge<'_, '_> {
    /// Those that a fighter reads of every enemy at every thought are kept apart, so that this stays small.
    #[inline(always)]
    pub(super) fn read(&self, feature: Feature, entrant: &Entrant) -> f32 {
        let search = self.search;
        let aim = &entrant.aim;
        let is_enemy = matches!(self.query.of, Candidates::Foes | Candidates::Enemies);
        match feature {
            Feature::Distance => search.senses.distance_to(aim.place),
            Feature::Detour => self.detour(entrant).unwrap_or(FAR),
            Feature::Current => search.is_current(aim.thing).into(),
            Feature::Health => aim.health,
            Feature::Unit => aim.thing.unit().is_some().into(),
            Feature::Armed => (entrant.threat > 0.0).into(),
            Feature::Suggested => (search.board.advice.subject() == Some(aim.thing)).into(),
            Feature::Barrier => entrant
                .kind
                .building
                .zip(entrant.team)
                .is_some_and(|(kind, team)| search.senses.world.rules(team).building(kind).barrier)
                .into(),
            Feature::Visible if is_enemy => aim.visible.into(),
            Feature::InRange if is_enemy => aim.in_range.into(),
            Feature::Sheltered if is_enemy => aim.sheltered.into(),
            _ => self.read_any(feature, entrant),
        }
    }

    #[inline(never)]
    fn read_any(&self, feature: Feature, entrant: &Entrant) -> f32 {
        use Feature::*;
        let search = self.search;
        let senses = search.senses;
        let world = senses.world;
        let aim = &entrant.aim;
        let at = aim.place.centre;
        match feature {
            Distance | Detour | Current | Health | Unit | Armed | Suggested | Barrier => self.read(feature, entrant),
            // The way to a foe is measured only as far as its range, and not at all while it is far off.
            Walk if self.query.of == Candidates::Foes
                && let Some(walk) = senses.walk_to(aim.place) =>
            {
                walk
            }
            Walk => self.detour(entrant).map_or(FAR, |detour| senses.distance_to(aim.place) + detour),
            Steps => entrant.steps.map_or_else(|| (at - search.at).abs().max_element().round(), |steps| steps as f32),
            Reachable => senses.can_reach(aim.place).into(),
            Ahead => (at - search.at).normalize_or_zero().dot(senses.body.facing),
            From(target) => search
                .board
                .aim(target)
                .map_or(FAR, |other| other.place.distance(aim.place.nearest(other.place.centre))),
            FromStore => at.distance(self.store()),
            Random => self.random(entrant),
            Visible => senses.sees_part_of(aim.place).into(),
            InSight => world.map().has_line_of_sight(search.at, at).into(),
            Age => senses.now.since(aim.seen),
            Speed => entrant.velocity.length(),
            Is(kind) => entrant.is(kind).into(),
            Built => matches!(aim.thing, Thing::Building(id) if world.buildings[id].is_built()).into(),
            Ours => self.is_ours(entrant).into(),
            Theirs => entrant.team.is_some_and(|team| world.census.are_enemies(team, senses.unit.team)).into(),
            Unowned => entrant.team.is_none_or(|team| Some(team) == world.setting.nobody()).into(),
            Threat => entrant.threat,
            InRange => self.bears(entrant.cell()).into(),
            Sheltered => self.shelters_from_most(entrant.cell()).into(),
            Claims => self.claims(entrant) as f32,
            Pursues(goal) => aim
                .thing
                .unit()
                .is_some_and(|id| self.is_ours(entrant) && world.doings.of(id).goal == Some(goal))
                .into(),
            Load => self.carrying(entrant, None) as f32,
            Carrying(resource) => self.carrying(entrant, Some(resource)) as f32,
            Var(var) => self.variable(entrant, var) as f32,
            Wait => aim.wait,
            Queue => aim.wait * senses.kind.speed,
            Wanted => aim.resource.is_some_and(|resource| senses.team.want(resource).is_some()).into(),
            Need => aim.resource.map_or(0.0, |resource| senses.team.need(resource)),
            Workable => search.is_workable(aim).into(),
            Free => search.is_free(entrant.cell()).into(),
            Safe => search.is_safe(entrant.cell()).into(),
            Unseen => senses.knowledge().is_unseen(entrant.cell()).into(),
            Exposure => {
                let known = self.enemies.get_or_init(|| senses.mindset(search.board).enemies_known(f32::MAX));
                let armed = known.iter().filter(|enemy| enemy.is_armed());
                armed.filter(|enemy| world.field_of_fire(enemy).covers(at, world.map())).count() as f32
            }
            Margin => self.margin(at),
            Hidden => self.is_hidden(at).into(),
            WayOn => self.way_on(entrant.cell()),
            Territory => self.territory(at),
        }
    }

    #[inline(always)]
    fn detour(&self, entrant: &Entrant) -> Option<f32> {
        *entrant.detour.get_or_init(|| self.search.senses.detour_to(entrant.aim.place))
    }

    /// The same for one unit, target and candidate until the next look.
    fn random(&self, entrant: &Entrant) -> f32 {
        let senses = self.search.senses;
        let cell = entrant.cell();
        let identity =
            entrant.aim.thing.unit().map_or([cell.x as u32, cell.y as u32], |id| [id.index() as u32, u32::MAX]);
        let look = if self.query.every > 0.0 { self.search.next_search } else { senses.now };
        let numbers =
            [senses.unit.id.index() as u32, self.search.target.index() as u32, look.0, identity[0], identity[1]];
        let drawn = numbers.into_iter().fold(0, |drawn: u32, number| senses.world.setting.draw(drawn ^ number));
        (drawn >> 8) as f32 / (1 << 24) as f32
    }

    fn is_ours(&self, entrant: &Entrant) -> bool {
        let senses = self.search.senses;
        entrant.team.is_some_and(|team| senses.world.census.are_allies(team, senses.unit.team))
    }

    /// The friends whose plans lead there. If the unit's own does too, only those who are nearer count, so that of
    /// two who want one thing only one gives way.
    fn claims(&self, entrant: &Entrant) -> usize {
        let senses = self.search.senses;
        let world = senses.world;
        let own = senses.unit.id;
        let claimants = world.doings.claimants(entrant.aim.thing);
        let precedence =
            |id: UnitId| (FloatOrd(entrant.aim.place.distance(world.census.figure(id).at)), world.setting.rank(id));
        let has_claim = claimants.clone().any(|id| id == own);
        let friends = claimants
            .filter(|&id| id != own && world.census.are_allies(world.census.figure(id).team, senses.unit.team));
        friends.filter(|&id| !has_claim || precedence(id) < precedence(own)).count()
    }

    /// Whether the unit knows how the candidate is now, and not only how it was when last seen.
    fn is_open_book(&self, entrant: &Entrant) -> bool {
        self.is_ours(entrant) || self.query.of == Candidates::Strangers
    }

    fn carrying(&self, entrant: &Entrant, resource: Option<ResourceId>) -> u32 {
        let senses = self.search.senses;
        let world = senses.world;
        let goods = match entrant.aim.thing {
            Thing::Pickup(id) => &senses.rules.pickup(world.pickups[id].kind).holds,
            Thing::Unit(id) if self.is_open_book(entrant) => {
                return total(world.belongings.carried(id, world.doings.of(id).load), resource);
            }
            Thing::Building(id) if self.is_ours(entrant) => {
                let building = &world.buildings[id];
                let is_store = building.is_store(world.rules(building.team));
                if is_store { &world.teams[building.team].stock } else { world.belongings.goods(id.into()) }
            }
            thing => senses.knowledge().impressions.get(&thing).map_or(&[][..], |seen| &seen.goods),
        };
        total(goods.iter().copied(), resource)
    }

    /// Of another side's squads and teams a unit knows nothing but how they start.
    fn variable(&self, entrant: &Entrant, var: VarId) -> f64 {
        let senses = self.search.senses;
        let world = senses.world;
        let thing = entrant.aim.thing;
        let Some(team) = entrant.team else { return senses.rules.variable(var).start.into() };
        let squad = thing.unit().and_then(|id| world.doings.of(id).squad);
        let bearer = Bearer { holder: Holder::Thing(thing), team, kind: entrant.kind.unit, squad };
        if self.is_open_book(entrant) {
            return world.belongings.value(bearer, var, &world.setting);
        }
        let seen = senses.knowledge().impressions.get(&thing).and_then(|seen| amount_of(&seen.values, var));
        seen.unwrap_or_else(|| bearer.start(var, &world.setting))
    }
}
