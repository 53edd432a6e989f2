//! Maps for whole games between bases.

use ironwill_map::{Terrain, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::grid::SymmetricGrid;
use super::scenery::MapBuilder;
use super::{LevelText, TEAMS, TeamCount, list};

/// For each deposit: its offset from the centre of its group, its resource and its amount.
type DepositGroup = [([f32; 2], &'static str, u32)];

const AT_HOME: &DepositGroup = &[
    ([-5.5, -6.5], "gold", 900),
    ([-5.5, 6.5], "iron", 900),
    ([3.5, -5.5], "wood", 80),
    ([3.5, 5.5], "stone", 80),
];
/// These deposits leave the centre open, since a commander builds there.
const AT_THE_OUTPOST: &DepositGroup = &[
    ([-4.5, -0.5], "gold", 1100),
    ([3.5, -1.5], "gold", 1100),
    ([-0.5, 3.5], "iron", 1500),
    ([-4.5, 2.5], "wood", 40),
    ([3.5, 2.5], "stone", 40),
];
const IN_THE_FIELD: &DepositGroup = &[([-1.5, -0.5], "gold", 900), ([2.5, 1.5], "iron", 900)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Biome {
    Open,
    Rivers,
    Ruins,
    Islands,
}

impl Biome {
    pub const ALL: [Self; 4] = [Self::Islands, Self::Open, Self::Rivers, Self::Ruins];
}

/// The first team's key positions.
struct Sites {
    home: Vec2,
    outpost: Vec2,
    field: Vec2,
    /// The direction of the border with the neighbouring team to the north.
    border: Vec2,
}

impl Sites {
    /// Each position, with the radius that is kept clear round it.
    fn clearings(&self) -> [(Vec2, f32); 3] {
        [(self.home, 10.5), (self.outpost, 7.0), (self.field, 5.0)]
    }
}

pub(super) fn generate(biome: Biome, teams: TeamCount, rng: &mut Pcg32) -> Option<LevelText> {
    let (width, height) = if teams == TeamCount::Two {
        (64, 42)
    } else {
        (76, 76)
    };
    let (ground, filling) = if biome == Biome::Islands {
        (Terrain::Water, Terrain::Water)
    } else {
        (Terrain::Ground, Terrain::Wall)
    };
    let mut map = MapBuilder::new(SymmetricGrid::new(width, height, teams, ground), rng);
    let sites = sites(&mut map, teams);
    for (centre, radius) in sites.clearings() {
        map.reserve(centre, radius);
    }
    let reach = map.grid.half() - 4.0;
    let (title, about) = match biome {
        Biome::Open => {
            map.scatter_blobs(Terrain::Water, 1, 4.5, reach);
            map.scatter_blobs(Terrain::Wall, 5, 3.5, reach);
            (
                "Open",
                "Open country, with few places to hide. Bring down every enemy base.",
            )
        }
        Biome::Rivers => {
            river(&mut map, sites.border);
            map.scatter_blobs(Terrain::Wall, 3, 3.5, reach);
            (
                "Rivers",
                "Every way to the enemy leads over a ford. Bring down every enemy base.",
            )
        }
        Biome::Ruins => {
            for _ in 0..4 {
                map.room(3, 3.0, reach - 2.0);
            }
            map.scatter_walls(8, reach);
            (
                "Ruins",
                "A ruined town lies between the bases. Bring down every enemy base.",
            )
        }
        Biome::Islands => {
            islands(&mut map, &sites);
            (
                "Islands",
                "Islands, and the bridges between them. Bring down every enemy base.",
            )
        }
    };
    if biome != Biome::Islands {
        map.scatter_sandbags(7, reach * 0.8);
        edge_rocks(&mut map, teams);
        for (centre, radius) in sites.clearings() {
            map.grid.disc(Terrain::Ground, centre, radius);
        }
    }
    let groups = [
        (sites.home, AT_HOME),
        (sites.outpost, AT_THE_OUTPOST),
        (sites.field, IN_THE_FIELD),
    ];
    let deposits = groups.iter().flat_map(|&(middle, group)| {
        group
            .iter()
            .map(move |&(offset, resource, amount)| (middle + Vec2::from(offset), resource, amount))
    });
    let deposits = Vec::from_iter(deposits);
    let places = Vec::from_iter(
        [sites.home]
            .into_iter()
            .chain(deposits.iter().map(|deposit| deposit.0)),
    );
    Some(LevelText {
        title,
        about,
        rows: map.grid.finish(&places, filling)?,
        team_fields: r#", stock: {"gold": 90, "iron": 30}, wants: {"gold": 200, "iron": 200}"#,
        rest: level_fields(&map.grid, teams, sites.home, &deposits),
    })
}

fn sites(map: &mut MapBuilder, teams: TeamCount) -> Sites {
    let ([home, outpost, field], border) = match teams {
        TeamCount::Two => ([[-24.0, 4.0], [-16.0, -14.0], [-9.0, 15.0]], Vec2::NEG_Y),
        TeamCount::Three => (
            [[-27.0, 4.0], [-23.0, -16.0], [-12.0, 7.0]],
            Vec2::new(-0.5, -0.866),
        ),
        TeamCount::Four => (
            [[-29.0, 6.0], [-27.0, -14.0], [-13.0, 2.0]],
            Vec2::splat(-0.707),
        ),
    };
    let mut near =
        |place: [f32; 2], reach: [f32; 2]| (Vec2::from(place) + map.jitter(reach.into())).round();
    Sites {
        home: near(home, [1.0, 3.0]),
        outpost: near(outpost, [2.0, 1.0]),
        field: near(field, [1.0, 2.0]),
        border,
    }
}

/// Draws a river that winds from the centre out along the border, with one ford at the centre and
/// one further out.
fn river(map: &mut MapBuilder, border: Vec2) {
    const BEND_EVERY: f32 = 4.0;
    let length = (map.grid.half() / border.abs().max(Vec2::splat(0.01))).min_element();
    let mut aside = 0.0f32;
    let mut course = vec![Vec2::ZERO];
    for bend in 1..=(length / BEND_EVERY) as usize + 1 {
        aside = (aside + map.rng.random_range(-2.0..2.0)).clamp(-3.0, 3.0);
        course.push(border * BEND_EVERY * bend as f32 + border.perp() * aside);
        map.reserve(course[bend], 2.5);
    }
    map.grid.stroke(Terrain::Water, &course, 2.1);
    let last = (course.len() - 3).min(8);
    for bend in [0, map.rng.random_range(3..=last)] {
        let across = border.perp() * 4.5;
        map.grid.stroke(
            Terrain::Ground,
            &[course[bend] - across, course[bend] + across],
            1.7,
        );
        map.reserve(course[bend], 4.0);
    }
}

fn islands(map: &mut MapBuilder, sites: &Sites) {
    for (centre, radius) in sites.clearings().into_iter().chain([(Vec2::ZERO, 5.0)]) {
        map.grid.disc(Terrain::Ground, centre, radius - 0.5);
        map.blob(Terrain::Ground, centre, radius);
    }
    let nearest = |a: &Vec2, b: &Vec2| {
        a.distance(sites.outpost)
            .total_cmp(&b.distance(sites.outpost))
    };
    let neighbours = map
        .grid
        .rotated(sites.field)
        .skip(1)
        .min_by(nearest)
        .unwrap_or_default();
    let bridges = [
        [sites.home, sites.outpost],
        [sites.home, sites.field],
        [sites.field, Vec2::ZERO],
        [sites.outpost, neighbours],
    ];
    for [from, to] in bridges {
        map.grid.stroke(Terrain::Ground, &[from, to], 1.7);
    }
    let lookout = map.jitter(Vec2::ONE) - Vec2::X * 2.0;
    map.grid
        .block(Terrain::LowCover, lookout, Vec2::new(1.0, 2.0));
}

/// Draws rocks along the edge, so that the map does not end in a straight line. For three teams the
/// edge is a circle.
fn edge_rocks(map: &mut MapBuilder, teams: TeamCount) {
    let half = map.grid.half();
    if teams == TeamCount::Three {
        map.grid
            .paint(Terrain::Wall, |point| point.length() > half.x);
    }
    for _ in 0..7 {
        let way = map.jitter(half).normalize_or(Vec2::X);
        let edge = if teams == TeamCount::Three {
            way * half.x
        } else {
            way / (way / half).abs().max_element()
        };
        let radius = map.rng.random_range(2.5..5.0);
        map.blob(Terrain::Wall, edge, radius);
    }
}

/// The level's buildings, deposits, pickups, units, rules and conditions, as RON.
fn level_fields(
    grid: &SymmetricGrid,
    teams: TeamCount,
    home: Vec2,
    deposits: &[(Vec2, &str, u32)],
) -> String {
    let all = || TEAMS[..teams as usize].iter().enumerate();
    let at = |offset: [f32; 2], team| grid.cell(home + Vec2::from(offset), team);
    let bases = all().map(|(team, name)| {
        format!(
            r#"(kind: "base", team: "{name}", at: {})"#,
            grid.corner(home, team)
        )
    });
    let deposits = all().flat_map(|(team, _)| {
        deposits.iter().map(move |&(place, resource, amount)| {
            format!(
                r#"(resource: "{resource}", at: {}, amount: {amount})"#,
                grid.cell(place, team)
            )
        })
    });
    let pickups = all().flat_map(|(team, _)| {
        [("health", [4.5, -0.5]), ("ammo", [5.5, 1.5])]
            .map(|(kind, offset)| format!(r#"(kind: "{kind}", at: {})"#, at(offset, team)))
    });
    let units = all().flat_map(|(team, name)| {
        let crew = [
            ("harvester", [-1.5, -3.5], 3),
            ("builder", [-1.5, 2.5], 1),
            ("patroller", [3.5, 0.5], 1),
        ];
        crew.map(|(kind, offset, count)| {
            format!(
                r#"(kind: "{kind}", team: "{name}", at: {}, count: {count})"#,
                at(offset, team)
            )
        })
    });
    let fallen = Vec::from_iter(
        all()
            .skip(1)
            .map(|(_, name)| format!(r#"Of("{name}", Lost("base"))"#)),
    )
    .join(", ");
    let ending = format!(
        "    rules: (include: [\"rules/skirmish.ron\", \"rules/armoury.ron\"]),\n    win: [{fallen}],\n    lose: [Lost(\"base\")],\n"
    );
    [
        list("buildings: [", bases, "]"),
        list("deposits: [", deposits, "]"),
        list("pickups: [", pickups, "]"),
        list("units: [", units, "]"),
        ending,
    ]
    .concat()
}
