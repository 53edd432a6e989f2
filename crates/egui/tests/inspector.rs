//! The inspector, driven with a pointer.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

use egui::{Event, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use ironwill_egui::{Inspector, MindView};
use ironwill_mind::{Curve, Mind, Planner, Rules, Vocabulary};

const RULES: &str = r#"(
    facts: [(name: "has_meal", is: When([Above("meals", 0)])), (name: "fed"), (name: "amused")],
    goals: [
        (name: "eat", wants: [Is("fed")], factors: [("hunger", Linear(0.25, 0.75))]),
        (name: "relax", wants: [Is("amused")], weight: 0.4),
    ],
    actions: [
        (name: "cook", verb: (), cost: 3, effects: [Set("has_meal")]),
        (name: "dine", verb: (), needs: [Is("has_meal")], effects: [Set("fed")]),
        (name: "read", verb: (), effects: [Set("amused")]),
    ],
)"#;
const BELIEFS: [f32; 2] = [0.7, 0.0];

struct Desk {
    context: egui::Context,
    inspector: Inspector,
    rules: Rules<()>,
    mind: Mind,
    shapes: Vec<Shape>,
}

impl Desk {
    fn new() -> Self {
        let rules = Rules::from_ron(RULES, Vocabulary::of_measures(["hunger", "meals"])).unwrap();
        let mind = Mind::new(rules.everything());
        let mut desk = Self {
            context: Default::default(),
            inspector: Default::default(),
            rules,
            mind,
            shapes: Vec::new(),
        };
        desk.frame(Vec::new());
        desk.frame(Vec::new());
        desk
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.mind.think(
            &self.rules,
            &BELIEFS,
            0.0,
            &mut Planner::default(),
            200,
            drop,
        );
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(700.0, 700.0)));
        let mut output = self.context.run_ui(
            RawInput {
                screen_rect,
                events,
                ..Default::default()
            },
            |ui| {
                if let Some(tweak) = self
                    .inspector
                    .show(ui, &MindView::new(&self.rules, &self.mind, &BELIEFS, 0.0))
                {
                    tweak.apply(&mut self.rules).unwrap();
                }
            },
        );
        output.textures_delta.clear();
        self.shapes = output
            .shapes
            .drain(..)
            .map(|clipped| clipped.shape)
            .collect();
    }

    fn find(&self, words: &str) -> Option<Pos2> {
        self.shapes.iter().find_map(|shape| match shape {
            Shape::Text(text) if text.galley.text().starts_with(words) => {
                Some(text.visual_bounding_rect().center())
            }
            _ => None,
        })
    }

    fn right_handle(&self) -> Pos2 {
        let handles = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Circle(circle) if circle.radius == 4.5 => Some(circle.center),
            _ => None,
        });
        handles.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap()
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.frame(vec![event]);
        }
        self.frame(Vec::new());
    }
}

#[test]
fn it_opens_on_the_goal_that_is_pursued() {
    let desk = Desk::new();
    for words in [
        "eat is its goal",
        "cook",
        "hunger is 0.7",
        "Best plan: cook (3), then dine (1)",
        "as things are now",
    ] {
        assert!(desk.find(words).is_some(), "{words}");
    }
}

#[test]
fn a_click_on_a_goal_asks_why_not() {
    let mut desk = Desk::new();
    let relax = desk.find("relax").unwrap();
    desk.drag(relax, relax);
    assert!(desk.find("relax is outscored by eat").is_some());
}

#[test]
fn a_dragged_curve_changes_the_rules_and_so_the_goal() {
    let mut desk = Desk::new();
    let top = desk.right_handle();
    desk.drag(top, top + vec2(200.0, 0.0));
    let eat = desk.rules.goals().find("eat").unwrap();
    assert!(matches!(desk.rules.goal(eat).factors()[0].1, Curve::Linear(0.25, end) if end > 2.0));
    assert_eq!(desk.mind.goal(), desk.rules.goals().get("relax"));
}

#[test]
fn dragging_the_top_of_a_ramp_down_turns_it_round() {
    for (down, curve) in [
        (12.0, Curve::Linear(0.25, 0.75)),
        (40.0, Curve::Linear(0.75, 0.25)),
    ] {
        let mut desk = Desk::new();
        let top = desk.right_handle();
        desk.drag(top, top + vec2(1.0, down));
        assert_eq!(
            desk.rules
                .goal(desk.rules.goals().find("eat").unwrap())
                .factors()[0]
                .1,
            curve
        );
    }
}
