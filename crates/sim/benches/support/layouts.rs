//! More levels to time beside the battle: armies in blocks, a land at peace, and two small games.

const PATCH: (usize, usize) = (48, 32);

/// What stands on one patch, whose top left cell is at the given place.
type Patch = fn((usize, usize)) -> [String; 3];

/// A hundred patches of a hundred units, with a rock and a few sandbags in each.
fn tiled(teams: [&str; 2], patch: Patch) -> String {
    let (width, height) = PATCH;
    let letter = |x: usize, y: usize| match (x % width, y % height) {
        (22..=25, 3..=4 | 27..=28) => '#',
        (19 | 28, 8..=10 | 21..=23) => '=',
        _ => '.',
    };
    let rows = Vec::from_iter(
        (0..10 * height).map(|y| String::from_iter((0..10 * width).map(|x| letter(x, y)))),
    );
    let patches =
        Vec::from_iter((0..100).map(|index| patch((index % 10 * width, index / 10 * height))));
    let [buildings, deposits, units] =
        [0, 1, 2].map(|list| String::from_iter(patches.iter().map(|own| &*own[list])));
    let teams = teams
        .map(|team| format!(r#"({team}, wants: {{"gold": 1000000, "iron": 1000000}})"#))
        .join(", ");
    format!(
        "(fog: false, teams: [{teams}], buildings: [{buildings}], deposits: [{deposits}], units: [{units}], map: Rows({rows:?}))"
    )
}

/// Both halves of a patch: a base, two deposits and twenty harvesters each, and whatever `fighters`
/// adds.
fn camps(
    corner: (usize, usize),
    teams: [&str; 2],
    fighters: fn(&str, &dyn Fn(usize, usize) -> String) -> String,
) -> [String; 3] {
    let mut lists = <[String; 3]>::default();
    for (team, east) in teams.into_iter().zip([false, true]) {
        let at = |x: usize, y: usize| {
            format!(
                "{:?}",
                (
                    corner.0 + if east { PATCH.0 - 1 - x } else { x },
                    corner.1 + y
                )
            )
        };
        lists[0] += &format!("(kind: \"base\", team: \"{team}\", at: {}),\n", at(4, 15));
        for (resource, y) in [("gold", 5), ("iron", 26)] {
            lists[1] += &format!(
                "(resource: \"{resource}\", at: {}, amount: 5000),\n",
                at(3, y)
            );
        }
        lists[2] += &format!(
            "(kind: \"harvester\", team: \"{team}\", at: {}, count: 20),\n",
            at(6, 11)
        );
        lists[2] += &fighters(team, &at);
    }
    lists
}

/// Blocks of thirty attackers, who form their own squads, march on each other.
pub fn blocks() -> String {
    tiled([r#"name: "blue""#, r#"name: "red""#], |corner| {
        // Neighbouring patches stand back to back with their own side.
        let teams = if (corner.0 / PATCH.0).is_multiple_of(2) {
            ["blue", "red"]
        } else {
            ["red", "blue"]
        };
        camps(corner, teams, |team, at| {
            format!(
                "(kind: \"attacker\", team: \"{team}\", at: {}, count: 30, route: [{}]),\n",
                at(13, 16),
                at(36, 16)
            )
        })
    })
}

/// Four in ten harvest, four patrol and two are idle. The other team has nobody.
pub fn peace() -> String {
    tiled([r#"name: "blue""#, r#"name: "red""#], |corner| {
        camps(corner, ["blue"; 2], |team, at| {
            let patrol = |(kind, y): (&str, usize)| {
                let route = [at(21, y), at(10, y)].join(", ");
                format!(
                    "(kind: \"{kind}\", team: \"{team}\", at: {}, count: 5, route: [{route}]),\n",
                    at(10, y)
                )
            };
            let patrols = [
                ("attacker", 2),
                ("patroller", 7),
                ("attacker", 24),
                ("patroller", 30),
            ]
            .map(patrol);
            patrols.concat()
                + &format!(
                    "(kind: \"attacker\", team: \"{team}\", at: {}, count: 10),\n",
                    at(15, 16)
                )
        })
    })
}

/// Two squads of five, each of which marches to where the other starts. `number` picks those
/// places.
pub fn fight(number: usize) -> String {
    let rows = Vec::from_iter(include_str!("../../../lab/benches/maps/ruins.txt").lines());
    let [west, east] = [
        (1 + number % 4, 2 + number % 17),
        (rows[0].len() - 2 - number % 3, 2 + number % 13),
    ];
    format!(
        r#"(
            map: Rows({rows:?}),
            teams: [(name: "blue"), (name: "red")],
            units: [
                (kind: "attacker", team: "blue", at: {west:?}, count: 5, squad: "west", route: [{east:?}, {west:?}]),
                (kind: "attacker", team: "red", at: {east:?}, count: 5, squad: "east", route: [{west:?}, {east:?}]),
            ],
            win: [Eliminate("red")],
            lose: [Eliminate("blue")],
        )"#
    )
}

/// `fords`, with a commander on each side.
pub fn skirmish() -> String {
    include_str!("../../../../levels/fords.ron").replacen(
        r#"(name: "blue","#,
        r#"(name: "blue", commander: "normal","#,
        1,
    )
}
