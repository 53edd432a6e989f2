//! The tavern of the example, for several minutes.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::bare_app;
use crate::tavern_life::{self, Cask, Draw, Guest, Sit, Verb};

const RULES: &str = include_str!("../../assets/tavern.mind.ron");
const FRAMES: usize = 3000;

struct Tavern(App);

impl Tavern {
    /// Everybody in it has a goal.
    fn open() -> Self {
        let mut app = bare_app(concat!(env!("CARGO_MANIFEST_DIR"), "/assets").as_ref());
        app.add_plugins(tavern_life::plugin);
        let has_begun = (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            app.update();
            let mut brains = app.world_mut().query::<&Brain<Verb>>();
            brains.iter(app.world()).all(|brain| brain.goal().is_some())
        });
        assert!(has_begun, "the rules have a mistake");
        Self(app)
    }

    fn take_claims_out_of_the_rules(&mut self) {
        let lines = RULES.lines().filter(|line| !line.contains("claims: ["));
        let rules = MindRules::<Verb>::from_ron(Vec::from_iter(lines).join("\n")).unwrap();
        let world = self.0.world_mut();
        let handle: Handle<MindRules<Verb>> =
            world.resource::<AssetServer>().load("tavern.mind.ron");
        let mut assets = world.resource_mut::<Assets<MindRules<Verb>>>();
        assets.insert(&handle, rules).unwrap();
        (0..6).for_each(|_| self.0.update());
    }

    fn claims(&self) -> &Claims {
        self.0.world().resource()
    }

    fn guests(&mut self) -> Vec<&Brain<Verb>> {
        let world = self.0.world_mut();
        let mut brains = world.query_filtered::<&Brain<Verb>, With<Guest>>();
        brains.iter(world).collect()
    }

    /// Each guest who sits, and on what.
    fn sitters(&mut self) -> Vec<(Entity, Entity)> {
        let world = self.0.world_mut();
        let mut sitters = world.query_filtered::<(Entity, &Step), With<Sit>>();
        let seated = |(guest, step): (Entity, &Step)| (guest, step.entity().unwrap());
        sitters.iter(world).map(seated).collect()
    }

    fn is_a_seat_shared(&mut self) -> bool {
        let sitters = self.sitters();
        BTreeSet::from_iter(sitters.iter().map(|&(_, seat)| seat)).len() < sitters.len()
    }

    /// Whether those who are still drawing ale want more of a cask than it has.
    fn is_a_cask_overdrawn(&mut self) -> bool {
        let world = self.0.world_mut();
        let mut drinkers = world.query::<(&Draw, &Step)>();
        let mut casks = world.query::<(Entity, &Cask)>();
        let world = &*world;
        casks.iter(world).any(|(entity, cask)| {
            let all = drinkers.iter(world);
            let own =
                all.filter(|(draw, step)| draw.seconds > 0.0 && step.entity() == Some(entity));
            own.map(|(draw, _)| draw.pints).sum::<u32>() > cask.pints
        })
    }

    fn within_some_minutes(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> bool {
        (0..FRAMES).any(|_| {
            self.0.update();
            holds(self)
        })
    }
}

#[test]
fn no_two_guests_share_a_seat_or_count_on_the_same_ale() {
    let mut tavern = Tavern::open();
    let (mut most_seated, mut actions) = (0, BTreeSet::new());
    let has_clashed = tavern.within_some_minutes(|tavern| {
        most_seated = tavern.sitters().len().max(most_seated);
        let guests = tavern.guests().into_iter();
        actions.extend(guests.filter_map(Brain::action).map(str::to_owned));
        tavern.is_a_seat_shared() || tavern.is_a_cask_overdrawn()
    });
    assert!(!has_clashed && most_seated >= 3, "{most_seated}");
    for action in ["draw ale", "join in"] {
        assert!(actions.contains(action), "{action}: {actions:?}");
    }
}

#[test]
fn rules_that_lose_their_claims_release_them_and_then_guests_share_seats() {
    let mut tavern = Tavern::open();
    assert!(!tavern.claims().is_empty());
    tavern.take_claims_out_of_the_rules();
    assert!(tavern.claims().is_empty());
    assert!(tavern.within_some_minutes(Tavern::is_a_seat_shared));
}

#[test]
fn a_seat_is_free_as_soon_as_its_guest_is_despawned_or_loses_the_plan() {
    let departures: [fn(EntityWorldMut); 2] = [
        |guest| guest.despawn(),
        |mut guest| _ = guest.remove::<Sit>(),
    ];
    for depart in departures {
        let mut tavern = Tavern::open();
        assert!(tavern.within_some_minutes(|tavern| !tavern.sitters().is_empty()));
        let (guest, seat) = tavern.sitters()[0];
        assert_eq!(Vec::from_iter(tavern.claims().on(seat)), [(guest, 1.0)]);
        depart(tavern.0.world_mut().entity_mut(guest));
        tavern.0.world_mut().flush();
        assert_eq!(tavern.claims().amount_of(seat), 0.0);
    }
}

#[test]
fn a_guests_history_says_that_the_song_was_suggested() {
    let mut tavern = Tavern::open();
    let sings_as_suggested = |brain: &Brain<Verb>| {
        let last = brain.history().unwrap().decisions().next_back().unwrap();
        last.takes_up("sing") && last.why.contains("A suggestion adds 0.9")
    };
    assert!(
        tavern.within_some_minutes(|tavern| tavern.guests().into_iter().any(sings_as_suggested))
    );
}

#[test]
fn doc_comments_describe_measures_targets_and_verbs() {
    let mut tavern = Tavern::open();
    let guests = tavern.guests();
    let rules = guests[0].rules().unwrap();
    let words = rules.vocabulary();
    let descriptions = [
        words.description(words.measures.find("cask.pints").unwrap()),
        words.target_description(words.targets.find("hearth").unwrap()),
        rules.verb_description(rules.actions().find("sit").unwrap()),
    ];
    assert_eq!(
        descriptions.map(|description| description.unwrap().to_string()),
        [
            "How much ale is left in the cask. Usually 0 to 6 pints.",
            "Where it stands to sing.",
            "Sits on the target.",
        ]
    );
}
