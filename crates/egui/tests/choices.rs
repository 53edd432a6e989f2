//! The timeline, why that one and descriptions, driven with a pointer.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

use egui::{Event, PointerButton, Pos2, RawInput, Rect, Shape, Ui, vec2};
use ironwill_egui::{Inspector, MindView, goal_breakpoint};
use ironwill_mind::{
    Blackboard, Description, History, Mind, Planner, Rules, RulesSpec, Sighting, Vocabulary,
};

const RULES: &str = r#"(
    targets: [(name: "seat", find: Best(of: Seats))],
    goals: [
        (name: "rest", plan: ["sit"], factors: [("tired", Linear(0, 1))]),
        (name: "stand", plan: ["lean"], weight: 0.4),
    ],
    actions: [(name: "sit", verb: (), target: "seat"), (name: "lean", verb: ())],
)"#;

struct Screen<F> {
    context: egui::Context,
    contents: F,
    texts: Vec<(String, Pos2)>,
}

impl<F: FnMut(&mut Ui)> Screen<F> {
    fn of(contents: F) -> Self {
        let mut screen = Self {
            context: Default::default(),
            contents,
            texts: Vec::new(),
        };
        screen.wait();
        screen
    }

    fn frame(&mut self, events: Vec<Event>) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(700.0, 800.0))),
            events,
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| (self.contents)(ui));
        output.textures_delta.clear();
        self.texts.clear();
        for clipped in &output.shapes {
            if let Shape::Text(text) = &clipped.shape {
                let centre = text.visual_bounding_rect().center();
                self.texts.push((text.galley.text().to_owned(), centre));
            }
        }
    }

    /// For long enough that a tooltip opens.
    fn wait(&mut self) {
        (0..60).for_each(|_| self.frame(Vec::new()));
    }

    fn shows(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.starts_with(words))
    }

    fn point_at(&mut self, words: &str) -> Pos2 {
        let (_, at) = *self.texts.iter().find(|(text, _)| text == words).unwrap();
        self.frame(vec![Event::PointerMoved(at)]);
        self.wait();
        at
    }

    fn click(&mut self, words: &str) {
        let pos = self.point_at(words);
        for pressed in [true, false] {
            self.frame(vec![Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            }]);
        }
        self.wait();
    }
}

/// The inspector on a guest who stood for ten seconds, and then grew tired.
fn guest() -> Screen<impl FnMut(&mut Ui)> {
    let vocabulary = Vocabulary::new(["tired"], ["seats"])
        .described("tired", Description::share("How weary it is."))
        .unwrap();
    let spec = RulesSpec::<()>::from_ron(RULES).unwrap();
    let rules = Rules::for_blackboards(&spec, vocabulary).unwrap();
    let (mut mind, mut board) = (Mind::new(rules.everything()), Blackboard::new(&rules));
    let mut history = History::new(10);
    let seat = |key: u64| {
        let at = [3.0 * key as f32, 0.0, 0.0];
        (Sighting { key, at }, [0.0_f32; 0])
    };
    board.offer(&rules, "seats", [1, 2].map(seat)).unwrap();
    for (now, tired) in [(0.0, 0.1), (10.0, 0.9)] {
        board.set(&rules, "tired", tired).unwrap();
        board.think(&mut mind, &rules, now, &mut Planner::default(), 200, drop);
        history.record(&rules, &mind, &board, now);
    }
    let mut inspector = Inspector::default();
    Screen::of(move |ui: &mut Ui| {
        let name_of = |seat: Sighting| Some(format!("Seat {}", seat.key));
        let view = MindView::new(&rules, &mind, &board, 20.0)
            .with_history(&history)
            .with_candidates(&board, &name_of);
        inspector.show(ui, &view);
    })
}

#[test]
fn a_click_on_the_timeline_shows_the_ranking_and_beliefs_of_that_moment() {
    let mut screen = guest();
    assert!(screen.shows("At 10.0 s: rest is its goal") && screen.shows("tired is 0.9"));
    screen.click("0:00");
    assert!(screen.shows("stand is its goal") && screen.shows("0.1"));
    assert!(!screen.shows("tired is 0.9"));
    screen.click("Later");
    assert!(screen.shows("At 10.0 s") && screen.shows("All below is as it was then."));
    screen.click("Now");
    assert!(screen.shows("Click a decision"));
}

#[test]
fn a_query_answers_for_the_candidate_under_the_pointer() {
    let mut screen = guest();
    screen.click("seat?");
    assert!(screen.shows("Seat 1 beats Seat 2"));
    screen.point_at("Seat 2");
    assert!(screen.shows("Seat 2 loses to Seat 1"));
}

#[test]
fn a_measure_is_described_under_the_pointer() {
    let mut screen = guest();
    assert!(!screen.shows("How weary"));
    screen.point_at("tired");
    assert!(screen.shows("How weary it is. From 0 to 1."));
}

#[test]
fn picking_a_goal_turns_its_breakpoint_on() {
    let (mut is_on, mut goal) = (false, None);
    let mut screen = Screen::of(|ui: &mut Ui| {
        goal_breakpoint(ui, &mut is_on, &mut goal, ["rest", "stand"]);
    });
    screen.click("any");
    screen.click("stand");
    drop(screen);
    assert_eq!((is_on, goal.as_deref()), (true, Some("stand")));
}
