//! A goal ranking as bars. The parts of a bar are the goal's own score, a suggestion, and
//! commitment.

use egui::{Align2, CollapsingHeader, Color32, FontId, Rect, Response, Sense, Ui, vec2};
use ironwill_mind::{Beliefs, GoalId, Ranked, Standing};

use crate::MindView;
use crate::look::{Look, ThemeColours};
use crate::parts::{faint, number, text_in};

const ROW_HEIGHT: f32 = 17.0;
const NAME_WIDTH: f32 = 112.0;
const SCORE_WIDTH: f32 = 34.0;
/// Goals that score nothing are folded away if there are more than this.
const MAX_UNFOLDED: usize = 4;

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// The mind's goals, best first. Returns one that has been clicked.
    pub fn ranking(&self, ui: &mut Ui) -> Option<GoalId> {
        let ranking = self.mind.ranking();
        let (scoring, rest) =
            ranking.split_at(ranking.partition_point(|ranked| ranked.score > 0.0));
        if rest.len() <= MAX_UNFOLDED {
            return self.rows(ui, ranking);
        }
        let clicked = self.rows(ui, scoring);
        let fold = CollapsingHeader::new(faint("Goals that score nothing"));
        clicked.or(fold
            .show_unindented(ui, |ui| self.rows(ui, rest))
            .body_returned
            .flatten())
    }

    /// The first `most` rows of [`MindView::ranking`].
    pub fn best_goals(&self, ui: &mut Ui, most: usize) -> Option<GoalId> {
        self.rows(
            ui,
            &self.mind.ranking()[..self.mind.ranking().len().min(most)],
        )
    }

    fn rows(&self, ui: &mut Ui, part: &[Ranked]) -> Option<GoalId> {
        let mut clicked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for ranked in part {
                let hint = format!(
                    "{}\nClick for why, or why not.",
                    self.rules.goal(ranked.goal).about
                );
                if self
                    .row(ui, ranked)
                    .on_hover_text(hint.trim_start())
                    .clicked()
                {
                    clicked = Some(ranked.goal);
                }
            }
        });
        clicked
    }

    fn row(&self, ui: &mut Ui, ranked: &Ranked) -> Response {
        let Self {
            rules,
            mind,
            beliefs,
            ..
        } = *self;
        let look = Look::of(ui);
        let name = &rules.goals()[ranked.goal];
        let length = ranked.score
            / mind
                .ranking()
                .first()
                .map_or(1.0, |best| best.score.max(1.0));
        let (track, response) = empty_row(ui, name, ranked.score, mind.goal() == Some(ranked.goal));
        let parts = mind.score_parts(rules, ranked.goal, beliefs);
        let colour = (look.goal)(name);
        let total = parts.total().max(f32::EPSILON);
        let ends = [
            (1.0, colour.lerp_to_gamma(Color32::BLACK, 0.45)),
            ((parts.own() + parts.suggestion) / total, look.suggested),
            (parts.own() / total, colour),
        ];
        for (share, colour) in ends.into_iter().filter(|&(share, _)| share * length > 0.0) {
            fill(ui, track, share.min(1.0) * length, colour);
        }
        let note = match ranked.standing {
            Standing::Inhibited(by) => format!("inhibited by {}", &rules.goals()[by]),
            Standing::SetAside => "set aside".to_owned(),
            Standing::Satisfied => "already holds".to_owned(),
            Standing::Resting => "resting".to_owned(),
            Standing::NoCandidate => "no candidate".to_owned(),
            _ if parts.suggestion >= look.forced_from => "forced".to_owned(),
            _ if parts.suggestion > 0.0 => {
                format!("{} +{}", self.suggester, number(parts.suggestion))
            }
            _ => return response,
        };
        let fits_on_bar = length > 0.6;
        let text_colour = if fits_on_bar {
            Color32::BLACK
        } else {
            ThemeColours::of(ui).faint
        };
        let anchor = if fits_on_bar {
            Align2::LEFT_CENTER
        } else {
            Align2::RIGHT_CENTER
        };
        let at = anchor.pos_in_rect(&track.shrink2(vec2(4.0, 0.0)));
        ui.painter().with_clip_rect(track.expand(2.0)).text(
            at,
            anchor,
            note,
            FontId::proportional(11.0),
            text_colour,
        );
        response
    }
}

/// A ranking that comes from no [`Mind`](ironwill_mind::Mind): names with their scores, best first.
pub fn bars(ui: &mut Ui, ranking: &[(String, f32)]) {
    let scale = ranking.first().map_or(1.0, |best| best.1.max(1.0));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, (name, score)) in ranking.iter().enumerate() {
            let (track, _) = empty_row(ui, name, *score, index == 0);
            fill(ui, track, score / scale, (Look::of(ui).goal)(name));
        }
    });
}

fn fill(ui: &Ui, track: Rect, share: f32, colour: Color32) {
    ui.painter().rect_filled(
        track.with_max_x(track.left() + track.width() * share),
        2,
        colour,
    );
}

/// A goal's name and score, and the track between them that its bar goes on.
fn empty_row(ui: &mut Ui, name: &str, score: f32, current: bool) -> (Rect, Response) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let theme = ThemeColours::of(ui);
    let painter = ui.painter();
    let text_colour = if score > 0.0 { theme.text } else { theme.faint };
    if current || response.hovered() {
        painter.rect_filled(rect, 3, theme.raised);
    }
    text_in(
        painter,
        Rect::from_min_size(
            rect.min + vec2(4.0, 0.0),
            vec2(NAME_WIDTH - 6.0, ROW_HEIGHT),
        ),
        name,
        text_colour,
    );
    let right = rect.right_center() - vec2(4.0, 0.0);
    painter.text(
        right,
        Align2::RIGHT_CENTER,
        format!("{score:.2}"),
        FontId::proportional(12.5),
        text_colour,
    );
    let track = Rect::from_min_max(
        rect.min + vec2(NAME_WIDTH, 3.0),
        rect.max - vec2(SCORE_WIDTH + 4.0, 3.0),
    );
    painter.rect_filled(track, 2, theme.background);
    (track, response)
}
