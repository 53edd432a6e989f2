//! Maps for one squad against another.

use ironwill_sim::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::scenery::Scene;
use super::{LevelText, TEAMS, Teams, list};

const FIGHTERS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Fight {
    Meeting,
    Assault,
    Rooms,
}

impl Fight {
    pub const ALL: [Self; 3] = [Self::Rooms, Self::Meeting, Self::Assault];
}

/// Where a squad starts, and its route, both as the first team would have them.
struct Orders {
    start: Vec2,
    route: Vec<Vec2>,
}

pub(super) fn draft(fight: Fight, dice: &mut Pcg32) -> Option<LevelText> {
    let mut scene = Scene::new(Canvas::new(44, 22, Teams::Two, Terrain::Ground), dice);
    let start = Vec2::new(-19.5, scene.dice.random_range(-5..5) as f32 + 0.5);
    let reach = Vec2::new(16.0, 9.0);
    scene.reserve(start, 3.0);
    let march = |via: &[Vec2]| Orders { start, route: [via, &[-start, start]].concat() };
    let (title, about, squads) = match fight {
        Fight::Meeting => {
            let middle = Vec2::splat(0.5);
            scene.reserve(middle, 0.5);
            ("Meeting", "Two squads on the march run into each other.", [march(&[middle]), march(&[middle])])
        }
        Fight::Assault => {
            let post = Vec2::new(-13.5, scene.dice.random_range(-3..3) as f32 + 0.5);
            scene.reserve(post, 4.5);
            for offset in [-3.0, 1.0] {
                scene.canvas.block(Terrain::LowCover, post + Vec2::new(2.0, offset), Vec2::new(1.0, 3.0));
            }
            // A wall to creep along, on one wing.
            let wing = Vec2::new(-8.0, if post.y > 0.0 { -7.0 } else { 6.0 });
            scene.canvas.block(Terrain::Wall, wing, Vec2::new(7.0, 1.0));
            for along in [1.0, 3.5, 6.0] {
                scene.reserve(wing + Vec2::new(along, 0.5), 2.0);
            }
            let attackers = Orders { start, route: vec![-post] };
            (
                "Assault",
                "One squad must take the post at which another has dug in.",
                [attackers, Orders { start: post, route: vec![post] }],
            )
        }
        Fight::Rooms => {
            let mut room = |doors| scene.room(doors, 1.0, Vec2::new(13.0, 5.5));
            let rooms = [room(2)?, room(1)?].map(|room| if room.x < 0.0 { room } else { -room });
            let route = [rooms[0], -rooms[0], -rooms[1]].map(|room| room + 0.25);
            ("Rooms", "Two squads search the same houses, room by room.", [march(&route), march(&route)])
        }
    };
    let ponds = scene.dice.random_range(0..=1);
    scene.scatter_blobs(Terrain::Water, ponds, 2.6, reach);
    let walls = scene.dice.random_range(2..=4);
    scene.scatter_walls(walls, reach);
    scene.scatter_sandbags(6, reach);

    let places = Vec::from_iter(squads.iter().flat_map(|squad| [&[squad.start], &squad.route[..]].concat()));
    let rows = scene.canvas.finish(&places, Terrain::Wall)?;
    let canvas = &scene.canvas;
    let entry = |(team, Orders { start, route }): (usize, &Orders)| {
        let route = Vec::from_iter(route.iter().map(|&point| canvas.cell(point, team).to_string())).join(", ");
        let (name, at) = (TEAMS[team], canvas.cell(*start, team));
        let facing = ["East", "West"][team];
        format!(
            r#"(kind: "attacker", team: "{name}", at: {at}, facing: {facing}, count: {FIGHTERS}, squad: "{name} squad", route: [{route}])"#
        )
    };
    let units = list("units: [", squads.iter().enumerate().map(entry), "]");
    let rest = format!("    fog: false,\n{units}    win: [Eliminate(\"red\")],\n    lose: [Eliminate(\"blue\")],\n");
    Some(LevelText { title, about, rows, of_each_team: "", rest })
}
