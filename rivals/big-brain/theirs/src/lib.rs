//! The task in big-brain: a scorer and an action for each need.

use bevy::prelude::*;
use big_brain::prelude::*;

#[derive(Component)]
struct Needs {
    levels: task::Levels,
    met: u64,
}

#[derive(Component, Clone, Debug, ScorerBuilder)]
struct Wants(usize);

#[derive(Component, Clone, Debug, ActionBuilder)]
struct Tend {
    need: usize,
    frames: u32,
}

pub struct Theirs(App);

impl Theirs {
    pub fn with(count: usize) -> Self {
        let mut app = App::new();
        app.add_plugins(BigBrainPlugin::new(PreUpdate));
        app.add_systems(Update, grow);
        app.add_systems(
            PreUpdate,
            (
                score.in_set(BigBrainSet::Scorers),
                tend.in_set(BigBrainSet::Actions),
            ),
        );
        for character in 0..count {
            let thinker = Thinker::build().picker(HighestToScore::new(task::THRESHOLD));
            let thinker = (0..3).fold(thinker, |thinker, need| {
                thinker.when(Wants(need), Tend { need, frames: 0 })
            });
            app.world_mut().spawn((
                Needs {
                    levels: task::at_the_start(character),
                    met: 0,
                },
                thinker,
            ));
        }
        Self(app)
    }
}

impl task::Side for Theirs {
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
        needs.levels = task::grown(needs.levels);
    }
}

fn score(crowd: Query<&Needs>, mut scorers: Query<(&Actor, &Wants, &mut Score)>) {
    for (Actor(actor), Wants(need), mut score) in &mut scorers {
        score.set(crowd.get(*actor).map_or(0.0, |needs| needs.levels[*need]));
    }
}

fn tend(mut crowd: Query<&mut Needs>, mut actions: Query<(&Actor, &mut Tend, &mut ActionState)>) {
    for (Actor(actor), mut tend, mut state) in &mut actions {
        let Ok(mut needs) = crowd.get_mut(*actor) else {
            continue;
        };
        match *state {
            ActionState::Requested => *state = ActionState::Executing,
            // Finishing what it has begun stands in for commitment, which big-brain lacks.
            ActionState::Executing | ActionState::Cancelled => {
                if task::tend(&mut needs.levels[tend.need], &mut tend.frames) {
                    needs.met += 1;
                    *state = ActionState::Success;
                }
            }
            _ => {}
        }
    }
}
