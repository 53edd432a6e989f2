//! What the guests and the landlord know and can do. No system here knows who has which seat, or
//! whose ale is whose: the claims in their rules see to that.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;
use serde::Deserialize;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        MindPlugin::<Guest, Verb>::default(),
        MindPlugin::<Landlord, Verb>::default(),
    ));
    app.insert_resource(Thinking {
        ignores_z: true,
        ..default()
    });
    app.add_systems(Startup, (furnish, let_people_in));
    app.add_systems(Update, look_round.in_set(MindSystems::Sense));
    app.add_systems(
        Update,
        (walk, sit, linger, draw, fill, call).in_set(MindSystems::Act),
    );
    app.add_observer(withdraw_the_call);
}

pub const FULL_CASK: u32 = 6;
pub const HEARTH: Vec2 = Vec2::new(320.0, 290.0);
const BAR: Vec2 = Vec2::new(320.0, -270.0);
const WALKING_SPEED: f32 = 150.0;
const GUESTS: [&str; 8] = ["Ada", "Bram", "Cleo", "Dirk", "Edda", "Finn", "Gus", "Hild"];
const SEATS: [(&str, f32); 4] = [
    ("Armchair", 1.0),
    ("Rocker", 0.7),
    ("Stool", 0.3),
    ("Crate", 0.1),
];

#[derive(Component, Beliefs, Default)]
pub struct Guest {
    /// Every seat, taken or not.
    #[target]
    pub seats: Vec<(Entity, Seat)>,
    /// Every cask, full or dry.
    #[target]
    pub casks: Vec<(Entity, Cask)>,
    /// Where it stands when it has nothing to do.
    #[target]
    corner: Option<Target>,
    /// Where it stands to sing.
    #[target]
    hearth: Option<Target>,
}

#[derive(Component, Beliefs, Default)]
pub struct Landlord {
    #[target]
    casks: Vec<(Entity, Cask)>,
    #[target]
    bar: Option<Target>,
    #[target]
    hearth: Option<Target>,
}

#[derive(Component, Beliefs, Clone, Copy)]
pub struct Seat {
    /// How good the seat is to sit on.
    pub comfort: f32,
}

#[derive(Component, Beliefs, Clone, Copy)]
pub struct Cask {
    /// How much ale is left in the cask.
    #[unit("pints", 0.0..=6.0)]
    pub pints: u32,
}

#[derive(Verbs, Clone, Deserialize)]
pub enum Verb {
    /// Walks straight to the target.
    Walk,
    /// Sits on the target.
    Sit { seconds: f32 },
    /// Stays where it is.
    Linger { seconds: f32 },
    /// Takes ale from the target, and fails if that has too little.
    Draw { seconds: f32, pints: u32 },
    /// Fills the target with ale.
    Fill { seconds: f32 },
    /// Suggests a goal to every guest, for as long as it lasts.
    Call {
        seconds: f32,
        goal: String,
        score: f32,
    },
}

fn furnish(mut commands: Commands) {
    for (index, (name, comfort)) in SEATS.into_iter().enumerate() {
        let place = Transform::from_xyz(110.0 + 140.0 * index as f32, 60.0, 1.0);
        commands.spawn((Name::new(name), Seat { comfort }, place));
    }
    for (name, x) in [("Mild", 130.0), ("Bitter", 510.0)] {
        let place = Transform::from_xyz(x, BAR.y, 1.0);
        commands.spawn((Name::new(name), Cask { pints: FULL_CASK }, place));
    }
}

fn let_people_in(mut commands: Commands, assets: Res<AssetServer>) {
    for (index, name) in GUESTS.into_iter().enumerate() {
        let along = index as f32 - 3.5;
        let corner = Vec2::new(HEARTH.x + 72.0 * along, -100.0);
        commands.spawn((
            Name::new(name),
            Guest {
                corner: Some(corner.into()),
                hearth: Some((HEARTH + Vec2::new(60.0 * along, -110.0)).into()),
                ..default()
            },
            Brain::<Verb>::new(assets.load("tavern.mind.ron")).with_history(100),
            Transform::from_translation(corner.extend(2.0)),
        ));
    }
    commands.spawn((
        Name::new("Landlord"),
        Landlord {
            bar: Some(BAR.into()),
            hearth: Some((HEARTH - 40.0 * Vec2::Y).into()),
            ..default()
        },
        Brain::<Verb>::new(assets.load("landlord.mind.ron")),
        Transform::from_translation(BAR.extend(2.0)),
    ));
}

