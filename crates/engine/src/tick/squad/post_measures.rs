//! The measures that a query for posts reads of a candidate cell.

use bevy_math::{Vec2, ops};
use ironwill_rules::{Around, PostMeasure};

use super::posts::PostFinder;
use super::shortest_range;
use crate::state::FAR;

/// Cells within which an enemy is assumed to see a post.
const SIGHT_RADIUS: f32 = 10.0;

impl PostFinder<'_> {
    pub(super) fn place(&self, around: Around) -> Option<Vec2> {
        match around {
            Around::Target => Some(self.target),
            Around::Enemy => self.board.foe.map(|main_enemy| main_enemy.place.centre),
            Around::Squad => Some(self.board.group_beliefs.at),
            Around::Start => Some(self.start),
        }
    }

    pub(super) fn measure(&self, measure: PostMeasure, post: Vec2) -> f32 {
        let map = self.world.map();
        let main_enemy = self.place(Around::Enemy);
        let cover_factor = self
            .world
            .rules(self.members[0].unit.team)
            .tuning
            .cover_factor;
        let share_past_cover = |at, shooter| {
            if map.has_cover_from(at, shooter) {
                cover_factor
            } else {
                1.0
            }
        };
        match measure {
            PostMeasure::From(around) => {
                self.place(around).map_or(FAR, |place| place.distance(post))
            }
            PostMeasure::FromMember => self
                .members
                .iter()
                .map(|member| member.body.at.distance(post))
                .fold(FAR, f32::min),
            PostMeasure::Angle => main_enemy.map_or(0.0, |main_enemy| {
                let cosine = (self.start - main_enemy)
                    .normalize_or_zero()
                    .dot((post - main_enemy).normalize_or_zero());
                ops::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
            }),
            PostMeasure::InSight => main_enemy
                .is_some_and(|main_enemy| map.has_line_of_sight(post, main_enemy))
                .into(),
            PostMeasure::Sheltered => main_enemy
                .is_some_and(|main_enemy| map.has_cover_from(post, main_enemy))
                .into(),
            PostMeasure::Exposure => {
                self.sum_over_enemies(post, |reach| reach, |enemy| share_past_cover(post, enemy))
            }
            PostMeasure::SeenBy => self.sum_over_enemies(post, |_| SIGHT_RADIUS, |_| 1.0),
            PostMeasure::FieldOfFire => {
                let range = shortest_range(self.members);
                self.sum_over_enemies(post, |_| range, |enemy| share_past_cover(enemy, post))
            }
            PostMeasure::Range => shortest_range(self.members),
        }
    }

    /// Sums `value` over the positions of the armed enemies that have a line of sight to `post` and
    /// are near enough. `max_distance` says how near, given the enemy's own reach.
    fn sum_over_enemies(
        &self,
        post: Vec2,
        max_distance: impl Fn(f32) -> f32,
        value: impl Fn(Vec2) -> f32,
    ) -> f32 {
        let map = self.world.map();
        let enemies = self.board.armed_enemies();
        let near = enemies.filter(|enemy| {
            enemy.place.distance(post) <= max_distance(self.world.reach_of(enemy.thing))
        });
        near.map(|enemy| enemy.place.centre)
            .filter(|&enemy| map.has_line_of_sight(post, enemy))
            .map(value)
            .sum()
    }
}
