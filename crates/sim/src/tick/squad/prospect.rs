//! What a cell offers as a post: the measures that a query for posts reads of it.

use bevy_math::{Vec2, ops};

use super::posts::Posting;
use super::shortest_range;
use crate::rules::{Around, PostMeasure};
use crate::state::FAR;

/// Cells within which an enemy is supposed to see a post.
const SEEN_WITHIN: f32 = 10.0;

impl Posting<'_> {
    pub(super) fn place(&self, around: Around) -> Option<Vec2> {
        match around {
            Around::Target => Some(self.target),
            Around::Enemy => self.board.foe.map(|foe| foe.place.centre),
            Around::Squad => Some(self.board.overview.at),
            Around::Start => Some(self.start),
        }
    }

    pub(super) fn measure(&self, measure: PostMeasure, post: Vec2) -> f32 {
        let map = self.world.map();
        let foe = self.place(Around::Enemy);
        let cover_factor = self.world.rules(self.members[0].unit.team).tuning.cover_factor;
        let share_past_cover = |at, shooter| if map.shelters(at, shooter) { cover_factor } else { 1.0 };
        // Over the enemies that have a line to the post, of no more than their `reach`.
        let sum = |reach: &dyn Fn(f32) -> f32, worth: &dyn Fn(Vec2) -> f32| {
            let enemies = self.board.armed_enemies();
            let near = enemies.filter(|enemy| enemy.place.distance(post) <= reach(self.world.reach_of(enemy.thing)));
            near.map(|enemy| enemy.place.centre).filter(|&enemy| map.has_line_of_sight(post, enemy)).map(worth).sum()
        };
        match measure {
            PostMeasure::From(around) => self.place(around).map_or(FAR, |place| place.distance(post)),
            PostMeasure::FromMember => {
                self.members.iter().map(|member| member.body.at.distance(post)).fold(FAR, f32::min)
            }
            PostMeasure::Angle => foe.map_or(0.0, |foe| {
                let cosine = (self.start - foe).normalize_or_zero().dot((post - foe).normalize_or_zero());
                ops::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
            }),
            PostMeasure::InSight => foe.is_some_and(|foe| map.has_line_of_sight(post, foe)).into(),
            PostMeasure::Sheltered => foe.is_some_and(|foe| map.shelters(post, foe)).into(),
            PostMeasure::Exposure => sum(&|reach| reach, &|enemy| share_past_cover(post, enemy)),
            PostMeasure::SeenBy => sum(&|_| SEEN_WITHIN, &|_| 1.0),
            PostMeasure::FieldOfFire => {
                let range = shortest_range(self.members);
                sum(&|_| range, &|enemy| share_past_cover(enemy, post))
            }
            PostMeasure::Range => shortest_range(self.members),
        }
    }
}
