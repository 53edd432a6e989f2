//! What the page does for the program. `web/page/page.js` is the other side.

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

    /// If the clipboard refuses, the page shows the text.
    pub fn copy(text: &str);

    /// Whether the clipboard has taken a text since this was last asked.
    #[wasm_bindgen(js_name = hasCopied)]
    pub fn has_copied() -> bool;

    pub fn read(path: &str) -> Option<Vec<u8>>;

    /// The page itself tells the player if the browser will not keep it.
    pub fn write(path: &str, bytes: &[u8]);

    /// False if there is no such file.
    pub fn remove(path: &str) -> bool;

    /// Once no write is under way, whether all that have ended since this was last asked are stored.
    #[wasm_bindgen(js_name = takeWriteResult)]
    pub fn take_write_result() -> Option<bool>;

    /// Whether another tab has changed a file since this was last asked. At first that is taken to be so.
    #[wasm_bindgen(js_name = hasNewsFromOtherTabs)]
    pub fn has_news_from_other_tabs() -> bool;

    /// Whether the browser has promised not to clear the page's files.
    #[wasm_bindgen(js_name = isPersistent)]
    pub fn is_persistent() -> bool;

    /// Whether the page's own button for a download of everything has been clicked since this was last asked.
    #[wasm_bindgen(js_name = wantsEverything)]
    pub fn wants_everything() -> bool;

    /// Those of all files in a folder, and in the folders below it.
    #[wasm_bindgen(js_name = pathsIn)]
    pub fn paths_in(folder: &str) -> Vec<String>;

    /// Seconds since a file was written, if there is one.
    pub fn age(path: &str) -> Option<f64>;

    pub fn download(name: &str, bytes: &[u8]);

    /// Opens the browser's file picker.
    pub fn pick();

    /// The paths at which the files can be read that have been dropped or picked since this was last asked.
    #[wasm_bindgen(js_name = takeArrivals)]
    pub fn take_arrivals() -> Vec<String>;

    #[wasm_bindgen(js_name = loadSound)]
    pub fn load_sound(number: usize, samples: &[f32]);

    #[wasm_bindgen(js_name = playSound)]
    pub fn play_sound(number: usize, left: f32, right: f32);

    /// Hands a job to a new worker, and returns its number.
    #[wasm_bindgen(js_name = startJob)]
    pub fn start_job(job: &str) -> u32;

    #[wasm_bindgen(js_name = takeNews)]
    pub fn take_news(job: u32) -> Vec<String>;

    #[wasm_bindgen(js_name = stopJob)]
    pub fn stop_job(job: u32);

    /// In a worker, what it is to do.
    pub fn job() -> Option<String>;

    /// In a worker, passes news of its job on.
    pub fn tell(news: &str);
}
