//! A Bevy app in which a robot tends plants. The sensor that finds a dry plant, and the verbs that water it, are the app's own.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use ironwill_mind::{
    ActionSpec, Beliefs, Condition, Curve, Effect, Event, FactSpec, GoalSpec, Id, MeasureId, Mind, Mistakes, Planner,
    Point, Rules, RulesSpec, TargetId, Test, Vocabulary,
};

const FRAMES: u32 = 60;
/// How far along the bench the tap is.
const TAP: f32 = 0.0;

#[derive(Clone, Copy)]
enum Verb {
    Drive,
    Fill,
    Water,
}

#[derive(Resource)]
struct Handbook(Rules<Verb>);

#[derive(Component)]
struct Plant {
    at: f32,
    dryness: f32,
}

/// What a robot knows.
#[derive(Component, Default)]
struct Senses {
    at: f32,
    tank: f32,
    /// The plant that it has settled on, where that is, and how dry.
    patient: Option<(Entity, f32, f32)>,
}

#[derive(Component)]
struct Brain(Mind);

impl Beliefs for Senses {
    fn measure(&self, measure: MeasureId) -> f32 {
        let (_, plant, dryness) = self.patient.unwrap_or((Entity::PLACEHOLDER, f32::MAX, 0.0));
        [self.tank, dryness, (plant - self.at).abs(), (TAP - self.at).abs()][measure.index()]
    }

    fn target(&self, target: TargetId) -> Option<Point> {
        [self.patient.map(|patient| patient.1), Some(TAP)][target.index()].map(|along| [along, 0.0])
    }

    fn position(&self) -> Point {
        [self.at, 0.0]
    }
}

fn rules() -> Result<Rules<Verb>, Mistakes> {
    let drive = |name, target| ActionSpec::new(name, Verb::Drive).target(target).cost_per_distance(1.0);
    let spec = RulesSpec::default()
        .fact(FactSpec::when("has_water", [Test::above("tank", 0.0)]))
        .fact(FactSpec::when("at_plant", [Test::below("plant_distance", 0.5)]))
        .fact(FactSpec::when("at_tap", [Test::below("tap_distance", 0.5)]))
        .fact(FactSpec::new("watered"))
        .goal(GoalSpec::new("tend").want(Condition::is("watered")).factor("dryness", Curve::Linear(0.0, 1.0)))
        .goal(GoalSpec::new("top_up").want(Condition::is("has_water")).weight(0.1))
        .action(drive("drive to the plant", "plant").effect(Effect::set("at_plant")).effect(Effect::clear("at_tap")))
        .action(drive("drive to the tap", "tap").effect(Effect::set("at_tap")).effect(Effect::clear("at_plant")))
        .action(
            ActionSpec::new("fill the tank", Verb::Fill).need(Condition::is("at_tap")).effect(Effect::set("has_water")),
        )
        .action(
            ActionSpec::new("water it", Verb::Water)
                .need(Condition::is("at_plant"))
                .need(Condition::is("has_water"))
                .effect(Effect::set("watered")),
        );
    Rules::new(&spec, Vocabulary::new(["tank", "dryness", "plant_distance", "tap_distance"], ["plant", "tap"]))
}

fn main() -> Result<(), Mistakes> {
    let rules = rules()?;
    let mut app = App::new();
    app.world_mut().spawn((Senses::default(), Brain(Mind::new(rules.everything()))));
    for (at, dryness) in [(3.0, 0.7), (5.0, 0.1), (8.0, 0.5)] {
        app.world_mut().spawn(Plant { at, dryness });
    }
    app.insert_resource(Handbook(rules)).add_systems(Update, (dry_out, find_dry_plant, think, act).chain());
    (0..FRAMES).for_each(|_| app.update());
    Ok(())
}

fn dry_out(mut plants: Query<&mut Plant>) {
    plants.iter_mut().for_each(|mut plant| plant.dryness += 0.015);
}

/// The sensor. It keeps to one plant until that has been watered, so that the robot does not dither.
fn find_dry_plant(plants: Query<(Entity, &Plant)>, mut robots: Query<&mut Senses>) {
    for mut senses in &mut robots {
        let kept = senses.patient.map(|patient| patient.0);
        let dry = plants.iter().filter(|(_, plant)| plant.dryness > 0.5);
        let is_kept = |entity| Some(entity) == kept;
        let driest = dry.max_by(|a, b| is_kept(a.0).cmp(&is_kept(b.0)).then(a.1.dryness.total_cmp(&b.1.dryness)));
        senses.patient = driest.map(|(entity, plant)| (entity, plant.at, plant.dryness));
    }
}

fn think(
    rules: Res<Handbook>,
    mut planner: Local<Planner>,
    mut seconds: Local<f64>,
    mut robots: Query<(&Senses, &mut Brain)>,
) {
    *seconds += 1.0;
    for (senses, mut brain) in &mut robots {
        brain.0.think(&rules.0, senses, *seconds, &mut planner, 100, |event| {
            if let Event::Plan(goal, steps) = event {
                let steps: Vec<&str> = steps.iter().map(|&step| &rules.0.actions()[step]).collect();
                println!("{:3} s  {}: {}", *seconds, &rules.0.goals()[goal], steps.join(", "));
            }
        });
    }
}

/// The verbs. A drive ends by itself once its effects are sensed to hold.
fn act(rules: Res<Handbook>, mut plants: Query<&mut Plant>, mut robots: Query<(&mut Senses, &mut Brain)>) {
    for (mut senses, mut brain) in &mut robots {
        let Some(action) = brain.0.step().map(|step| rules.0.action(step)) else { continue };
        match action.verb {
            Verb::Drive => {
                let [goal, _] = action.target.and_then(|target| senses.target(target)).unwrap_or(senses.position());
                senses.at += (goal - senses.at).clamp(-1.0, 1.0);
            }
            Verb::Fill => senses.tank = 2.0,
            Verb::Water => {
                if let Some(mut plant) = senses.patient.and_then(|patient| plants.get_mut(patient.0).ok()) {
                    plant.dryness = 0.0;
                    senses.tank -= 1.0;
                }
                brain.0.finish_step();
            }
        }
    }
}
