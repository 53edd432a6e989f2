//! The controls of an RTS, intent, fog, alerts and sounds.

use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};
use ironwill_engine::{Command, Thoughts};
use ironwill_map::Cell;
use ironwill_rules::{TeamId, Thing};

use super::Player;
use crate::session::Submit;
use crate::sound::Cue;

fn skirmish() -> Player {
    Player::open("fords")
}

impl Player {
    fn select(&mut self, name: &str) {
        self.click_at(self.view().to_screen(self.unit(name).body.at));
    }

    fn selected(&self) -> Vec<&str> {
        self.selection()
            .living(self.game())
            .map(|view| &*view.unit.name)
            .collect()
    }

    /// Where a cell of the skirmish map is on the minimap.
    fn on_minimap(&self, x: f32, y: f32) -> bevy_egui::egui::Pos2 {
        pos2(77.0, self.size.y - 54.0) + vec2(x - 31.5, y - 19.5) * 132.0 / 64.0
    }
}

#[test]
fn a_double_click_takes_a_kind_and_a_control_group_brings_it_back() {
    let mut player = skirmish();
    let at = player.view().to_screen(player.unit("harvester-1").body.at);
    for pressed in [true, false, true, false] {
        player.button(at, PointerButton::Primary, pressed);
    }
    assert_eq!(player.selected().len(), 3);
    player.chord(Modifiers::COMMAND, Key::Num4);
    player.key(Key::X);
    assert_eq!(player.selected(), ["patroller-1"]);
    player.key(Key::Num4);
    assert!(
        player.selected().len() == 3
            && player
                .selected()
                .iter()
                .all(|name| name.starts_with("harvester"))
    );
}

#[test]
fn shift_queues_orders_and_a_patrol_is_drawn() {
    let mut player = skirmish();
    player.select("patroller-1");
    player.modifiers = Modifiers::SHIFT;
    for (x, y) in [(14.0, 16.0), (14.0, 23.0), (20.0, 20.0)] {
        player.right_click(player.cell(x, y));
    }
    assert_eq!(player.unit("patroller-1").board.queued().len(), 2);
    player.modifiers = Modifiers::NONE;
    player.key(Key::P);
    player.drag(
        player.cell(12.0, 20.0),
        player.cell(22.0, 20.0),
        PointerButton::Primary,
    );
    assert_eq!(
        *player.unit("patroller-1").unit.route,
        [12, 17, 22].map(|x| Cell::new(x, 20))
    );
    assert_eq!(player.unit("patroller-1").goal(), Some("patrol"));
}

#[test]
fn the_minimap_moves_the_view_and_takes_orders_and_the_edge_pans() {
    let mut player = skirmish();
    player.select("patroller-1");
    player.right_click(player.on_minimap(40.0, 20.0));
    assert!(
        player
            .unit("patroller-1")
            .board
            .order()
            .unwrap()
            .place
            .distance(Cell::new(40, 20).centre())
            < 1.5
    );
    player.key(Key::A);
    player.click_at(player.on_minimap(10.0, 5.0));
    assert_eq!(player.unit("patroller-1").order(), Some("attack_move"));
    player.click_at(player.on_minimap(42.0, 20.0));
    assert!((player.view().centre().x - 42.0).abs() < 1.0);
    player.frame([Event::PointerMoved(pos2(1.0, 300.0))]);
    player.wait(0.5);
    assert!(player.view().centre().x < 37.0);
}

#[test]
fn a_goal_switch_and_the_sliders_change_what_units_do_and_the_idle_key_finds_them() {
    let mut player = skirmish();
    player.select("harvester-1");
    let name = player.selected()[0].to_owned();
    player.click("Harvest");
    assert_eq!(player.unit(&name).goal(), Some("idle"));
    player.key(Key::X);
    player.sees("2 idle");
    player.key(Key::I);
    assert_eq!(player.selected(), [&name]);
    for label in ["Iron", "Caution"] {
        let row = player.find(label).left_center();
        player.drag(
            row + vec2(90.0, 0.0),
            row + vec2(200.0, 0.0),
            PointerButton::Primary,
        );
    }
    let team = &player.game().teams()[TeamId::PLAYER];
    let iron = player
        .game()
        .level()
        .rules
        .names
        .resources
        .get("iron")
        .unwrap();
    assert_eq!((team.want(iron), team.caution), (Some(600), 1.0));
}

#[test]
fn a_drag_places_a_line_of_wall_and_a_tooltip_gives_cost_and_key() {
    let mut player = skirmish();
    player.key(Key::M);
    player.drag(
        player.cell(14.0, 17.0),
        player.cell(14.3, 22.0),
        PointerButton::Primary,
    );
    assert_eq!(
        player
            .game()
            .buildings()
            .iter()
            .filter(|(_, building)| building.at.x == 14)
            .count(),
        6
    );
    player.frame([Event::PointerMoved(player.find("Marksman").center())]);
    player.wait(1.0);
    player.sees("Marksman|R|25 gold, 45 iron; 8 s|");
}

