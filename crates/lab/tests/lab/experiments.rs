//! Comparing, ablating and tuning, on levels whose answers are known.

use std::sync::atomic::{AtomicUsize, Ordering};

use ironwill_engine::Game;
use ironwill_lab::{
    AblationPlan, Error, Figure, Journal, Lab, Length, Pair, ParameterRange, RuleChange, Setup,
    TuningPlan, Verdict, Watcher,
};

use crate::scenario;

/// Blue has a head start in health, so it wins most games whatever the rules.
fn duel(rules: &str) -> Setup {
    let text = format!(
        r#"(
            map: Rows(["........"]), teams: [(name: "blue"), (name: "red")], win: [Eliminate("red")], lose: [Eliminate("blue")],
            units: [(kind: "patroller", team: "blue", at: (1, 0), facing: East), (kind: "patroller", team: "red", at: (6, 0), facing: West, health: 85)],
            rules: ({rules}),
        )"#
    );
    let mut setup = Setup::new(vec![scenario(&text)]);
    setup.seconds = Some(30.0);
    setup
}

fn health(points: f64) -> [RuleChange; 1] {
    [RuleChange::number("kinds.patroller.health", points)]
}

#[test]
fn a_lopsided_map_gives_equal_rules_one_half_and_better_ones_the_verdict_on_any_number_of_threads()
{
    let builder = Game::builder();
    let compare = |threads, a: &[RuleChange], b: &[RuleChange], length| {
        Lab::new(&builder, threads)
            .compare(duel("").trial(a, b).unwrap(), length)
            .unwrap()
    };
    let equal = compare(2, &[], &[], Length::Exactly(60));
    assert_eq!(
        (
            equal.estimate.games,
            equal.estimate.score,
            equal.estimate.verdict()
        ),
        (60, 0.5, Verdict::Unclear)
    );
    assert!(equal.means(|game| game.score)[0] > 0.6);

    let [one, three] =
        [1, 3].map(|threads| compare(threads, &health(110.0), &[], Length::UntilClear(2048)));
    assert!(
        one.estimate.verdict() == Verdict::A
            && one.estimate.games < 200
            && one.pairs == three.pairs
    );
    assert_eq!(
        compare(2, &[], &health(110.0), Length::UntilClear(2048))
            .estimate
            .score,
        1.0 - one.estimate.score
    );
}

#[test]
fn without_an_opponent_a_figure_is_compared() {
    let text = r#"(
        map: Rows(["............", "............"]), teams: [(name: "blue")], win: [Stock("gold", 24)],
        buildings: [(kind: "base", team: "blue", at: (0, 0))], deposits: [(resource: "gold", at: (11, 0), amount: 900)],
        units: [(kind: "harvester", team: "blue", at: (3, 0))],
        rules: (vars: [(name: "toil", rate: 1)]),
    )"#;
    let builder = Game::builder();
    for (figure, seconds, verdict) in [
        (None, 60.0, Verdict::A),
        (Some(Figure::new("stock.gold")), 13.0, Verdict::A),
        (Some(Figure::new("toil")), 60.0, Verdict::B),
        (Some(Figure::new("toil").lower()), 60.0, Verdict::A),
        (Some(Figure::new("survivors")), 5.0, Verdict::Unclear),
    ] {
        let mut setup = Setup::new(vec![scenario(text)]);
        (setup.figure, setup.seconds) = (figure.clone().or(setup.figure), Some(seconds));
        let trial = setup
            .trial(&[RuleChange::number("kinds.harvester.speed", 7.0)], &[])
            .unwrap();
        assert_eq!(
            Lab::new(&builder, 2)
                .compare(trial, Length::Exactly(20))
                .unwrap()
                .estimate
                .verdict(),
            verdict,
            "{figure:?}"
        );
    }
}

/// `doze` takes over when it is badly hurt. With `attack` a tenth lighter, `sulk` wins and the unit
/// never fights at all.
const FAULTY: &str = r#"
    facts: [(name: "napped")], actions: [(name: "nap", verb: Wait(hide: true), effects: [Set("napped")])],
    goals: [
        (name: "attack", weight: 1, commitment: 0, factors: [("enemy.known", Step(1))]),
        (name: "doze", kind: Perform, wants: [Is("napped")], weight: 1.9, factors: [("health", Linear(0.4, 0.39))]),
        (name: "sulk", kind: Perform, wants: [Is("napped")], weight: 0.95, commitment: 0),
    ],
    kinds: [(name: "patroller", goals: ["attack", "doze", "sulk"])],
