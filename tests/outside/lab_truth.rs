//! What the lab prints and writes is what it played.

use serde_json::{Value, json};

use crate::program::Folder;

/// The level gives the number that is tuned, and `INCLUDE` stands for blue's files.
const DUEL: &str = r#"(
    map: Rows(["........"]), teams: [(name: "blue", rules: (include: [INCLUDE], kinds: [(name: "patroller", health: 70)])), (name: "red")],
    units: [(kind: "patroller", team: "blue", at: (1, 0), facing: East), (kind: "patroller", team: "red", at: (6, 0), facing: West)],
    win: [Eliminate("red")], lose: [Eliminate("blue")], rules: (kinds: [(name: "patroller", health: 75)]),
)"#;
const TUNE: &str = "tune duel.ron --vary kinds.patroller.health=20..300 --games 192";

fn with_duel() -> Folder {
    let folder = Folder::new();
    folder.write("duel.ron", DUEL.replace("INCLUDE", ""));
    folder
}

#[test]
fn a_tuned_file_changes_the_varied_number_and_nothing_else() {
    let folder = Folder::new();
    let path = "actions.score.does.score";
    folder.json(&format!(
        "tune capture_the_flag --vary {path}=2..3 --games 192 --check-games 2 --seconds 1"
    ));
    for team in ["blue", "red"] {
        let [before, after] = ["", "--rules tuned.ron"].map(|flag| {
            let values = folder.json(&format!("rules capture_the_flag --team {team} {flag}"));
            Vec::from_iter(
                values
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|value| value["value"].as_str().unwrap().to_owned()),
            )
        });
        let changed = Vec::from_iter(
            before
                .iter()
                .zip(&after)
                .filter(|(before, after)| before != after),
        );
        assert!(
            before.len() == after.len() && changed.len() == 1,
            "{team}: {changed:?}"
        );
        assert!(
            changed[0].1.starts_with("Change(\"score\", "),
            "{team}: {changed:?}"
        );
    }
}

#[test]
fn the_printed_command_and_the_include_both_give_the_game_that_was_tuned() {
    let folder = with_duel();
    let tuning = folder.json(&format!("{TUNE} --check-games 2"));
    let health = &tuning["numbers"][0]["to"];
    let command = tuning["command"]
        .as_str()
        .unwrap()
        .replace("ironwill play", "run")
        .replace('\'', "");
    let seed = command
        .split("--seed ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    folder.write("kept.ron", DUEL.replace("INCLUDE", "\"tuned.ron\""));
    let [tuned, printed, included, untuned] = [
        format!("run duel.ron --seed {seed} --set blue:kinds.patroller.health={health}"),
        command.clone(),
        format!("run kept.ron --seed {seed}"),
        format!("run duel.ron --seed {seed}"),
    ]
    .map(|command| folder.json(&command)["units"].clone());
    assert!(
        tuned == printed && tuned == included && tuned != untuned,
        "{tuned} {printed} {included}"
    );
}

#[test]
fn starving_every_deer_is_no_way_to_less_hunger() {
    let answer = Folder::new()
        .json("compare wildlife --set a:vars.hunger.rate=0.5 --figure hunger --lower --games 4 --seconds 90");
    assert_eq!(
        (&answer["score"], &answer["figure"]["a"]),
        (&json!(0.0), &json!(1.0)),
        "{answer}"
    );
}

#[test]
fn a_resource_that_one_side_changes_is_played_so_or_refused() {
    let folder = with_duel();
    let farm = |flag| folder.json(&format!("run colony --seconds 240 {flag}"))["deposits"].clone();
    assert_ne!(farm(""), farm("--set blue:resources.wheat.regrows=0"));
    let ran = folder.run("compare duel.ron --set a:resources.gold.regrows=1");
    assert!(
        ran.code != 0 && ran.err.contains("gold"),
        "{}{}",
        ran.out,
        ran.err
    );
}

/// Plays the batches that `command` hands out, and returns the seeds of all their games.
fn seeds_played(folder: &Folder, command: &str) -> Vec<u64> {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let piped = |arguments: &str| {
        folder
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let mut lab = piped(&format!("{command} --json --delegate"));
    let (mut answers, mut seeds) = (Vec::new(), Vec::new());
    for line in BufReader::new(lab.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap)
    {
        let message: Value = serde_json::from_str(&line).unwrap();
        if message.get("waiting_for").is_some() {
            lab.stdin
                .as_mut()
                .unwrap()
                .write_all(&std::mem::take(&mut answers))
                .unwrap();
        } else if message.get("batch").is_some() {
            let mut worker = piped("batch");
            writeln!(worker.stdin.take().unwrap(), "{line}").unwrap();
            let answer = worker.wait_with_output().unwrap().stdout;
            let text = String::from_utf8_lossy(&answer);
            let number = |rest: &str| {
                rest.split([',', '}'])
                    .next()
                    .unwrap()
                    .parse::<u64>()
                    .unwrap()
            };
            seeds.extend(text.split("\"seed\":").skip(1).map(number));
            answers.extend(answer);
        }
    }
    assert!(lab.wait().unwrap().success(), "{command}");
    seeds
}

#[test]
fn no_seed_outside_those_given_is_played() {
    for command in [TUNE, "ablate duel.ron --only goals.attack --games 20"] {
        let seeds = seeds_played(&with_duel(), &format!("{command} --seeds 101..120"));
        assert!(
            seeds.len() > 20 && seeds.iter().all(|seed| (101..=120).contains(seed)),
            "{command}: {seeds:?}"
        );
    }
}

#[test]
fn a_part_that_scores_badly_is_not_called_harmless() {
    let folder = with_duel();
    let sleepy = r#"(facts: [(name: "rested")], goals: [(name: "doze", kind: Perform, weight: 5, wants: [Is("rested")])],
        actions: [(name: "nap", verb: Wait(seconds: 60), effects: [Set("rested")])],
        kinds: [(name: "patroller", add_goals: ["doze"], add_actions: ["nap"])])"#;
    let ran = folder
        .write("sleepy.ron", sleepy)
        .run("ablate duel.ron --rules sleepy.ron --only goals.doze --no-cliffs --games 4");
    assert!(
        ran.out.contains("harm: goals.doze") && !ran.out.contains("Does harm: nothing"),
        "{}{}",
        ran.out,
        ran.err
    );
}

#[test]
fn the_report_has_the_habits_of_both_sides() {
    let folder = with_duel();
    folder.write(
        "rash.ron",
        r#"(kinds: [(name: "patroller", add_goals: ["charge"])])"#,
    );
    assert_eq!(
        folder
            .run("compare duel.ron --b rash.ron --games 4 --report page.html")
            .code,
        0
    );
    let page = folder.read("page.html");
    let shares = page
        .split("Time spent in each goal")
        .nth(1)
        .unwrap()
        .split("</table>")
        .next()
        .unwrap();
    assert!(
        ["attack", "charge", ">A<", ">B<"]
            .iter()
            .all(|part| shares.contains(part)),
        "{shares}"
    );
}

#[test]
fn a_side_whose_change_is_covered_for_both_is_warned_of() {
    let folder = with_duel();
    folder.write(
        "tough.ron",
        r#"(kinds: [(name: "patroller", health: 300)])"#,
    );
    let is_warned = |flag| {
        folder
            .run(&format!("compare duel.ron --a tough.ron --games 2 {flag}"))
            .err
            .contains("the same rules")
    };
    assert_eq!(
        ["", "--set kinds.patroller.health=100"].map(is_warned),
        [false, true]
    );
}
