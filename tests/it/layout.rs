//! Modules depend one way, in the order in which `lib.rs` declares them.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![path]
            }
        })
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .collect()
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
