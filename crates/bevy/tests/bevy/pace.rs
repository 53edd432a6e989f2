//! How thoughts are spread over frames.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::{Farm, Farmer, RULES, Verb};

/// For a hundred minds: how many think in each of ten frames, and the longest that one has then
/// gone without.
fn thoughts(thinking: Thinking) -> (Vec<usize>, usize) {
    let mut farm = Farm::with_assets("assets".as_ref());
    farm.app.insert_resource(thinking);
    let rules = farm.add_rules(RULES);
    let crowd: Vec<Entity> = farm
        .app
        .world_mut()
        .spawn_batch((0..100).map(|_| (Farmer::default(), Brain::new(rules.clone()))))
        .collect();
    farm.pass(30);
    let clocks = |farm: &Farm| {
        Vec::from_iter(
            crowd
                .iter()
                .map(|&one| farm.app.world().get::<Brain<Verb>>(one).unwrap().seconds()),
        )
    };
    let mut waits = vec![0; crowd.len()];
    let frame = |_| {
        let before = clocks(&farm);
        farm.pass(1);
        for (wait, (before, after)) in waits.iter_mut().zip(before.into_iter().zip(clocks(&farm))) {
            *wait = if after > before { 0 } else { *wait + 1 };
        }
        waits.iter().filter(|&&wait| wait == 0).count()
    };
    (
        (0..10).map(frame).collect(),
        waits.into_iter().max().unwrap(),
    )
}

#[test]
fn minds_that_were_spawned_together_think_in_different_frames() {
    let (counts, longest) = thoughts(Thinking {
        every: 0.5,
        ..default()
    });
    assert!(
        counts.iter().all(|count| (17..=23).contains(count)) && longest == 4,
        "{counts:?}, {longest}"
    );
}

#[test]
fn a_budget_is_kept_and_leaves_nobody_out() {
    assert_eq!(
        thoughts(Thinking {
            every: 0.0,
            most_per_frame: 25,
            ..default()
        }),
        (vec![25; 10], 3)
    );
}

#[test]
fn two_sorts_of_beliefs_can_share_their_verbs() {
    #[derive(Component, Beliefs)]
    struct Cat {
        #[no_belief]
        _name: String,
        lives: u8,
    }

    let mut farm = Farm::new();
    farm.app.add_plugins(MindPlugin::<Cat, Verb>::default());
    let rules = farm.add_rules(r#"(goals: [(name: "last", wants: [AtLeast("lives", 9)])], actions: [(name: "nap", verb: Sleep, effects: [Add("lives", 1)])])"#);
    let cat = farm
        .app
        .world_mut()
        .spawn((
            Cat {
                _name: String::new(),
                lives: 6,
            },
            Brain::new(rules),
        ))
        .id();
    farm.pass(3);
    assert_eq!(
        Vec::from_iter(farm.app.world().get::<Brain<Verb>>(cat).unwrap().plan()),
        ["nap"; 3]
    );
    assert_eq!(farm.brain().goal(), Some("rest"));
}

#[test]
fn a_stream_of_newcomers_does_not_keep_an_old_mind_from_thinking() {
    let mut farm = Farm::new();
    farm.app.insert_resource(Thinking {
        most_per_frame: 2,
        ..default()
    });
    let rules = farm.add_rules(RULES);
    for _ in 0..30 {
        farm.app
            .world_mut()
            .spawn_batch([(); 2].map(|()| (Farmer::default(), Brain::new(rules.clone()))));
        farm.pass(1);
    }
    assert!(farm.brain().seconds() > 1.0, "{}", farm.brain().seconds());
}

#[test]
fn a_budget_leaves_nobody_out_while_time_stands_still() {
    let mut farm = Farm::new();
    farm.app.insert_resource(Thinking {
        every: 0.0,
        most_per_frame: 1,
        ..default()
    });
    farm.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let rules = farm.add_rules(RULES);
    let crowd = [(); 5].map(|()| {
        farm.app
            .world_mut()
            .spawn((Farmer::default(), Brain::new(rules.clone())))
            .id()
    });
    farm.pass(8);
    assert!(crowd.iter().all(|&one| {
        farm.app
            .world()
            .get::<Brain<Verb>>(one)
            .unwrap()
            .rules()
            .is_some()
    }));
}

#[test]
fn a_quicker_pace_holds_at_once() {
    let mut farm = Farm::new();
    farm.app.insert_resource(Thinking {
        every: 1000.0,
        ..default()
    });
    farm.pass(5);
    farm.app.insert_resource(Thinking::default());
    farm.change(|farmer: &mut Farmer| farmer.fatigue = 0.3);
    farm.pass(4);
    assert_eq!(farm.reads("fatigue"), 0.3);
}

#[test]
fn a_search_gets_on_with_no_budget() {
    let mut farm = Farm::new();
    farm.app.insert_resource(Thinking {
        search_budget: 0,
        ..default()
    });
    farm.change(|brain: &mut Brain<Verb>| brain.mind_mut().replan());
    farm.pass(10);
    assert_eq!(
        (farm.brain().action(), farm.brain().mind().searches()),
        (Some("go to bed"), 2)
    );
}
