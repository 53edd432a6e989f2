//! A farmer in an app whose frames each take a tenth of a second.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ironwill::prelude::*;

pub const RULES: &str = r#"(
    facts: [(name: "rested"), (name: "safe"), (name: "in_bed")],
    goals: [
        (name: "rest", wants: [Is("rested")], factors: [("fatigue", Linear(0, 1))]),
        (name: "flee", wants: [Is("safe")], weight: 2, factors: [("mood.very_afraid", Step(1))]),
    ],
    actions: [
        (name: "put down", verb: Drop, effects: [Clear("hands_full")]),
        (name: "go to bed", verb: Walk(speed: 2), target: "bed", cost_per_distance: 1, effects: [Set("in_bed")]),
        (name: "sleep", verb: Sleep, target: "bed", needs: [Is("in_bed"), Not("hands_full")], effects: [Set("rested")]),
        (name: "run", verb: Walk(speed: 9), effects: [Set("safe")]),
    ],
)"#;

/// The rules with a variable that grows by 1 in a second, and one that counts the walks to bed.
pub fn rules_with_vars() -> String {
    RULES
        .replace(
            "goals: [",
            r#"vars: [(name: "age", rate: 1), (name: "walks")], goals: ["#,
        )
        .replace(
            "cost_per_distance: 1,",
            r#"cost_per_distance: 1, does: [Change("walks", 1)],"#,
        )
}

#[derive(Component, Beliefs, Clone, Default)]
pub struct Farmer {
    pub fatigue: f32,
    pub hands_full: bool,
    pub mood: Mood,
    #[target]
    pub bed: Option<Target>,
}

#[derive(Beliefs, Clone, Default)]
pub enum Mood {
    #[default]
    Calm,
    VeryAfraid,
}

#[derive(Verbs, Clone, serde::Deserialize)]
pub enum Verb {
    Drop,
    Walk { speed: f32 },
    Sleep,
}

/// While it is there, minds are paused as the guide says.
#[derive(Resource)]
pub struct Paused;

/// Each step that has ended.
#[derive(Resource, Default)]
struct Diary(Vec<(String, Ending)>);

pub fn bare_app(assets: &Path) -> App {
    let mut app = App::new();
    let assets = AssetPlugin {
        file_path: assets.display().to_string(),
        ..default()
    };
    app.add_plugins((MinimalPlugins, assets));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
        100,
    )));
    app
}

pub struct Farm {
    pub app: App,
    pub farmer: Entity,
    pub bed: Entity,
}

impl Farm {
    /// The farmer is tired, and has no brain yet.
    pub fn with_assets(folder: &Path) -> Self {
        let mut app = bare_app(folder);
        app.add_plugins(MindPlugin::<Farmer, Verb>::default())
            .init_resource::<Diary>();
        app.configure_sets(
            Update,
            MindSystems::Think.run_if(not(resource_exists::<Paused>)),
        );
        app.add_observer(|ended: On<StepEnded<Verb>>, mut diary: ResMut<Diary>| {
            diary.0.push((ended.action.clone(), ended.ending))
        });
        let bed = app
            .world_mut()
            .spawn(Transform::from_xyz(3.0, 0.0, 4.0))
            .id();
        let beliefs = Farmer {
            fatigue: 0.8,
            bed: Some(bed.into()),
            ..default()
        };
        let farmer = app.world_mut().spawn((beliefs, Transform::default())).id();
        Self { app, farmer, bed }
    }

    /// The farmer is on the way to bed.
    pub fn new() -> Self {
        Self::under(RULES)
    }

    /// The farmer has thought once under these rules.
    pub fn under(rules: &str) -> Self {
        let mut farm = Self::with_assets(Path::new("assets"));
        let rules = farm.add_rules(rules);
        farm.him().insert(Brain::new(rules));
        farm.pass(2);
        farm
    }

    pub fn add_rules(&mut self, text: &str) -> Handle<MindRules<Verb>> {
        self.app
            .world_mut()
            .resource_mut::<Assets<_>>()
            .add(MindRules::<Verb>::from_ron(text).unwrap())
    }

    /// Changes every set of rules, as saving their file does.
    pub fn rewrite(&mut self, text: &str) {
        for (_, rules) in self
            .app
            .world_mut()
            .resource_mut::<Assets<MindRules<Verb>>>()
            .iter_mut()
        {
            *rules = MindRules::from_ron(text).unwrap();
        }
    }

    pub fn reads(&self, measure: &str) -> f32 {
        (self.brain().get(measure).unwrap() * 100.0).round() / 100.0
    }

    pub fn pass(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// For what other threads have a part in.
    pub fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        for _ in 0..6000 {
            self.app.update();
            if holds(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("waited in vain");
    }

    pub fn him(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.farmer)
    }

    pub fn get<C: Component>(&self) -> Option<&C> {
        self.app.world().get(self.farmer)
    }

    pub fn change<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        change: impl FnOnce(&mut C),
    ) {
        change(&mut self.him().get_mut().unwrap());
    }

    pub fn brain(&self) -> &Brain<Verb> {
        self.get().unwrap()
    }

    pub fn speed(&self) -> Option<f32> {
        self.get::<Walk>().map(|walk| walk.speed)
    }

    pub fn ended(&self) -> Vec<(&str, Ending)> {
        self.app
            .world()
            .resource::<Diary>()
            .0
            .iter()
            .map(|(action, ending)| (action.as_str(), *ending))
            .collect()
    }
}
