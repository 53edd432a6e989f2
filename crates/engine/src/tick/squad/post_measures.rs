//! The measures that a squad's queries read of a candidate cell.

use bevy_app::App;
use bevy_math::{Vec2, ops};
use ironwill_map::Cell;
use ironwill_mind::Description;
use ironwill_mind::query::Column;
use ironwill_rules::{Around, MeasureFamily, Minds};

use super::senses::SquadSenses;
use super::shortest_range;
use crate::state::{AddMeasure, Aim, FAR};
use crate::tick::sense::{Candidate, PostStep, QueryRun, add_column};

/// Cells within which an enemy is assumed to see a post.
const SIGHT_RADIUS: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    add(app, "from_target", |post| {
        post.distance_from(Around::Target)
    })
    .about(Description::new(
        "How far the candidate is from the target of the squad's step, or outside a step, \
         from the squad.",
        "cells",
        0.0..=15.0,
    ));
    add(app, "from_enemy", |post| post.distance_from(Around::Enemy)).about(Description::new(
        "How far the candidate is from the squad's enemy, or 1000 while there is none.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "from_squad", |post| post.distance_from(Around::Squad)).about(Description::new(
        "How far the candidate is from the middle of the squad.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "from_start", |post| post.distance_from(Around::Start)).about(Description::new(
        "How far the candidate is from where the squad took up its goal.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "from_door", |post| post.distance_from(Around::Door)).about(Description::new(
        "How far the candidate is from the way into the room that the squad would clear, \
         or 1000 while there is no such room.",
        "cells",
        0.0..=15.0,
    ));
    add(app, "from_room", |post| post.distance_from(Around::Room)).about(Description::new(
        "How far the candidate is from the middle of the room that the squad would clear, \
         or 1000 while there is no such room.",
        "cells",
        0.0..=15.0,
    ));
    add(app, "from_member", |post| {
        post.squad
            .members
            .iter()
            .map(|member| member.body.at.distance(post.at))
            .fold(FAR, f32::min)
    })
    .about(Description::new(
        "How far the candidate is from the nearest member of the squad.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "angle", |post| post.angle()).about(Description::new(
        "The angle between the candidate and the place where the squad took up its goal, \
         as its enemy sees them, or 0 while there is no enemy.",
        "degrees",
        0.0..=180.0,
    ));
    add(app, "in_sight", |post| {
        post.step.enemy.is_some_and(|enemy| post.sees(enemy)).into()
    })
    .about(Description::flag(
        "Whether the squad has an enemy, and no wall blocks the line from the candidate \
         to it.",
    ));
    add(app, "enemy_covered", |post| {
        post.step
            .enemy
            .is_some_and(|enemy| post.squad.world.map().has_cover_from(enemy, post.at))
            .into()
    })
    .about(Description::flag(
        "Whether the squad's enemy has cover against fire from the candidate.",
    ));
    add(app, "exposure", |post| {
        post.sum_over_enemies(|reach| reach, |enemy| post.share_past_cover(post.at, enemy))
    })
    .about(Description::new(
        "How many of the armed enemies around the squad's enemy can fire on the \
         candidate, where one that it has cover from counts only as much as cover lets \
         through.",
        "enemies",
        0.0..=5.0,
    ));
    add(app, "seen_by", |post| {
        post.sum_over_enemies(|_| SIGHT_RADIUS, |_| 1.0)
    })
    .about(Description::new(
        "How many of the armed enemies around the squad's enemy have a line of sight to \
         the candidate from within 10 cells.",
        "enemies",
        0.0..=5.0,
    ));
    add(app, "field_of_fire", |post| {
        let range = shortest_range(post.squad.members);
        post.sum_over_enemies(|_| range, |enemy| post.share_past_cover(enemy, post.at))
    })
    .about(Description::new(
        "How many of the armed enemies around the squad's enemy every member could fire \
         on from the candidate, where one in cover counts only as much as cover lets \
         through.",
        "enemies",
        0.0..=5.0,
    ));
    add(app, "in_room", |post| {
        post.squad
            .memory
            .room
            .as_ref()
            .is_some_and(|room| room.cells.contains(&Cell::of(post.at)))
            .into()
    })
    .about(Description::flag(
        "Whether the candidate is inside the room that the squad would clear.",
    ));
    add(app, "sees_room", |post| {
        post.squad
            .place(Around::Room, post.step)
            .is_some_and(|room| post.sees(room))
            .into()
    })
    .about(Description::flag(
        "Whether the candidate has a line of sight to the middle of the room that the \
         squad would clear.",
    ));
    add(app, "throws", |post| post.step.throws.into()).about(Description::flag(
        "Whether the role for which a post is being chosen is one that throws a grenade.",
    ));
    // An enemy as a candidate is in range of the squad, and has cover from it.
    add_for_enemies_too(
        app,
        "in_range",
        |enemy| enemy.in_range,
        |post| post.is_in_range(),
    )
    .about(Description::flag(
        "Whether a member can fire on an enemy candidate, or for any other candidate, \
         whether it is a good distance from which to shoot or throw at the squad's enemy \
         or target, with a clear line.",
    ));
    add_for_enemies_too(
        app,
        "sheltered",
        |enemy| enemy.sheltered,
        |post| {
            post.step
                .enemy
                .is_some_and(|enemy| post.squad.world.map().has_cover_from(post.at, enemy))
        },
    )
    .about(Description::flag(
        "Whether an enemy candidate has cover against the squad, or for any other \
         candidate, whether it gives cover from the squad's enemy.",
    ));
}

