//! The board as static files, with the engine in a Web Worker.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use rust_embed::Embed;

use super::assets::Board;
use crate::engine::NETWORKS;
use crate::files::{self, Destination, FileError, Guard, Kind};

/// The files that only the site has.
#[derive(Embed)]
#[folder = "src/ui/web/site"]
struct Site;

/// The script that loads the engine, and the engine.
#[cfg(feature = "site")]
const ENGINE: Option<[&[u8]; 2]> = Some([
    include_bytes!(concat!(env!("OUT_DIR"), "/engine.js")),
    include_bytes!(concat!(env!("OUT_DIR"), "/engine_bg.wasm")),
]);
#[cfg(not(feature = "site"))]
const ENGINE: Option<[&[u8]; 2]> = None;

/// The page knows the site by its manifest. A plain server sends no policy, so the page has it.
const HEAD: &str = r#"<link rel="manifest" href="manifest.json">
  <meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; connect-src 'self' blob:; base-uri 'none'; form-action 'none'">"#;
/// Written first, it shows that the other files in its folder are an earlier export's.
const MARK: (&str, &str) = (
    "inarow-site.txt",
    "This folder is written by 'inarow web --export'.\n",
);
/// A browser fetches these when it first needs them, and all else at once.
const LAZY: [&str; 2] = ["networks/", "puzzles/"];
const SERVICE_WORKER: &str = "service-worker.js";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(
        "this executable has no WebAssembly engine. In inarow's source folder, this builds the site:\n  \
         rustup target add wasm32-unknown-unknown && cargo run --release --features site -- web --export {0}"
    )]
    NoEngine(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Files = Vec<(String, Cow<'static, [u8]>)>;

fn embedded<Folder: Embed>() -> impl Iterator<Item = (String, Cow<'static, [u8]>)> {
    Folder::iter().filter_map(|name| Some((name.to_string(), Folder::get(&name)?.data)))
}

/// A plain server compresses nothing, and some would unpack a file that ends in `.gz`.
fn packed(name: &str, bytes: &[u8]) -> io::Result<(String, Cow<'static, [u8]>)> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok((format!("{name}.bin"), encoder.finish()?.into()))
}

/// In the order of writing. The service worker is last, since a new one makes browsers fetch the rest.
fn contents([script, engine]: [&'static [u8]; 2]) -> io::Result<Files> {
    let mut all = vec![
        ("engine.js".to_owned(), script.into()),
        packed("engine", engine)?,
    ];
    all.extend(embedded::<Board>().chain(embedded::<Site>()));
    for (name, planes) in NETWORKS {
        all.push(packed(&format!("networks/{name}"), planes)?);
    }
    all.sort_by_key(|(name, _)| name == SERVICE_WORKER);
    let mut hasher = DefaultHasher::new();
    all.hash(&mut hasher);
    let names = all.iter().map(|(name, _)| name);
    let eager = names
        .filter(|name| !LAZY.iter().any(|lazy| name.starts_with(lazy)) && *name != SERVICE_WORKER);
    let blanks = [
        ("<!-- site -->", HEAD.to_owned()),
        ("%VERSION%", format!("{:016x}", hasher.finish())),
        (
            r#"["%FILES%"]"#,
            serde_json::to_string(&Vec::from_iter(eager))?,
        ),
    ];
    for (_, bytes) in all
        .iter_mut()
        .filter(|(name, _)| ["index.html", "worker.js", SERVICE_WORKER].contains(&&**name))
    {
        let fill = |text: String, (blank, value): &(&str, String)| text.replace(blank, value);
        let text = blanks
            .iter()
            .fold(String::from_utf8_lossy(bytes).into_owned(), fill);
        *bytes = text.into_bytes().into();
    }
    all.insert(0, (MARK.0.to_owned(), MARK.1.as_bytes().into()));
    Ok(all)
}

/// Writes the site into `folder`, where it replaces only an earlier one.
pub(crate) fn export(folder: &Destination, mut guard: Guard) -> Result<(), ExportError> {
    let quoted = || ExportError::NoEngine(shell_words::quote(&folder.to_string()).into_owned());
    let all = contents(ENGINE.ok_or_else(quoted)?)?;
    let kind = Kind {
        name: "a file of inarow's site",
        ending: None,
        holds: |path| {
            path.ancestors()
                .take(3)
                .any(|above| files::head(&above.join(MARK.0)) == MARK.1.as_bytes())
        },
    };
    let outputs = |folder: &Path| {
        all.iter()
            .map(|(name, _)| (folder.join(name), kind))
            .collect()
    };
    let folder = guard.folder(folder, outputs)?;
    for (name, bytes) in &all {
        let path = folder.join(name);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| files::replace(&path, bytes))
            .map_err(|error| FileError::at(&path, error))?;
    }
    Ok(())
}