fn look_round(
    mut guests: Query<&mut Guest>,
    mut landlords: Query<&mut Landlord>,
    seats: Query<(Entity, &Seat)>,
    casks: Query<(Entity, &Cask)>,
) {
    let seats = Vec::from_iter(seats.iter().map(|(entity, seat)| (entity, *seat)));
    let casks = Vec::from_iter(casks.iter().map(|(entity, cask)| (entity, *cask)));
    for mut guest in &mut guests {
        guest.seats.clone_from(&seats);
        guest.casks.clone_from(&casks);
    }
    for mut landlord in &mut landlords {
        landlord.casks.clone_from(&casks);
    }
}

fn walk(mut walkers: Query<(&mut Step, &mut Transform), With<Walk>>, time: Res<Time>) {
    for (mut step, mut body) in &mut walkers {
        let Some(place) = step.place().map(|place| place.with_z(body.translation.z)) else {
            continue;
        };
        let stride = WALKING_SPEED * time.delta_secs();
        body.translation = body.translation.move_towards(place, stride);
        if body.translation == place {
            step.finish();
        }
    }
}

/// Counts a verb's seconds down, and finishes its step when they are over.
fn count_down(seconds: &mut f32, step: &mut Step, time: &Time) -> bool {
    *seconds -= time.delta_secs();
    if *seconds <= 0.0 {
        step.finish();
    }
    *seconds <= 0.0
}

fn sit(mut sitters: Query<(&mut Sit, &mut Step)>, time: Res<Time>) {
    for (mut sit, mut step) in &mut sitters {
        count_down(&mut sit.seconds, &mut step, &time);
    }
}

fn linger(mut idlers: Query<(&mut Linger, &mut Step)>, time: Res<Time>) {
    for (mut linger, mut step) in &mut idlers {
        count_down(&mut linger.seconds, &mut step, &time);
    }
}

fn draw(mut drinkers: Query<(&mut Draw, &mut Step)>, mut casks: Query<&mut Cask>, time: Res<Time>) {
    for (mut draw, mut step) in &mut drinkers {
        let cask = step.entity().and_then(|cask| casks.get_mut(cask).ok());
        let Some(mut cask) = cask.filter(|cask| cask.pints >= draw.pints) else {
            step.fail();
            continue;
        };
        if count_down(&mut draw.seconds, &mut step, &time) {
            cask.pints -= draw.pints;
        }
    }
}

fn fill(mut fillers: Query<(&mut Fill, &mut Step)>, mut casks: Query<&mut Cask>, time: Res<Time>) {
    for (mut fill, mut step) in &mut fillers {
        if count_down(&mut fill.seconds, &mut step, &time)
            && let Some(mut cask) = step.entity().and_then(|cask| casks.get_mut(cask).ok())
        {
            cask.pints = FULL_CASK;
        }
    }
}

type GuestBrains<'w, 's> = Query<'w, 's, &'static mut Brain<Verb>, With<Guest>>;

/// Each guest weighs the suggestion against its own needs, so the weary stay seated.
fn call(mut callers: Query<(&mut Call, &mut Step)>, mut guests: GuestBrains, time: Res<Time>) {
    for (mut call, mut step) in &mut callers {
        if call.is_added() {
            suggest(&mut guests, &call.goal, call.score);
        }
        count_down(&mut call.seconds, &mut step, &time);
    }
}

fn withdraw_the_call(ended: On<StepEnded<Verb>>, mut guests: GuestBrains) {
    if let Verb::Call { goal, .. } = &ended.verb {
        suggest(&mut guests, goal, 0.0);
    }
}

fn suggest(guests: &mut GuestBrains, goal: &str, score: f32) {
    for mut brain in guests.iter_mut() {
        if let Err(mistake) = brain.suggest(goal, score) {
            warn!("{mistake}");
        }
    }
}
