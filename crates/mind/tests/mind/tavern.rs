//! A guest who looks for a seat. The tests of queries, claims, effects and histories share it.

use ironwill_mind::{
    Blackboard, Event, Mind, Mistakes, Planner, Rules, RulesSpec, Sighting, Vocabulary,
};

use crate::read;

const RULES: &str = r#"(
    targets: [(name: "seat", find: Best(of: Seats))],
    goals: [
        (name: "rest", plan: ["walk", "sit"], factors: [("tired", Linear(0, 1))]),
        (name: "stand", plan: ["lean"], weight: 0.1),
    ],
    actions: [
        (name: "walk", verb: (), target: "seat"),
        (name: "sit", verb: (), target: "seat"),
        (name: "lean", verb: ()),
    ],
)"#;

/// A key, a distance, and how much room there is.
pub type Seat = (u64, f32, f32);

pub fn spec(changes: &str) -> RulesSpec<()> {
    let mut spec: RulesSpec<()> = read(RULES);
    spec.overlay(read(changes));
    spec
}

pub fn words() -> Vocabulary {
    Vocabulary::new(["tired", "seats.room"], ["seats", "door"])
}

pub fn rules(changes: &str) -> Result<Rules<()>, Mistakes> {
    Rules::for_blackboards(&spec(changes), words())
}

pub fn at(key: u64, x: f32) -> Sighting {
    Sighting {
        key,
        at: [x, 0.0, 0.0],
    }
}

pub fn name_of(seat: Sighting) -> Option<String> {
    (seat.key != 0).then(|| format!("seat {}", seat.key))
}

#[derive(Clone)]
pub struct Guest {
    pub rules: Rules<()>,
    pub mind: Mind,
    pub board: Blackboard,
    pub now: f64,
}

impl Guest {
    pub fn with(changes: &str) -> Self {
        Self::under(rules(changes).unwrap())
    }

    pub fn under(rules: Rules<()>) -> Self {
        let mut guest = Self {
            mind: Mind::new(rules.everything()),
            board: Blackboard::new(&rules),
            rules,
            now: 0.0,
        };
        guest.set("tired", 1.0);
        guest
    }

    pub fn set(&mut self, measure: &str, value: f32) {
        self.board.set(&self.rules, measure, value).unwrap();
    }

    pub fn reads(&self, measure: &str) -> f32 {
        self.board.get(&self.rules, measure).unwrap()
    }

    pub fn sees(&mut self, seats: &[Seat]) {
        let seats = seats.iter().map(|&(key, x, room)| (at(key, x), [room]));
        self.board.offer(&self.rules, "seats", seats).unwrap();
    }

    pub fn think(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.board.think(
            &mut self.mind,
            &self.rules,
            self.now,
            &mut Planner::default(),
            100,
            |event| events.push(event),
        );
        events
    }

    pub fn finish_step(&mut self) -> Vec<Event> {
        self.mind.finish_step();
        self.think()
    }

    /// The key of the seat that it goes for, after a thought about these.
    pub fn picks(&mut self, seats: &[Seat]) -> Option<u64> {
        self.sees(seats);
        self.think();
        self.seat()
    }

    pub fn seat(&self) -> Option<u64> {
        self.board.aim(&self.mind, &self.rules).map(|seat| seat.key)
    }

    pub fn goal(&self) -> Option<&str> {
        Some(&self.rules.goals()[self.mind.goal()?])
    }
}
