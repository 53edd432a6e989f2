//! Maps for whole games between bases.

use ironwill_sim::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::scenery::Scene;
use super::{LevelText, TEAMS, Teams, list};

/// Each deposit's place from the middle of its group, its resource and its amount.
type Group = [([f32; 2], &'static str, u32)];

const AT_HOME: &Group =
    &[([-5.5, -6.5], "gold", 900), ([-5.5, 6.5], "iron", 900), ([3.5, -5.5], "wood", 80), ([3.5, 5.5], "stone", 80)];
/// They leave their middle open, since a commander builds there.
const AT_THE_OUTPOST: &Group = &[
    ([-4.5, -0.5], "gold", 1100),
    ([3.5, -1.5], "gold", 1100),
    ([-0.5, 3.5], "iron", 1500),
    ([-4.5, 2.5], "wood", 40),
    ([3.5, 2.5], "stone", 40),
];
const IN_THE_FIELD: &Group = &[([-1.5, -0.5], "gold", 900), ([2.5, 1.5], "iron", 900)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Land {
    Open,
    Rivers,
    Ruins,
    Islands,
}

impl Land {
    pub const ALL: [Self; 4] = [Self::Islands, Self::Open, Self::Rivers, Self::Ruins];
}

/// The first team's places.
struct Sites {
    home: Vec2,
    outpost: Vec2,
    field: Vec2,
    /// The direction of the border with its neighbour to the north.
    border: Vec2,
}

impl Sites {
    /// Each with the radius that is kept clear round it.
    fn clearings(&self) -> [(Vec2, f32); 3] {
        [(self.home, 10.5), (self.outpost, 7.0), (self.field, 5.0)]
    }
}

pub(super) fn draft(land: Land, teams: Teams, dice: &mut Pcg32) -> Option<LevelText> {
    let (width, height) = if teams == Teams::Two { (64, 42) } else { (76, 76) };
    let (ground, filling) =
        if land == Land::Islands { (Terrain::Water, Terrain::Water) } else { (Terrain::Ground, Terrain::Wall) };
    let mut scene = Scene::new(Canvas::new(width, height, teams, ground), dice);
    let sites = sites(&mut scene, teams);
    for (centre, radius) in sites.clearings() {
        scene.reserve(centre, radius);
    }
    let reach = scene.canvas.half() - 4.0;
    let (title, about) = match land {
        Land::Open => {
            scene.scatter_blobs(Terrain::Water, 1, 4.5, reach);
            scene.scatter_blobs(Terrain::Wall, 5, 3.5, reach);
            ("Open", "Open country, with few places to hide. Bring down every enemy base.")
        }
        Land::Rivers => {
            river(&mut scene, sites.border);
            scene.scatter_blobs(Terrain::Wall, 3, 3.5, reach);
            ("Rivers", "Every way to the enemy leads over a ford. Bring down every enemy base.")
        }
        Land::Ruins => {
            for _ in 0..4 {
                scene.room(3, 3.0, reach - 2.0);
            }
            scene.scatter_walls(8, reach);
            ("Ruins", "A ruined town lies between the bases. Bring down every enemy base.")
        }
        Land::Islands => {
            islands(&mut scene, &sites);
            ("Islands", "Islands, and the bridges between them. Bring down every enemy base.")
        }
    };
    if land != Land::Islands {
        scene.scatter_sandbags(7, reach * 0.8);
        crags(&mut scene, teams);
        for (centre, radius) in sites.clearings() {
            scene.canvas.disc(Terrain::Ground, centre, radius);
        }
    }
    let groups = [(sites.home, AT_HOME), (sites.outpost, AT_THE_OUTPOST), (sites.field, IN_THE_FIELD)];
    let deposits = groups.iter().flat_map(|&(middle, group)| {
        group.iter().map(move |&(offset, resource, amount)| (middle + Vec2::from(offset), resource, amount))
    });
    let deposits = Vec::from_iter(deposits);
    let places = Vec::from_iter([sites.home].into_iter().chain(deposits.iter().map(|deposit| deposit.0)));
    Some(LevelText {
        title,
        about,
        rows: scene.canvas.finish(&places, filling)?,
        of_each_team: r#", stock: {"gold": 90, "iron": 30}, wants: {"gold": 200, "iron": 200}"#,
        rest: things(&scene.canvas, teams, sites.home, &deposits),
    })
}

fn sites(scene: &mut Scene, teams: Teams) -> Sites {
    let ([home, outpost, field], border) = match teams {
        Teams::Two => ([[-24.0, 4.0], [-16.0, -14.0], [-9.0, 15.0]], Vec2::NEG_Y),
        Teams::Three => ([[-27.0, 4.0], [-23.0, -16.0], [-12.0, 7.0]], Vec2::new(-0.5, -0.866)),
        Teams::Four => ([[-29.0, 6.0], [-27.0, -14.0], [-13.0, 2.0]], Vec2::splat(-0.707)),
    };
    let mut near = |place: [f32; 2], reach: [f32; 2]| (Vec2::from(place) + scene.jitter(reach.into())).round();
    Sites { home: near(home, [1.0, 3.0]), outpost: near(outpost, [2.0, 1.0]), field: near(field, [1.0, 2.0]), border }
}

/// It winds from the middle out along the border, and has a ford there and one further out.
fn river(scene: &mut Scene, border: Vec2) {
    const BEND_EVERY: f32 = 4.0;
    let length = (scene.canvas.half() / border.abs().max(Vec2::splat(0.01))).min_element();
    let mut aside = 0.0f32;
    let mut course = vec![Vec2::ZERO];
    for bend in 1..=(length / BEND_EVERY) as usize + 1 {
        aside = (aside + scene.dice.random_range(-2.0..2.0)).clamp(-3.0, 3.0);
        course.push(border * BEND_EVERY * bend as f32 + border.perp() * aside);
        scene.reserve(course[bend], 2.5);
    }
    scene.canvas.stroke(Terrain::Water, &course, 2.1);
    let last = (course.len() - 3).min(8);
    for bend in [0, scene.dice.random_range(3..=last)] {
        let across = border.perp() * 4.5;
        scene.canvas.stroke(Terrain::Ground, &[course[bend] - across, course[bend] + across], 1.7);
        scene.reserve(course[bend], 4.0);
    }
}

fn islands(scene: &mut Scene, sites: &Sites) {
    for (centre, radius) in sites.clearings().into_iter().chain([(Vec2::ZERO, 5.0)]) {
        scene.canvas.disc(Terrain::Ground, centre, radius - 0.5);
        scene.blob(Terrain::Ground, centre, radius);
    }
    let nearest = |a: &Vec2, b: &Vec2| a.distance(sites.outpost).total_cmp(&b.distance(sites.outpost));
    let neighbours = scene.canvas.images(sites.field).skip(1).min_by(nearest).unwrap_or_default();
    let bridges = [
        [sites.home, sites.outpost],
        [sites.home, sites.field],
        [sites.field, Vec2::ZERO],
        [sites.outpost, neighbours],
    ];
    for [from, to] in bridges {
        scene.canvas.stroke(Terrain::Ground, &[from, to], 1.7);
    }
    let lookout = scene.jitter(Vec2::ONE) - Vec2::X * 2.0;
    scene.canvas.block(Terrain::LowCover, lookout, Vec2::new(1.0, 2.0));
}

/// Rocks along the edge, so that the map does not end in a ruled line. For three teams the edge is a circle.
fn crags(scene: &mut Scene, teams: Teams) {
    let half = scene.canvas.half();
    if teams == Teams::Three {
        scene.canvas.paint(Terrain::Wall, |point| point.length() > half.x);
    }
    for _ in 0..7 {
        let way = scene.jitter(half).normalize_or(Vec2::X);
        let edge = if teams == Teams::Three { way * half.x } else { way / (way / half).abs().max_element() };
        let radius = scene.dice.random_range(2.5..5.0);
        scene.blob(Terrain::Wall, edge, radius);
    }
}

fn things(canvas: &Canvas, teams: Teams, home: Vec2, deposits: &[(Vec2, &str, u32)]) -> String {
    let all = || TEAMS[..teams as usize].iter().enumerate();
    let at = |offset: [f32; 2], team| canvas.cell(home + Vec2::from(offset), team);
    let bases =
        all().map(|(team, name)| format!(r#"(kind: "base", team: "{name}", at: {})"#, canvas.corner(home, team)));
    let deposits = all().flat_map(|(team, _)| {
        deposits.iter().map(move |&(place, resource, amount)| {
            format!(r#"(resource: "{resource}", at: {}, amount: {amount})"#, canvas.cell(place, team))
        })
    });
    let pickups = all().flat_map(|(team, _)| {
        [("health", [4.5, -0.5]), ("ammo", [5.5, 1.5])]
            .map(|(kind, offset)| format!(r#"(kind: "{kind}", at: {})"#, at(offset, team)))
    });
    let units = all().flat_map(|(team, name)| {
        let crew = [("harvester", [-1.5, -3.5], 3), ("builder", [-1.5, 2.5], 1), ("patroller", [3.5, 0.5], 1)];
        crew.map(|(kind, offset, count)| {
            format!(r#"(kind: "{kind}", team: "{name}", at: {}, count: {count})"#, at(offset, team))
        })
    });
    let fallen = Vec::from_iter(all().skip(1).map(|(_, name)| format!(r#"Of("{name}", Lost("base"))"#))).join(", ");
    let ending =
        format!("    rules: (include: [\"rules/skirmish.ron\"]),\n    win: [{fallen}],\n    lose: [Lost(\"base\")],\n");
    [
        list("buildings: [", bases, "]"),
        list("deposits: [", deposits, "]"),
        list("pickups: [", pickups, "]"),
        list("units: [", units, "]"),
        ending,
    ]
    .concat()
}