/// A candidate as a squad sees it.
struct Post<'a> {
    squad: &'a SquadSenses<'a>,
    step: PostStep,
    at: Vec2,
}

/// Outside a step, the target is where the squad is.
fn read(run: &QueryRun, column: Column<Candidate>, of: impl Fn(&Post) -> f32) {
    let Some(squad) = &run.beliefs.group().and_then(SquadSenses::of) else {
        return column.fill_with(0.0);
    };
    let step = run.step.unwrap_or_else(|| squad.step_to(squad.at));
    column.fill(|candidate| {
        of(&Post {
            at: candidate.aim.place.centre,
            squad,
            step,
        })
    });
}

fn add<'a>(
    app: &'a mut App,
    name: &'static str,
    of: impl Fn(&Post) -> f32 + Send + Sync + 'static,
) -> &'a mut App {
    add_column(
        app,
        Minds::SQUADS,
        name,
        MeasureFamily::Single,
        move |run, _, column| read(run, column, &of),
    )
}

fn add_for_enemies_too<'a>(
    app: &'a mut App,
    name: &'static str,
    of_enemy: fn(&Aim) -> bool,
    of_post: impl Fn(&Post) -> bool + Send + Sync + 'static,
) -> &'a mut App {
    add_column(
        app,
        Minds::SQUADS,
        name,
        MeasureFamily::Single,
        move |run, _, column| match run.query.generator.are_sighted {
            true => column.fill(|enemy| of_enemy(&enemy.aim).into()),
            false => read(run, column, |post| of_post(post).into()),
        },
    )
}

impl SquadSenses<'_> {
    /// A step to `target` against the squad's main enemy, for a role that throws nothing.
    pub fn step_to(&self, target: Vec2) -> PostStep {
        PostStep {
            target,
            enemy: self.memory.foe.map(|foe| foe.place.centre),
            throws: false,
        }
    }

    pub fn place(&self, around: Around, step: PostStep) -> Option<Vec2> {
        match around {
            Around::Target => Some(step.target),
            Around::Enemy => step.enemy,
            Around::Squad => Some(self.at),
            Around::Start => Some(self.squad.start.unwrap_or(self.at)),
            Around::Door => Some(self.memory.room.as_ref()?.door.centre()),
            Around::Room => Some(self.memory.room.as_ref()?.centre.centre()),
        }
    }
}

impl Post<'_> {
    fn distance_from(&self, around: Around) -> f32 {
        self.squad
            .place(around, self.step)
            .map_or(FAR, |place| place.distance(self.at))
    }

    fn sees(&self, place: Vec2) -> bool {
        self.squad.world.map().has_line_of_sight(self.at, place)
    }

    fn angle(&self) -> f32 {
        self.step
            .enemy
            .zip(self.squad.place(Around::Start, self.step))
            .map_or(0.0, |(enemy, start)| {
                let cosine = (start - enemy)
                    .normalize_or_zero()
                    .dot((self.at - enemy).normalize_or_zero());
                ops::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
            })
    }

    /// Whether the role can shoot or throw at the enemy from here, or else at the target.
    fn is_in_range(&self) -> bool {
        let SquadSenses { members, group, .. } = *self.squad;
        let grenade = members
            .iter()
            .find_map(|member| member.kind.grenade)
            .filter(|_| self.step.throws);
        let limits = match grenade.map(|id| group.rules().weapon(id)) {
            Some(grenade) => grenade.blast + 1.5..=grenade.range - 0.5,
            None => shortest_range(members) * 0.5..=shortest_range(members) - 0.6,
        };
        let mark = self.step.enemy.unwrap_or(self.step.target);
        limits.contains(&self.at.distance(mark)) && self.sees(mark)
    }

    fn share_past_cover(&self, at: Vec2, shooter: Vec2) -> f32 {
        let is_covered = self.squad.world.map().has_cover_from(at, shooter);
        if is_covered {
            self.squad.group.rules().tuning.cover_factor
        } else {
            1.0
        }
    }

    /// Sums `value` over the positions of the armed enemies that have a line of sight to the post
    /// and are near enough. `max_distance` says how near, given the enemy's own reach.
    fn sum_over_enemies(
        &self,
        max_distance: impl Fn(f32) -> f32,
        value: impl Fn(Vec2) -> f32,
    ) -> f32 {
        let enemies = self.squad.memory.armed_enemies();
        let near = enemies.filter(|enemy| {
            enemy.place.distance(self.at) <= max_distance(self.squad.world.reach_of(enemy.thing))
        });
        near.map(|enemy| enemy.place.centre)
            .filter(|&enemy| self.sees(enemy))
            .map(value)
            .sum()
    }
}
