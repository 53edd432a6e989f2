//! The JavaScript functions that the program imports from `web/page/page.js`.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = ironwill)]
extern "C" {
    /// Takes the progress bar away.
    #[wasm_bindgen(js_name = showGame)]
    pub fn show_game();

    #[wasm_bindgen(js_name = isMac)]
    pub fn is_mac() -> bool;

    /// Whether the address has `?status`.
    #[wasm_bindgen(js_name = wantsStatus)]
    pub fn wants_status() -> bool;

    /// Whether the tab has been hidden since this was last asked.
    #[wasm_bindgen(js_name = wasHidden)]
    pub fn was_hidden() -> bool;

    /// Takes a link out of the address, so that a reload does not go back to it.
    #[wasm_bindgen(js_name = takeFragment)]
    pub fn take_fragment() -> Option<String>;

    /// The page's address with this fragment.
    #[wasm_bindgen(js_name = addressWith)]
    pub fn address_with(fragment: &str) -> String;

    /// Copies `text` to the clipboard. If the clipboard refuses, the page shows the text.
    pub fn copy(text: &str);

    /// Whether the clipboard has taken a text since this was last asked.
    #[wasm_bindgen(js_name = hasCopied)]
    pub fn has_copied() -> bool;

    pub fn read(path: &str) -> Option<Vec<u8>>;

    /// Writes a file. The page itself tells the player if the browser will not store it.
    pub fn write(path: &str, bytes: &[u8]);

    /// Removes a file. Returns false if there is no such file.
    pub fn remove(path: &str) -> bool;

    /// Whether all writes that have ended since the last call are stored. `None` while a write is
    /// under way.
    #[wasm_bindgen(js_name = takeWriteResult)]
    pub fn take_write_result() -> Option<bool>;

    /// Whether another tab has changed a file since the last call. The first call returns true.
    #[wasm_bindgen(js_name = hasNewsFromOtherTabs)]
    pub fn changed_in_other_tab() -> bool;

    /// Whether the browser has promised not to clear the page's files.
    #[wasm_bindgen(js_name = isPersistent)]
    pub fn is_persistent() -> bool;

    /// Whether the page's own button for a download of everything has been clicked since this was
    /// last asked.
    #[wasm_bindgen(js_name = wantsEverything)]
    pub fn wants_export_all() -> bool;

    /// The paths of all files in a folder and its subfolders.
    #[wasm_bindgen(js_name = pathsIn)]
    pub fn paths_in(folder: &str) -> Vec<String>;

    /// Seconds since a file was written, if there is one.
    pub fn age(path: &str) -> Option<f64>;

    pub fn download(name: &str, bytes: &[u8]);

    /// Opens the browser's file picker.
    pub fn pick();

    /// The paths of the files that have been dropped or picked since the last call.
    #[wasm_bindgen(js_name = takeArrivals)]
    pub fn take_incoming_files() -> Vec<String>;

    #[wasm_bindgen(js_name = loadSound)]
    pub fn load_sound(number: usize, samples: &[f32]);

    #[wasm_bindgen(js_name = playSound)]
    pub fn play_sound(number: usize, left: f32, right: f32);

    /// Hands a job to a new worker, and returns its number.
    #[wasm_bindgen(js_name = startJob)]
    pub fn start_job(job: &str) -> u32;

    #[wasm_bindgen(js_name = takeNews)]
    pub fn take_messages(job: u32) -> Vec<String>;

    #[wasm_bindgen(js_name = stopJob)]
    pub fn stop_job(job: u32);

    /// In a worker, returns the worker's job.
    pub fn job() -> Option<String>;

    /// In a worker, sends a message about the job to the page.
    #[wasm_bindgen(js_name = notify)]
    pub fn post_message(message: &str);
}
