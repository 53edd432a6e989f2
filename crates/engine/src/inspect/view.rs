//! One unit as the screen, the report and the tests see it, through the simulation's own
//! components.

use bevy_ecs::prelude::Entity;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Level;
use ironwill_mind::{Id, Mind};
use ironwill_rules::{Amounts, Animation, Kind, Rulebook, Thing, UnitId};

use crate::game::Game;
use crate::state::{
    Activity, Aim, Arms, BeliefsView, Blackboard, Body, Brain, ExtensionState, HolderContext,
    SpatialIndex, Squad, StaticIndex, Thoughts, Unit, UnitEntities,
};
use crate::tick::{sight_cone, sight_range};

/// A read-only view of one unit.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct UnitView<'a> {
    /// The unit's identity.
    pub unit: &'a Unit,
    /// The unit's kind.
    pub kind: &'a Kind,
    /// The unit's position and physical state.
    pub body: &'a Body,
    /// The unit's weapons.
    pub arms: &'a Arms,
    /// What the unit knows.
    pub board: &'a Blackboard,
    /// The unit's goals and plan.
    pub mind: &'a Mind,
    /// The unit's entity in [`Game::world`]. It is valid until the game is restored.
    pub entity: Entity,
    activity: &'a Activity,
    pub(super) game: &'a Game,
}

impl Game {
    /// Every unit that has arrived, dead ones too, lowest id first.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        let (world, level) = (self.world(), &**self.level());
        // One query for all units is several times as fast as a lookup for each.
        let query = world.try_query::<Parts>();
        world
            .resource::<UnitEntities>()
            .entities()
            .filter_map(move |entity| {
                Some(UnitView::new(
                    self,
                    level,
                    entity,
                    query.as_ref()?.get_manual(world, entity).ok()?,
                ))
            })
    }

    /// The unit with this id, if it has arrived.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        let entity = self.world().resource::<UnitEntities>().entity(id)?;
        Some(UnitView::new(
            self,
            self.level(),
            entity,
            self.world().entity(entity).get_components::<Parts>().ok()?,
        ))
    }

    /// The units that are inside a unit or a building, lowest id first.
    pub fn riders(&self, container: Thing) -> impl Iterator<Item = UnitView<'_>> {
        let living = self.world().resource::<UnitEntities>().living();
        let has_seats =
            HolderContext::seats(self.world(), container).is_some_and(|seats| seats.count > 0);
        let units = living
            .iter()
            .take_while(move |_| has_seats)
            .filter_map(|own| self.unit(own.id));
        units.filter(move |view| view.body.inside == Some(container))
    }

    /// The unit with this name, whatever the letter case.
    pub fn unit_named(&self, name: &str) -> Option<UnitView<'_>> {
        let name = name.to_lowercase();
        self.units()
            .find(|view| view.unit.name.to_lowercase() == name)
    }

    /// What plugins keep apart from units: their resources, and the components of their own
    /// entities. Each is RON, with the name under which it is saved.
    pub fn extensions(&self) -> Vec<(String, String)> {
        let ExtensionState {
            resources,
            entities,
            ..
        } = ExtensionState::of(self.world(), &self.level().rules.registry);
        resources
            .into_iter()
            .chain(entities.into_iter().flatten())
            .collect()
    }
}

type Parts<'a> = (
    &'a Unit,
    &'a Body,
    &'a Arms,
    &'a Blackboard,
    &'a Brain,
    &'a Activity,
);

impl<'a> UnitView<'a> {
    /// How the verb of its running step asks to be drawn.
    pub fn animation(&self) -> Option<Animation> {
        self.rules().mind.verbs[self.mind.step()?.index()]
            .traits
            .animation
    }
    fn new(game: &'a Game, level: &'a Level, entity: Entity, parts: Parts<'a>) -> Self {
        let (unit, body, arms, board, Brain(mind), activity) = parts;
        Self {
            unit,
            kind: level.rules_of(unit.team).kind(unit.kind),
            body,
            arms,
            board,
            mind,
            entity,
            activity,
            game,
        }
    }