"#;

#[test]
fn ablation_names_what_helps_what_harms_what_is_never_used_and_a_cliff() {
    let builder = Game::builder();
    let mut plan = AblationPlan::new(40);
    plan.only = ["goals.attack", "goals.doze", "goals.heal", "actions.nap"]
        .map(String::from)
        .into();
    let ablation = Lab::new(&builder, 2).ablate(&duel(FAULTY), &plan).unwrap();
    let contribution = |path| {
        ablation
            .contributions
            .iter()
            .find(|contribution| contribution.path == path)
            .unwrap()
    };
    let attack = contribution("goals.attack");
    assert!(
        attack.estimate.verdict() == Verdict::A && attack.uses >= 1.0 && !attack.does_harm,
        "{attack:?}"
    );
    assert!(contribution("goals.doze").does_harm && contribution("actions.nap").does_harm);
    assert_eq!(ablation.unused, ["goals.heal"]);
    assert!(
        ablation
            .cliffs
            .iter()
            .any(|cliff| (cliff.path.as_str(), cliff.to) == ("goals.attack.weight", 0.9)),
        "{:?}",
        ablation.cliffs
    );
}

struct StopsAfter(AtomicUsize);

impl Watcher for StopsAfter {
    fn played(&self, _: &Pair) {
        self.0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                left.checked_sub(1)
            })
            .ok();
    }

    fn wants_to_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

fn plan(path: &str, low: f64, high: f64, games: u64) -> TuningPlan {
    let mut plan = TuningPlan::new(vec![ParameterRange::new(path, low, high)], games);
    plan.check_games = 100;
    plan
}

#[test]
fn tuning_finds_a_gain_on_new_seeds_and_gives_the_same_after_a_stop() {
    let builder = Game::builder();
    let setup = duel("");
    let mut plan = plan("kinds.patroller.health", 40.0, 120.0, 400);
    plan.ranges
        .push(ParameterRange::new("kinds.patroller.capacity", 1.0, 9.0));
    plan.start = health(60.0).into();
    let whole = Lab::new(&builder, 2)
        .tune(&setup, &plan, &mut Journal::default(), |_| Ok(()))
        .unwrap();
    assert!(
        whole.has_succeeded && whole.to[0] > 80.0 && whole.to[1].fract() == 0.0,
        "{:?} {}",
        whole.to,
        whole.gain
    );
    assert!(whole.after.pairs.iter().all(|pair| pair.seed > 16));

    let mut journal = Journal::default();
    let stopped = Lab::new(&builder, 1)
        .watched_by(&StopsAfter(130.into()))
        .tune(&setup, &plan, &mut journal, |_| Ok(()));
    assert!(matches!(stopped, Err(Error::Stopped)) && journal.tried.len() == 16);
    let counter = StopsAfter(1000.into());
    let resumed = Lab::new(&builder, 2)
        .watched_by(&counter)
        .tune(&setup, &plan, &mut journal, |_| Ok(()))
        .unwrap();
    assert!(resumed.to == whole.to && resumed.after.pairs == whole.after.pairs);
    assert_eq!(
        1000 - counter.0.into_inner(),
        8 * 8 + 100,
        "no point is played twice"
    );
}

#[test]
fn tuning_reaches_a_target_and_claims_no_gain_where_there_is_none() {
    let builder = Game::builder();
    let tune = |plan: &TuningPlan| {
        Lab::new(&builder, 2)
            .tune(&duel(""), plan, &mut Journal::default(), |_| Ok(()))
            .unwrap()
    };
    let mut easy = plan("kinds.patroller.health", 30.0, 130.0, 1600);
    (easy.target, easy.check_games) = (Some(0.3), 160);
    let tuning = tune(&easy);
    assert!(
        tuning.has_succeeded && tuning.to[0] < 80.0,
        "{:?} {:?}",
        tuning.to,
        tuning.after.estimate
    );
    assert!(!tune(&plan("kinds.harvester.health", 30.0, 130.0, 200)).has_succeeded);
}
