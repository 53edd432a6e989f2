//! The outside levels do what their headers say.

use serde_json::Value;

use crate::program::Folder;

struct Played {
    report: Value,
    trace: Vec<Value>,
}

fn play(name: &str, seconds: u32) -> Played {
    let path = crate::shared_data::files("levels", "ron")
        .into_iter()
        .find(|path| path.ends_with(format!("{name}.ron")))
        .unwrap();
    let folder = Folder::new();
    let report = folder
        .write("level.ron", std::fs::read(path).unwrap())
        .json(&format!("run level.ron --seconds {seconds} --trace trace"));
    Played {
        report,
        trace: folder
            .read("trace")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    }
}

impl Played {
    fn units(&self) -> &[Value] {
        self.report["units"].as_array().unwrap()
    }

    /// The names in one sort of event, of the unit at this position in the report, or of all.
    fn names(&self, unit: Option<usize>, event: &str) -> Vec<&str> {
        let lines = self.trace.iter().filter(|line| {
            line["event"] == event
                && unit.is_none_or(|unit| line["unit"] == self.units()[unit]["name"])
        });
        lines.map(|line| line["name"].as_str().unwrap()).collect()
    }

    fn goals(&self, unit: usize) -> Vec<&str> {
        self.names(Some(unit), "goal")
    }

    fn gold(&self) -> u64 {
        self.report["teams"][0]["stock"]["gold"].as_u64().unwrap()
    }
}

#[test]
#[ignore = "needs outside data"]
fn the_core_levels() {
    let won = |name, seconds| {
        Some(play(name, seconds))
            .filter(|played| played.report["outcome"] == "won")
            .unwrap_or_else(|| panic!("{name}"))
    };
    assert_eq!(play("core_cone", 8).goals(0), ["patrol"]);
    assert!(!play("core_walls", 60).goals(0).contains(&"attack"));
    assert_eq!(won("core_harvest", 300).gold(), 42);
    assert!(won("core_need", 300).gold() < play("core_need", 0).gold() + 20);
    won("core_corridor", 600);
    won("core_unreachable", 200);
    let flee = won("core_flee", 400);
    assert!(flee.goals(0).contains(&"flee") && flee.goals(0).len() <= 16);
    let sets = play("core_goal_sets", 120);
    assert!(
        !sets.goals(0).contains(&"harvest")
            && sets.gold() > 0
            && sets.units()[2]["walked"].as_f64() >= Some(60.0)
    );
    let orders = play("core_orders", 90);
    assert_eq!(
        (orders.goals(0), orders.goals(1).contains(&"harvest")),
        (vec!["harvest", "obey", "harvest"], false)
    );
    let patrol = play("core_patrol", 120);
    assert!(
        patrol.goals(0).contains(&"attack")
            && patrol.units()[0]["goal"] == "patrol"
            && patrol.units()[1]["alive"] == false
    );
}

#[test]
#[ignore = "needs outside data"]
fn the_mind_and_squad_levels() {
    let [explore, house, flank] = [
        ("mind_explore", 600),
        ("mind_house", 400),
        ("squad_flank", 180),
    ]
    .map(|(name, seconds)| play(name, seconds));
    assert!(
        [&explore, &house, &flank]
            .iter()
            .all(|played| played.report["outcome"] == "won")
    );
    assert_eq!(explore.goals(0)[0], "explore");
    assert!(
        house
            .units()
            .iter()
            .map(|unit| unit["walked"].as_f64().unwrap())
            .sum::<f64>()
            < 900.0
    );
    assert!(
        flank
            .names(None, "suggest")
            .iter()
            .any(|goal| !["patrol", "attack"].contains(goal))
    );
    let heal = play("mind_heal", 90);
    let goals: Vec<&str> = heal
        .goals(0)
        .into_iter()
        .filter(|goal| *goal != "idle")
        .collect();
    assert!(
        goals[0] == "heal"
            && !goals[1..].contains(&"heal")
            && heal.units()[0]["health"].as_u64() >= Some(90)
    );
    let forming = play("squad_forming", 15);
    let squads: Vec<&Value> = forming.units().iter().map(|unit| &unit["squad"]).collect();
    assert!(
        squads[0].is_string()
            && squads[..3].iter().all(|squad| *squad == squads[0])
            && squads[3] != squads[0]
    );
    let cover = play("squad_orders", 40);
    assert!(
        cover.units()[..3]
            .iter()
            .all(|unit| unit["plan"][0] == "stay_in_cover")
    );
}
