//! Maps for one squad against another.

use ironwill_map::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::grid::SymmetricGrid;
use super::scenery::MapBuilder;
use super::{LevelText, TEAMS, TeamCount, list};

const FIGHTERS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum FightKind {
    Meeting,
    Assault,
    Rooms,
}

impl FightKind {
    pub const ALL: [Self; 3] = [Self::Rooms, Self::Meeting, Self::Assault];
}

/// A squad's start and route, both in the first team's frame.
struct SquadPlacement {
    start: Vec2,
    route: Vec<Vec2>,
}

impl SquadPlacement {
    /// The squad's entry in the level's `units`.
    fn to_ron(&self, grid: &SymmetricGrid, team: usize) -> String {
        let route = grid.route(&self.route, team);
        let (name, at) = (TEAMS[team], grid.cell(self.start, team));
        let facing = ["East", "West"][team];
        format!(
            r#"(kind: "attacker", team: "{name}", at: {at}, facing: {facing}, count: {FIGHTERS}, squad: "{name} squad", route: [{route}])"#
        )
    }
}

pub(super) fn generate(fight: FightKind, rng: &mut Pcg32) -> Option<LevelText> {
    let mut map = MapBuilder::new(
        SymmetricGrid::new(44, 22, TeamCount::Two, Terrain::Ground),
        rng,
    );
    let start = Vec2::new(-19.5, map.rng.random_range(-5..5) as f32 + 0.5);
    let reach = Vec2::new(16.0, 9.0);
    map.reserve(start, 3.0);
    let march = |via: &[Vec2]| SquadPlacement {
        start,
        route: [via, &[-start, start]].concat(),
    };
    let (title, about, squads) = match fight {
        FightKind::Meeting => {
            let middle = Vec2::splat(0.5);
            map.reserve(middle, 0.5);
            (
                "Meeting",
                "Two squads on the march run into each other.",
                [march(&[middle]), march(&[middle])],
            )
        }
        FightKind::Assault => {
            let post = Vec2::new(-13.5, map.rng.random_range(-3..3) as f32 + 0.5);
            map.reserve(post, 4.5);
            for offset in [-3.0, 1.0] {
                map.grid.block(
                    Terrain::LowCover,
                    post + Vec2::new(2.0, offset),
                    Vec2::new(1.0, 3.0),
                );
            }
            // A wall to creep along, on one wing.
            let wing = Vec2::new(-8.0, if post.y > 0.0 { -7.0 } else { 6.0 });
            map.grid.block(Terrain::Wall, wing, Vec2::new(7.0, 1.0));
            for along in [1.0, 3.5, 6.0] {
                map.reserve(wing + Vec2::new(along, 0.5), 2.0);
            }
            let attackers = SquadPlacement {
                start,
                route: vec![-post],
            };
            (
                "Assault",
                "One squad must take the post at which another has dug in.",
                [
                    attackers,
                    SquadPlacement {
                        start: post,
                        route: vec![post],
                    },
                ],
            )
        }
        FightKind::Rooms => {
            let mut room = |doors| map.room(doors, 1.0, Vec2::new(13.0, 5.5));
            let rooms = [room(2)?, room(1)?].map(|room| if room.x < 0.0 { room } else { -room });
            let route = [rooms[0], -rooms[0], -rooms[1]].map(|room| room + 0.25);
            (
                "Rooms",
                "Two squads search the same houses, room by room.",
                [march(&route), march(&route)],
            )
        }
    };
    let ponds = map.rng.random_range(0..=1);
    map.scatter_blobs(Terrain::Water, ponds, 2.6, reach);
    let walls = map.rng.random_range(2..=4);
    map.scatter_walls(walls, reach);
    map.scatter_sandbags(6, reach);

    let places = Vec::from_iter(
        squads
            .iter()
            .flat_map(|squad| [&[squad.start], &squad.route[..]].concat()),
    );
    let rows = map.grid.finish(&places, Terrain::Wall)?;
    let units = list(
        "units: [",
        squads
            .iter()
            .enumerate()
            .map(|(team, squad)| squad.to_ron(&map.grid, team)),
        "]",
    );
    let rest = format!(
        "    fog: false,\n{units}    win: [Eliminate(\"red\")],\n    lose: [Eliminate(\"blue\")],\n"
    );
    Some(LevelText {
        title,
        about,
        rows,
        team_fields: "",
        rest,
    })
}
