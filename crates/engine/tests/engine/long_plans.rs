//! Plans of dozens of steps, found and carried out in play.

use crate::story::{Story, field};

/// An engine takes 3 gears and 2 plates; a gear 2 ingots and a plank; a plate 2 ingots; an ingot 2
/// ore and a coal.
const WORKSHOP: &str = r#"
    buildings: [(kind: "shop", team: "blue", at: (5, 0))],
    deposits: [(resource: "ore", at: (0, 0), amount: 99), (resource: "coal", at: (0, 3), amount: 99), (resource: "wood", at: (11, 3), amount: 99)],
    units: [(kind: "maker", team: "blue", at: (4, 3), name: "u")],
    rules: (
        resources: [(name: "ore"), (name: "coal"), (name: "ingot"), (name: "plank"), (name: "gear"), (name: "plate"), (name: "engine")],
        buildings: [(name: "shop", health: 100)],
        targets: [
            (name: "vein", find: Best(of: Deposits, kinds: ["ore"])), (name: "seam", find: Best(of: Deposits, kinds: ["coal"])),
            (name: "tree", find: Best(of: Deposits, kinds: ["wood"])), (name: "shop", find: Best(of: Buildings)),
        ],
        goals: [(name: "make", wants: [AtLeast("carrying.engine", 1)])],
        actions: [
            (name: "mine", verb: Wait(seconds: 0.2), target: "vein", does: [Take("ore", 1)]),
            (name: "hew", like: "mine", target: "seam", does: [Take("coal", 1)]),
            (name: "chop", like: "mine", target: "tree", does: [Take("wood", 1)]),
            (name: "saw", like: "mine", target: "shop", does: [Carry("wood", -1), Carry("plank", 2)]),
            (name: "smelt", like: "saw", does: [Carry("ore", -2), Carry("coal", -1), Carry("ingot", 1)]),
            (name: "cut", like: "saw", does: [Carry("ingot", -2), Carry("plank", -1), Carry("gear", 1)]),
            (name: "roll", like: "saw", does: [Carry("ingot", -2), Carry("plate", 1)]),
            (name: "assemble", like: "saw", does: [Carry("gear", -3), Carry("plate", -2), Carry("engine", 1)]),
        ],
        kinds: [(name: "maker", goals: ["make"])],
    )"#;

#[test]
fn a_unit_finds_a_plan_of_fifty_steps_at_once_and_wastes_nothing() {
    let mut story = Story::new(&field(12, 4), WORKSHOP);
    story.play(60.0);
    assert!(story.when("u", "plan", "make").unwrap() < 0.5);
    assert_eq!(story.names("u", "plan"), ["make", "idle"]);
    let steps = story.names("u", "action");
    let count = |action| steps.iter().filter(|&&step| step == action).count();
    assert_eq!(
        [
            "mine", "hew", "chop", "saw", "smelt", "cut", "roll", "assemble"
        ]
        .map(count),
        [20, 10, 2, 2, 10, 3, 2, 1]
    );
    assert_eq!(
        ["engine", "plank", "ore"].map(|resource| story.carried("u", resource)),
        [1, 1, 0]
    );
}
