//! A mind's goal ranking as bars. The parts of a bar are its own score, its squad's suggestion, and commitment.

use bevy_egui::egui::{Align2, CollapsingHeader, FontId, Rect, Response, Sense, Ui, vec2};
use ironwill_mind::{Beliefs, Mind, Ranked, Rules, Standing};

use crate::window::look::theme;
use crate::window::look::widgets::{faint, number, text_in};

const ROW: f32 = 17.0;
const NAME_WIDTH: f32 = 112.0;
const SCORE_WIDTH: f32 = 34.0;
/// Goals that score nothing are folded away if there are more than this.
const MOST_UNFOLDED: usize = 4;

/// Returns the name of a goal that has been clicked.
pub(super) fn show<V>(
    ui: &mut Ui,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
    suggester: &str,
) -> Option<String> {
    let (scoring, rest) = mind.ranking().split_at(mind.ranking().partition_point(|ranked| ranked.score > 0.0));
    if rest.len() <= MOST_UNFOLDED {
        return rows(ui, rules, mind, beliefs, mind.ranking(), suggester);
    }
    let clicked = rows(ui, rules, mind, beliefs, scoring, suggester);
    let fold = CollapsingHeader::new(faint("Goals that score nothing"));
    clicked.or(fold.show_unindented(ui, |ui| rows(ui, rules, mind, beliefs, rest, suggester)).body_returned.flatten())
}

/// A part of the ranking. Returns the name of a goal that has been clicked.
pub(super) fn rows<V>(
    ui: &mut Ui,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
    part: &[Ranked],
    suggester: &str,
) -> Option<String> {
    let scale = mind.ranking().first().map_or(1.0, |best| best.score.max(1.0));
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for ranked in part {
            let hint = format!("{}\nClick for why, or why not.", rules.goal(ranked.goal).about);
            if row(ui, rules, mind, beliefs, ranked, scale, suggester).on_hover_text(hint).clicked() {
                clicked = Some(rules.goals()[ranked.goal].to_owned());
            }
        }
    });
    clicked
}

/// A ranking that an outside agent has published.
pub(super) fn show_published(ui: &mut Ui, ranking: &[(String, f32)]) {
    let scale = ranking.first().map_or(1.0, |best| best.1.max(1.0));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, (name, score)) in ranking.iter().enumerate() {
            let (track, _) = empty_row(ui, name, *score, index == 0);
            ui.painter().rect_filled(
                track.with_max_x(track.left() + track.width() * score / scale),
                2,
                theme::goal(name),
            );
        }
    });
}

/// A goal's name and score, and the track between them that its bar goes on.
fn empty_row(ui: &mut Ui, name: &str, score: f32, current: bool) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let painter = ui.painter();
    let ink = if score > 0.0 { theme::TEXT } else { theme::FAINT };
    if current || response.hovered() {
        painter.rect_filled(rect, 3, theme::RAISED);
    }
    text_in(painter, Rect::from_min_size(rect.min + vec2(4.0, 0.0), vec2(NAME_WIDTH - 6.0, ROW)), name, ink);
    painter.text(
        rect.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        format!("{score:.2}"),
        FontId::proportional(12.5),
        ink,
    );
    let track = Rect::from_min_max(rect.min + vec2(NAME_WIDTH, 3.0), rect.max - vec2(SCORE_WIDTH + 4.0, 3.0));
    painter.rect_filled(track, 2, theme::WELL);
    (track, response)
}

fn row<V>(
    ui: &mut Ui,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
    ranked: &Ranked,
    scale: f32,
    suggester: &str,
) -> Response {
    let name = &rules.goals()[ranked.goal];
    let (track, response) = empty_row(ui, name, ranked.score, mind.goal() == Some(ranked.goal));
    let painter = ui.painter();
    let parts = mind.score_parts(rules, ranked.goal, beliefs);
    let colour = theme::goal(name);
    let total = parts.total().max(f32::EPSILON);
    let ends = [
        (1.0, theme::darker(colour, 0.45)),
        ((parts.own() + parts.suggestion) / total, theme::SQUAD),
        (parts.own() / total, colour),
    ];
    for (share, colour) in ends.into_iter().filter(|&(share, _)| share * ranked.score > 0.0) {
        painter.rect_filled(
            track.with_max_x(track.left() + track.width() * share.min(1.0) * ranked.score / scale),
            2,
            colour,
        );
    }
    let note = match ranked.standing {
        Standing::Inhibited(by) => format!("inhibited by {}", &rules.goals()[by]),
        Standing::SetAside => "set aside".to_owned(),
        Standing::Satisfied => "already holds".to_owned(),
        Standing::Resting => "resting".to_owned(),
        _ if parts.suggestion >= ironwill_sim::Mindset::FORCED => "forced".to_owned(),
        _ if parts.suggestion > 0.0 => format!("{suggester} +{}", number(parts.suggestion)),
        _ => return response,
    };
    let fits_on_bar = ranked.score / scale > 0.6;
    let ink = if fits_on_bar { theme::INK } else { theme::FAINT };
    let anchor = if fits_on_bar { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    let at = anchor.pos_in_rect(&track.shrink2(vec2(4.0, 0.0)));
    painter.with_clip_rect(track.expand(2.0)).text(at, anchor, note, FontId::proportional(11.0), ink);
    response
}
