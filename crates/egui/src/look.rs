//! The parts of the widgets' appearance that a game can choose. All else comes from egui's own
//! style.

use egui::{Color32, Context, Id, Ui};

use crate::parts::number;

/// Colours and words of the game's own. Start from [`Look::default`], and
/// [`install`](Look::install) it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look {
    /// The colour of a goal, from its name.
    pub goal: fn(&str) -> Color32,
    /// A measure's value as it is shown, from its name and value.
    pub reading: fn(&str, f32) -> String,
    /// The colour of what is suggested.
    pub suggested: Color32,
    /// The colour of a fact that holds.
    pub holds: Color32,
    /// A suggestion of this much or more is shown as forcing its goal.
    pub forced_from: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            goal: |name| {
                let hash = name.bytes().fold(7u32, |hash, byte| {
                    hash.wrapping_mul(131).wrapping_add(byte.into())
                });
                Self::hue(hash % 360)
            },
            // A blackboard gives 10⁹ as the distance to an unknown target.
            reading: |_, value| {
                if value >= 1e9 {
                    "none".to_owned()
                } else {
                    number(value)
                }
            },
            suggested: Color32::from_rgb(196, 150, 255),
            holds: Color32::from_rgb(120, 214, 140),
            forced_from: f32::INFINITY,
        }
    }
}

impl Look {
    /// Makes every widget of this crate in `context` use this look.
    pub fn install(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    /// A colour as bright as the goals' own, so many degrees round the colour wheel.
    pub fn hue(degrees: u32) -> Color32 {
        egui::ecolor::HsvaGamma {
            h: degrees as f32 / 360.0,
            s: 0.8,
            v: 0.96,
            a: 1.0,
        }
        .into()
    }

    pub(crate) fn of(ui: &Ui) -> Self {
        ui.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }
}

/// egui's colours, by what the widgets use them for.
pub(crate) struct ThemeColours {
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub background: Color32,
    pub raised: Color32,
}

impl ThemeColours {
    pub fn of(ui: &Ui) -> Self {
        let visuals = ui.visuals();
        Self {
            text: visuals.text_color(),
            faint: visuals.weak_text_color(),
            accent: visuals.warn_fg_color,
            background: visuals.extreme_bg_color,
            raised: visuals.widgets.inactive.bg_fill,
        }
    }
}
