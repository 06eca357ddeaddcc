//! Names two conditions for `cfg` and, with the feature `site`, builds the site's engine.

use std::env;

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
    #[cfg(feature = "site")]
    build_worker()?;
    Ok(())
}

/// Leaves `engine.js` and `engine_bg.wasm` in `OUT_DIR`.
#[cfg(feature = "site")]
fn build_worker() -> Result<(), Box<dyn std::error::Error>> {
    const TARGET: &str = "wasm32-unknown-unknown";
    println!("cargo::rerun-if-changed=src");
    let out = std::path::PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    let (profile, folder) = if is_release {
        ("release", "release")
    } else {
        ("dev", "debug")
    };
    let status = std::process::Command::new(env::var("CARGO")?)
        .args([
            "rustc",
            "--lib",
            "--crate-type=cdylib",
            "--no-default-features",
            "--locked",
        ])
        .args(["--profile", profile, "--target", TARGET, "--target-dir"])
        .arg(&out)
        .args(["--", "-Clink-arg=-zstack-size=8388608"])
        .env(WORKER, "1")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(
            format!("the engine did not build; it needs 'rustup target add {TARGET}'").into(),
        );
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(out.join(TARGET).join(folder).join("inarow.wasm"))
        .out_name("engine")
        .web(true)?
        .remove_name_section(true)
        .generate(&out)?;
    Ok(())
}
