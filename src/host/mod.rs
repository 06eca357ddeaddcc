//! What the site's engine asks of the script that runs it, `ui/web/site/worker.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Takes whole lines for the page.
    pub(crate) fn send(lines: &str);

    /// Whether the page has interrupted the command that is running.
    #[wasm_bindgen(js_name = isInterrupted)]
    pub(crate) fn is_interrupted() -> bool;

    /// Keeps all further lines back until the page sends something.
    #[wasm_bindgen(js_name = holdOutput)]
    pub(crate) fn hold_output();

    /// The bytes of one of the site's files, if they can be had.
    pub(crate) fn fetch(path: &str) -> Option<Vec<u8>>;
}
