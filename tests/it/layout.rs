//! Modules depend one way, in the order in which `lib.rs` declares them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    let below = |path: PathBuf| {
        if path.is_dir() {
            files(&path)
        } else {
            vec![path]
        }
    };
    entries.flat_map(below).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut sources = files(folder);
    sources.retain(|path| path.extension().is_some_and(|ending| ending == "rs"));
    sources
}

#[test]
fn the_checker_uses_only_the_rules_and_their_notation() {
    for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/proof")) {
        let text = fs::read_to_string(&file).unwrap();
        for path in text.split("crate::").skip(1) {
            let is_allowed = path.starts_with("rules::") || path.starts_with("notation::");
            assert!(is_allowed, "{file:?} uses crate::{path:.20}");
        }
        let outer = if file.ends_with("mod.rs") {
            "super::"
        } else {
            "super::super::"
        };
        for word in [outer, "zobrist", ".hash("] {
            assert!(!text.contains(word), "{file:?} has {word}");
        }
    }
}

#[test]
fn a_module_uses_only_those_declared_before_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let modules: Vec<&str> = lib
        .lines()
        .filter_map(|line| {
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
        })
        .collect();
    assert_eq!(modules.first(), Some(&"rules"));
    for (rank, module) in modules.iter().enumerate() {
        for file in sources(&src.join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            assert!(
                !text.contains("crate::{"),
                "{file:?} hides its imports in a group"
            );
            for later in &modules[rank + 1..] {
                assert!(
                    !text.contains(&format!("crate::{later}")),
                    "{file:?} uses {later}"
                );
            }
        }
    }
}

#[test]
fn front_ends_reach_the_searches_only_through_the_engine() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let folders = ["study", "protocol", "ui", "cli/solve"].map(|name| sources(&src.join(name)));
    for file in folders.concat() {
        let text = fs::read_to_string(&file).unwrap();
        for inner in ["threat", "eval", "search", "solve", "strategy"] {
            assert!(
                !text.contains(&format!("crate::{inner}")),
                "{file:?} uses {inner}"
            );
        }
    }
}

/// The module of each file, by the words of its path, and its `use` trees as paths of words.
fn imports(src: &Path) -> BTreeMap<Vec<String>, Vec<(bool, Vec<String>)>> {
    let read = |file: PathBuf| {
        let path = file.strip_prefix(src).unwrap().with_extension("");
        let mut module = Vec::from_iter(path.iter().map(|word| word.to_str().unwrap().to_owned()));
        module.retain(|word| word != "mod" && word != "lib");
        let text = fs::read_to_string(&file).unwrap().replace("\r", "");
        let mut uses = Vec::new();
        for (start, _) in text.match_indices("use ") {
            let before = &text[text[..start].rfind('\n').map_or(0, |end| end + 1)..start];
            if before.is_empty() || (before.starts_with("pub") && !before.contains("fn ")) {
                let tree = text[start + 4..].split(';').next().unwrap();
                let (stem, leaves) = tree.split_once('{').unwrap_or(("", tree));
                for leaf in leaves
                    .split([',', '}'])
                    .filter(|leaf| !leaf.trim().is_empty())
                {
                    let words = format!("{stem}{}", leaf.trim());
                    let words = words.split("::").filter(|word| *word != "self");
                    uses.push((!before.is_empty(), words.map(str::to_owned).collect()));
                }
            }
        }
        (module, uses)
    };
    sources(src).into_iter().map(read).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    // The file that defines what `from` names by `path`, through any re-exports.
    let resolve = |from: &Vec<String>, path: &Vec<String>| {
        let (mut module, mut words) = (from.clone(), path.clone());
        let is_ours = ["crate", "super"].contains(&&*words[0])
            || files.contains_key(&[from, &words[..1]].concat());
        while is_ours && !words.is_empty() {
            let word = words.remove(0);
            let inner = [&module[..], std::slice::from_ref(&word)].concat();
            match &*word {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if files.contains_key(&inner) => module = inner,
                _ => {
                    let again = files[&module]
                        .iter()
                        .find(|(_, path)| path[1..].last() == Some(&word));
                    words = again.map(|(_, path)| path.clone()).unwrap_or_default();
                }
            }
        }
        module
    };
    let mut left: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (module, uses) in &files {
        let own = uses.iter().filter(|(is_reexport, _)| !is_reexport);
        let used = own.map(|(_, path)| resolve(module, path));
        left.insert(
            module.clone(),
            used.filter(|other| other != module).collect(),
        );
    }
    assert!(left.values().flatten().count() > 500);
    let is_free = |left: &BTreeMap<_, Vec<_>>, module: &Vec<String>| {
        !left[module].iter().any(|used| left.contains_key(used))
            || !left.values().flatten().any(|used| used == module)
    };
    while let Some(module) = left.keys().find(|module| is_free(&left, module)).cloned() {
        left.remove(&module);
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}
