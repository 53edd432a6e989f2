//! What the player meets differently in a browser, and on a Mac.

use bevy_egui::egui::Key;

pub const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The keys that a browser keeps for itself, each with the one that is offered in its place.
const STAND_INS: [(Key, Key); 3] = [(Key::F5, Key::Z), (Key::F11, Key::OpenBracket), (Key::F12, Key::CloseBracket)];

/// `key`, or another if it cannot be had.
pub fn available(key: Key) -> Key {
    STAND_INS.iter().find(|(kept, _)| IS_BROWSER && *kept == key).map_or(key, |(_, other)| *other)
}

pub fn is_mac() -> bool {
    cfg_select! {
        target_arch = "wasm32" => crate::window::page::is_mac(),
        _ => cfg!(target_os = "macos"),
    }
}

/// `text`, which names keys as Linux and Windows have them, as this platform does.
pub fn with_its_keys(text: &str) -> String {
    // A browser changes tabs at Ctrl and a digit.
    let text = if IS_BROWSER { text.replace("Ctrl+digit", "Shift+digit") } else { text.to_owned() };
    if is_mac() { text.replace("Ctrl", "Cmd") } else { text }
}

/// For a seed that differs from one game to the next.
pub fn seconds_since_1970() -> u64 {
    web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).map_or(0, |time| time.as_secs())
}
