//! Battles of any size at one density: the same patch of ground and its hundred units, laid side by
//! side.

const PATCH: (usize, usize) = (56, 36);
pub const UNITS_PER_PATCH: usize = 100;

/// The terrain of a cell in the western half of a patch. The eastern half is the same, rotated by
/// 180°.
fn terrain(x: usize, y: usize) -> char {
    match (x, y) {
        (17..=18, 7..=9) | (22..=24, 24..=25) => '#',
        (26..=27, 0..=2 | 16..=17) => '~',
        (20, 2..=4 | 13..=15 | 19..=21 | 29..=31) | (24, 9..=11) | (15, 24..=26) => '=',
        _ => '.',
    }
}

/// The text of a level with the given number of patches across and down.
pub fn level(across: usize, down: usize) -> String {
    let (width, height) = PATCH;
    let letter = |x: usize, y: usize| {
        if x < width / 2 {
            terrain(x, y)
        } else {
            terrain(width - 1 - x, height - 1 - y)
        }
    };
    let row = |y: usize| {
        format!(
            "        \"{}\",\n",
            (0..across * width)
                .map(|x| letter(x % width, y % height))
                .collect::<String>()
        )
    };
    let mut buildings = String::new();
    let mut deposits = String::new();
    let mut units = String::new();
    for (column, line, east) in (0..down).flat_map(|line| {
        (0..across).flat_map(move |column| [(column, line, false), (column, line, true)])
    }) {
        // Neighbouring patches stand back to back with their own side.
        let team = if east == (column % 2 == 0) {
            "red"
        } else {
            "blue"
        };
        let at = |x: usize, y: usize| {
            (
                column * width + if east { width - 1 - x } else { x },
                line * height + if east { height - 1 - y } else { y },
            )
        };
        buildings += &format!(
            "        (kind: \"base\", team: \"{team}\", at: {:?}),\n",
            at(3, 17)
        );
        for (resource, y) in [("gold", 6), ("iron", 29)] {
            deposits += &format!(
                "        (resource: \"{resource}\", at: {:?}, amount: 5000),\n",
                at(2, y)
            );
        }
        units += &format!(
            "        (kind: \"harvester\", team: \"{team}\", at: {:?}, count: 10),\n",
            at(5, 13)
        );
        for (index, (x, y)) in [
            (14, 4),
            (14, 13),
            (14, 22),
            (14, 31),
            (8, 4),
            (8, 13),
            (8, 22),
            (8, 31),
        ]
        .into_iter()
        .enumerate()
        {
            let kind = if index % 4 == 3 {
                "patroller"
            } else {
                "attacker"
            };
            let squad = format!("{team} {column}-{line}-{index}");
            let start = at(x, y);
            let route = [at(42, y), at(x, y)];
            units += &format!(
                "        (kind: \"{kind}\", team: \"{team}\", at: {start:?}, count: 5, squad: \"{squad}\", route: {route:?}),\n"
            );
        }
    }
    let rows = (0..down * height).map(row).collect::<String>();
    let count = across * down * UNITS_PER_PATCH;
    format!(
        r#"// Made by `cargo bench -p ironwill-sim --bench army -- --level`.
(
    format: 1,
    name: "Big battle",
    about: "{count} minds, harvesting and fighting in squads. Zoom out to see them all, and open the performance panel with F11.",
    seed: 1,
    fog: false,
    teams: [(name: "blue", wants: {{"gold": 1000000, "iron": 1000000}}), (name: "red", wants: {{"gold": 1000000, "iron": 1000000}})],
    win: [Eliminate("red")],
    lose: [Eliminate("blue")],
    expect: [
        Holds(condition: Stock("gold", 500), by: 15),
        Does(who: "attacker", action: "fire_from_cover", by: 15),
        Suggested(who: "red", goal: "grenade", by: 15),
    ],
    buildings: [
{buildings}    ],
    deposits: [
{deposits}    ],
    units: [
{units}    ],
    map: Rows([
{rows}    ]),
)
"#
    )
}