#[test]
fn fog_hides_the_enemy_until_it_is_seen_and_an_attack_sounds_an_alert_to_jump_to() {
    let row = ".".repeat(120);
    let mut player = Player::open(&format!(
        r#"(map: Rows([{row:?}]), teams: [(name: "blue"), (name: "red")], buildings: [(kind: "house", team: "blue", at: (0, 0))],
        rules: (buildings: [(name: "house", size: 1)]), units: [(kind: "builder", team: "blue", at: (1, 0)), (kind: "harvester", team: "blue", at: (80, 0), ai: false, facing: East),
        (kind: "attacker", team: "red", at: (99, 0), name: "raider", route: [(0, 0)])])"#
    ));
    let raider = Thing::Unit(player.unit("raider").unit.id);
    assert!(!player.is_revealed(raider) && !player.all_text().contains("raider"));
    player.play(7.5);
    assert!(player.is_revealed(raider));
    player.sees("Under attack! Press J to go there.");
    assert!(
        [Cue::Shot, Cue::Alert]
            .iter()
            .all(|cue| player.has_heard(*cue))
    );
    player.key(Key::J);
    assert!((player.view().centre().x - 80.0).abs() < 1.0);
}

#[test]
fn the_commanders_plan_is_in_the_debugger() {
    let mut player = skirmish();
    player.play(4.0);
    player.click("Red's commander");
    player.click("Goals that score nothing");
    player.click("expand");
    for text in ["COMMANDER'S PLAN", "lode is ", "A SEARCH FOR IT NOW"] {
        player.sees(text);
    }
}

#[test]
fn no_text_of_the_bars_is_cut_off_or_overlaps_in_any_window() {
    for size in [
        vec2(960.0, 540.0),
        vec2(1280.0, 720.0),
        vec2(1920.0, 1080.0),
        vec2(3840.0, 2160.0),
    ] {
        let mut player = Player::open("fords");
        player.size = size;
        player.key(Key::F1);
        player.key(Key::Q);
        player.wait(0.5);
        let window = player.view().window();
        let texts: Vec<_> = player
            .texts
            .iter()
            .filter(|(_, rect)| rect.is_positive())
            .collect();
        assert!(
            player.share_of_map_in_view() >= 0.8,
            "{} at {size}",
            player.share_of_map_in_view()
        );
        assert!(window.width() >= 1279.0 && texts.len() > 50);
        for (index, (text, rect)) in texts.iter().enumerate() {
            assert!(window.contains_rect(*rect), "{text} at {size}");
            assert!(
                texts[..index]
                    .iter()
                    .all(|(_, other)| !other.shrink(0.5).intersects(*rect)),
                "{text} at {size}"
            );
        }
    }
}

#[test]
fn what_an_agent_publishes_is_shown_like_any_other_mind() {
    let mut player = skirmish();
    let thoughts = Thoughts::new(
        vec![("rest".to_owned(), 0.25), ("wander".to_owned(), 0.75)],
        vec!["turn_left".to_owned()],
    );
    let units = player.selection().units().to_vec();
    player.trigger(Submit(Command::Entrust {
        units: units.clone(),
        agent: Some("bot".to_owned()),
    }));
    player.trigger(Submit(Command::Publish {
        units,
        thoughts: Some(thoughts),
    }));
    player.key(Key::F2);
    player.wait(0.2);
    for text in [
        "Played from outside by bot|GOAL RANKING|wander|0.75|rest|0.25|PLAN|turn_left",
        "wander › turn_left",
    ] {
        player.sees(text);
    }
}

#[test]
fn a_key_that_is_held_counts_once() {
    let mut player = skirmish();
    let had_mind = player.shows_layer("Mind");
    for key in [Key::Space, Key::F1, Key::Q] {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        for pressed in [true, true, true, true, false] {
            player.frame([event(pressed)]);
        }
    }
    assert!(!player.is_paused() && player.shows_layer("Mind") != had_mind);
    assert_eq!(
        player
            .game()
            .buildings()
            .iter()
            .next()
            .unwrap()
            .1
            .queue
            .len(),
        1
    );
}

#[test]
fn a_key_trains_the_same_kind_in_every_level() {
    for level in ["fords", "harvest_defend"] {
        let mut player = Player::open(level);
        player.key(Key::W);
        let (_, base) = player.game().buildings().iter().next().unwrap();
        assert_eq!(
            &player.game().level().rules.names.kinds[base.queue[0]],
            "attacker",
            "{level}"
        );
    }
}

#[test]
fn the_corner_shows_a_mind_in_brief_a_group_and_a_building() {
    let mut player = Player::open("harvest_defend");
    player.key(Key::F1);
    player.sees("Harvest: the team needs resources.");
    player.sees("Plan: go to deposit, gather, go to base, unload");
    player.key(Key::X);
    player.click("3 × attacker");
    assert_eq!(player.selected().len(), 3);
    player.key(Key::Q);
    player.click_at(player.cell(7.5, 15.5));
    player.sees("Pull down");
    player.click("Harvester");
    assert!(
        player
            .game()
            .buildings()
            .iter()
            .next()
            .unwrap()
            .1
            .queue
            .is_empty()
    );
}