    /// The rules that the unit's team plays by.
    pub fn rules(&self) -> &'a Rulebook {
        self.game.level().rules_of(self.unit.team)
    }

    /// All that the unit carries, the load in its hands first.
    pub fn carried(&self) -> Amounts {
        self.game.goods(self.unit.id.into())
    }

    /// Whether the unit is alive.
    pub fn is_alive(&self) -> bool {
        self.body.health > 0.0
    }

    /// How many cells far the unit sees from where it stands.
    pub fn sight(&self) -> f32 {
        sight_range(self.game.level(), self.unit, self.body)
    }

    /// Whether the unit would see something at `point`: in its range and cone, with no wall
    /// between.
    pub fn sees(&self, point: Vec2) -> bool {
        sight_cone(self.body, self.kind, self.sight()).contains(point)
            && self.game.level().map.has_line_of_sight(self.body.at, point)
    }

    /// The range of the weapon that the unit holds, in cells.
    pub fn range(&self) -> f32 {
        self.arms
            .weapon(self.kind, self.rules())
            .map_or(0.0, |weapon| self.body.attributes.range_of(weapon.range))
    }

    /// The unit's blackboard as its mind reads it.
    pub fn beliefs_view(&self) -> BeliefsView<'a> {
        BeliefsView::of(self.game.world(), self.unit, self.body, self.board)
    }

    /// The components that plugins have given the unit, as RON, each with the name under which it
    /// is saved.
    pub fn extensions(&self) -> Vec<(String, String)> {
        let mut state = ExtensionState::of(self.game.world(), &self.rules().registry);
        state
            .units
            .remove(&self.unit.id)
            .into_iter()
            .flatten()
            .collect()
    }

    /// The name of the unit's current order.
    pub fn order(&self) -> Option<&'a str> {
        Some(&self.rules().names.orders[self.board.order()?.id])
    }

    /// The unit's squad.
    pub fn squad(&self) -> Option<&'a Squad> {
        self.game
            .squad(self.unit.squad?)
            .filter(|_| self.is_alive())
    }

    /// The ranking and plan that an outside agent has published for the unit.
    pub fn thoughts(&self) -> Option<&'a Thoughts> {
        self.board.agent_control()?.thoughts.as_ref()
    }

    /// The name of the unit's goal, or of the best goal that an agent has published. A unit that an
    /// agent only drives has none.
    pub fn goal(&self) -> Option<&'a str> {
        match self.thoughts() {
            Some(thoughts) => Some(&thoughts.ranking.first()?.0),
            None => Some(
                &self.rules().mind.goals()[self
                    .mind
                    .goal()
                    .filter(|_| self.board.guidance.drive().is_none())?],
            ),
        }
    }

    /// The unit's goals with their scores, best first, or those that an agent has published.
    pub fn ranking(&self) -> Vec<(&'a str, f32)> {
        match self.thoughts() {
            Some(thoughts) => thoughts
                .ranking
                .iter()
                .map(|(goal, score)| (goal.as_str(), *score))
                .collect(),
            None => self
                .mind
                .ranking()
                .iter()
                .map(|ranked| (&self.rules().mind.goals()[ranked.goal], ranked.score))
                .collect(),
        }
    }

    /// The names of the unit's unfinished steps, or of the steps that an agent has published.
    pub fn steps_left(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let actions = self.rules().mind.actions();
        let published = self.thoughts();
        let own = self.mind.plan()[self.mind.steps_done()..]
            .iter()
            .filter(move |_| published.is_none());
        own.map(|&action| &actions[action]).chain(
            published
                .into_iter()
                .flat_map(|thoughts| &thoughts.plan)
                .map(String::as_str),
        )
    }

    /// What the unit sees now: enemies, other units, buildings, deposits and pickups.
    pub fn in_view(&self) -> Vec<Thing> {
        let world = self.game.world();
        let at = self.body.at;
        let team = self.unit.team;
        let enemies = self.beliefs_view().known_enemies(self.sight()).into_iter();
        let enemies = enemies
            .filter(|contact| contact.visible)
            .map(|contact| contact.thing);
        let friends = world
            .resource::<SpatialIndex>()
            .allies(team, at, self.sight())
            .filter(|(id, _)| *id != self.unit.id);
        let friends = friends.map(|(id, friend)| (friend.at, Thing::Unit(id)));
        let strangers = self
            .game
            .level()
            .nobody()
            .filter(|&nobody| nobody != team)
            .into_iter()
            .flat_map(|nobody| {
                world
                    .resource::<SpatialIndex>()
                    .friends(nobody, at, self.sight())
            });
        let friends = friends.chain(
            strangers
                .filter(|(_, stranger)| stranger.is_plain_to(self.body.attributes.detection))
                .map(|(id, stranger)| (stranger.at, Thing::Unit(id))),
        );
        let statics = world
            .resource::<StaticIndex>()
            .all
            .near(at, self.sight())
            .filter(|&(_, thing)| self.notices_static(thing));
        enemies
            .chain(
                friends
                    .chain(statics)
                    .filter(|&(point, _)| self.sees(point))
                    .map(|(_, thing)| thing),
            )
            .collect()
    }

    /// Whether a building, deposit or pickup counts as in view. Enemy buildings other than
    /// landmarks are contacts instead.
    fn notices_static(&self, thing: Thing) -> bool {
        match thing {
            Thing::Building(id) => {
                let building = &self.game.buildings()[id];
                let level = self.game.level();
                building.stands()
                    && (!level.are_enemies(building.team, self.unit.team)
                        || level
                            .rules_of(building.team)
                            .building(building.kind)
                            .landmark)
            }
            Thing::Deposit(id) => self.game.deposits()[id].amount > 0,
            Thing::Pickup(id) => !self.game.pickups()[id].taken,
            _ => false,
        }
    }

    /// The target of the unit's current step.
    pub fn aim(&self) -> Option<&'a Aim> {
        self.board
            .aim_of_step(self.mind, self.mind.step()?, &self.rules().mind)
    }

    /// The deposit or building at which the unit has a place, or queues for one.
    pub fn workplace(&self) -> Option<Thing> {
        self.body.claim.map(|(thing, _)| thing)
    }

    /// The corners of the path that the unit is walking, next first.
    pub fn path(&self) -> impl Iterator<Item = Vec2> + use<'a> {
        self.activity
            .walk
            .iter()
            .flat_map(|walk| walk.corners.iter().rev().copied())
    }

    /// The unit's progress, from 0 to 1, through a step that takes a set time.
    pub fn progress(&self) -> Option<f32> {
        (self.activity.duration > 0 && self.activity.worked > 0)
            .then(|| self.activity.worked as f32 / self.activity.duration as f32)
    }

    /// Why the unit is not following its order, if it has one and is not.
    pub fn refusal(&self) -> Option<String> {
        self.board.refusal_reason(self.mind, self.rules())
    }

    /// `says` with `{side}` filled in: the side of the nearest enemy on which the step's target
    /// lies.
    pub fn bark(&self, says: &str) -> String {
        let at = self.body.at;
        let enemy = self
            .board
            .contacts()
            .iter()
            .map(|contact| contact.place.centre)
            .min_by_key(|enemy| FloatOrd(enemy.distance(at)));
        // The y axis points down, so a positive cross product is a turn to the right.
        let turn = (enemy.map_or(self.body.facing, |enemy| enemy - at))
            .perp_dot(self.aim().map_or(Vec2::ZERO, |aim| aim.place.centre - at));
        says.replace("{side}", if turn > 0.0 { "right" } else { "left" })
    }

    /// Its ranking and plan as two lines of text.
    pub fn summary(&self) -> String {
        if !self.is_alive() {
            return "dead".to_owned();
        }
        super::mind::summary(self.ranking(), self.goal(), self.steps_left())
    }
}
