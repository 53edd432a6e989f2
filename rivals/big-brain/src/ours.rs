//! The task in bevy_ironwill, with every mind thinking in every frame, as big-brain's do.

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_ironwill::prelude::*;
use bevy_time::TimePlugin;

const RULES: &str = r#"(
    facts: [(name: "fed"), (name: "watered"), (name: "rested")],
    goals: [
        (name: "eat", wants: [Is("fed")], factors: [("hunger", Linear(0.5, 1))]),
        (name: "drink", wants: [Is("watered")], factors: [("thirst", Linear(0.5, 1))]),
        (name: "rest", wants: [Is("rested")], factors: [("fatigue", Linear(0.5, 1))]),
    ],
    actions: [
        (name: "eat", verb: Tend(need: 0, frames: 0), effects: [Set("fed")]),
        (name: "drink", verb: Tend(need: 1, frames: 0), effects: [Set("watered")]),
        (name: "sleep", verb: Tend(need: 2, frames: 0), effects: [Set("rested")]),
    ],
)"#;

#[derive(Component, Beliefs)]
struct Needs {
    hunger: f32,
    thirst: f32,
    fatigue: f32,
    #[no_belief]
    met: u64,
}

#[derive(Verbs, Clone, serde::Deserialize)]
enum Verb {
    Tend { need: usize, frames: u32 },
}

pub struct Ours(App);

impl Ours {
    pub fn with(count: usize) -> Self {
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            AssetPlugin::default(),
            MindPlugin::<Needs, Verb>::default(),
        ));
        app.insert_resource(Thinking {
            every: 0.0,
            ..Thinking::default()
        });
        app.add_systems(
            Update,
            (
                grow.in_set(MindSystems::Sense),
                tend.in_set(MindSystems::Act),
            ),
        );
        let rules = MindRules::<Verb>::from_ron(RULES).expect("the rules are sound");
        let rules = app.world_mut().resource_mut::<Assets<_>>().add(rules);
        for [hunger, thirst, fatigue] in (0..count).map(task::at_the_start) {
            app.world_mut().spawn((
                Needs {
                    hunger,
                    thirst,
                    fatigue,
                    met: 0,
                },
                Brain::new(rules.clone()),
            ));
        }
        Self(app)
    }
}

impl task::Side for Ours {
    fn frame(&mut self) {
        self.0.update();
    }

    fn needs_met(&mut self) -> u64 {
        self.0
            .world_mut()
            .query::<&Needs>()
            .iter(self.0.world())
            .map(|needs| needs.met)
            .sum()
    }
}

fn grow(mut crowd: Query<&mut Needs>) {
    for mut needs in &mut crowd {
        [needs.hunger, needs.thirst, needs.fatigue] =
            task::grown([needs.hunger, needs.thirst, needs.fatigue]);
    }
}

fn tend(mut crowd: Query<(&mut Tend, &mut Step, &mut Needs)>) {
    for (mut tend, mut step, mut needs) in &mut crowd {
        let Needs {
            hunger,
            thirst,
            fatigue,
            met,
        } = &mut *needs;
        if task::tend([hunger, thirst, fatigue][tend.need], &mut tend.frames) {
            *met += 1;
            step.finish();
        }
    }
}
