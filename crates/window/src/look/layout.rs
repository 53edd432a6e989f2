//! Whether the interface is laid out for a desktop or for a small touch screen.

use bevy_egui::egui::{Context, Id, Ui, Vec2, vec2};

/// The points that the desktop's layout needs. A window is scaled to have at least this many.
const DESKTOP_SIZE: Vec2 = vec2(1280.0, 720.0);
/// Scaled down further than this, the desktop's layout is too small to read.
const MIN_DESKTOP_ZOOM: f32 = 0.7;

#[derive(Clone, PartialEq)]
struct Compact(bool);

/// Whether the screen is small. Such a screen is taken to have no keyboard and no mouse.
pub fn is_compact(ui: &Ui) -> bool {
    ui.data(|data| data.get_temp(Id::NULL)) == Some(Compact(true))
}

/// Chooses the layout and the zoom for the window's size. `interface_size`, from 0 to 1, is how far
/// the interface grows with a large window.
pub fn fit(context: &Context, interface_size: f32) {
    let largest =
        (context.viewport_rect().size() * context.zoom_factor() / DESKTOP_SIZE).min_elem();
    let is_compact = largest < MIN_DESKTOP_ZOOM;
    let zoom = if is_compact {
        1.0
    } else {
        largest.min(1.0 + (largest - 1.0) * interface_size)
    };
    if (zoom - context.zoom_factor()).abs() > 0.01 {
        context.set_zoom_factor(zoom);
    }
    if context.data(|data| data.get_temp(Id::NULL)) != Some(Compact(is_compact)) {
        context.data_mut(|data| data.insert_temp(Id::NULL, Compact(is_compact)));
        // A finger needs more room than a pointer.
        context.all_styles_mut(|style| {
            style.spacing.interact_size.y = if is_compact { 30.0 } else { 18.0 }
        });
    }
}

/// `text`, in which a touch screen has taps in place of clicks.
pub fn for_this_screen(ui: &Ui, text: String) -> String {
    let words = [
        ("right-click", "tap"),
        ("Right-click", "Tap"),
        ("click", "tap"),
        ("Click", "Tap"),
    ];
    let words = words.iter().filter(|_| is_compact(ui));
    words.fold(text, |text, (mouse, touch)| text.replace(mouse, touch))
}
