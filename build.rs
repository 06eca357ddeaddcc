//! Names two conditions for `cfg`, lays out the networks, and makes the second build that the
//! site or a wheel needs.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Set for the build of that engine.
const WORKER: &str = "INAROW_WORKER";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed={WORKER}");
    println!("cargo::rustc-check-cfg=cfg(database, worker)");
    let is_wasm = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm"));
    if cfg!(feature = "db") && !is_wasm {
        println!("cargo::rustc-cfg=database");
    }
    if is_wasm && env::var_os(WORKER).is_some() {
        println!("cargo::rustc-cfg=worker");
    }
    split_networks()?;
    #[cfg(feature = "site")]
    build_worker()?;
    #[cfg(feature = "python")]
    build_command()?;
    Ok(())
}

/// Copies each network to `OUT_DIR` with its even bytes before its odd ones. A file of 16-bit
/// numbers then packs a fifth smaller, in the site and in any archive of the executable.
fn split_networks() -> Result<(), Box<dyn std::error::Error>> {
    const FOLDER: &str = "src/eval/networks";
    println!("cargo::rerun-if-changed={FOLDER}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for file in fs::read_dir(FOLDER)? {
        let name = file?.file_name();
        let bytes = fs::read(Path::new(FOLDER).join(&name))?;
        let planes = (0..2).flat_map(|plane| bytes.iter().skip(plane).step_by(2));
        fs::write(out.join(name), Vec::from_iter(planes.copied()))?;
    }
    Ok(())
}

/// Leaves `engine.js` and `engine_bg.wasm` in `OUT_DIR`.
#[cfg(feature = "site")]
fn build_worker() -> Result<(), Box<dyn std::error::Error>> {
    const TARGET: &str = "wasm32-unknown-unknown";
    let (mut cargo, folder) = second_build(TARGET)?;
    let status = cargo
        .args(["--lib", "--crate-type=cdylib", "--no-default-features"])
        .args(["--", "-Clink-arg=-zstack-size=8388608"])
        .env(WORKER, "1")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
        .status()?;
    if !status.success() {
        return Err(
            format!("the engine did not build; it needs 'rustup target add {TARGET}'").into(),
        );
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(folder.join("inarow.wasm"))
        .out_name("engine")
        .web(true)?
        .remove_name_section(true)
        .generate(env::var("OUT_DIR")?)?;
    Ok(())
}

/// maturin builds one kind of target, so the wheel's executable is left in `OUT_DIR/scripts`.
/// `INAROW_COMMAND` may name one that is built already.
#[cfg(feature = "python")]
fn build_command() -> Result<(), Box<dyn std::error::Error>> {
    const FOR_WHEEL: &str = "PYO3_BUILD_EXTENSION_MODULE";
    const GIVEN: &str = "INAROW_COMMAND";
    println!("cargo::rerun-if-env-changed={FOR_WHEEL}\ncargo::rerun-if-env-changed={GIVEN}");
    if env::var_os(FOR_WHEEL).is_none() {
        return Ok(());
    }
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    let name = if target.contains("windows") {
        "inarow.exe"
    } else {
        "inarow"
    };
    let built = match env::var_os(GIVEN) {
        Some(path) => {
            println!("cargo::rerun-if-changed={}", path.display());
            path.into()
        }
        None => {
            let (mut cargo, folder) = second_build(&target)?;
            let status = cargo
                .args(["--bin=inarow", "--", "-Cstrip=symbols"])
                .status()?;
            status
                .success()
                .then(|| folder.join(name))
                .ok_or("the executable did not build")?
        }
    };
    fs::create_dir_all(out.join("scripts"))?;
    fs::copy(built, out.join("scripts").join(name))?;
    Ok(())
}

/// `cargo rustc` for this crate and profile, and the folder that it builds into.
#[cfg(any(feature = "site", feature = "python"))]
fn second_build(target: &str) -> Result<(std::process::Command, PathBuf), env::VarError> {
    println!("cargo::rerun-if-changed=src");
    let (out, folder) = (env::var("OUT_DIR")?, env::var("PROFILE")?);
    let profile = if folder == "release" {
        "release"
    } else {
        "dev"
    };
    let mut cargo = std::process::Command::new(env::var("CARGO")?);
    cargo.args([
        "rustc",
        "--locked",
        "--profile",
        profile,
        "--target",
        target,
        "--target-dir",
        &out,
    ]);
    // Under clippy this names the linter.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    Ok((cargo, [&out, target, &folder].iter().collect()))
}
