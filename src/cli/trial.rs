//! `inarow check --game`: tries a bot as a tournament would.

use std::process::ExitCode;

use anyhow::anyhow;
use serde_json::json;

use super::console::{print, say};
use super::games::TimeArgs;
use super::interrupt::{self, INTERRUPTED};
use crate::notation::{printable, rules_name};
use crate::referee::spec::EngineSpec;
use crate::referee::trial::{Check, Trial};
use crate::rules::Rules;

/// Of the JSON.
const VERSION: u32 = 1;

fn text(check: &Check) -> String {
    let Some((fault, cause)) = check.fault.as_ref().zip(check.cause) else {
        return format!("passed {}", check.name);
    };
    let lines = String::from_iter(check.lines.iter().map(|line| format!("    {line}\n")));
    format!(
        "FAILED {}: it {}\n{lines}  Likely cause: {cause}",
        check.name,
        printable(fault)
    )
}

pub(super) fn run(
    engine: &EngineSpec,
    rules: Rules,
    time: &TimeArgs,
    is_json: bool,
) -> anyhow::Result<ExitCode> {
    let (conduct, interrupt, mut checks) = (time.conduct(1, None), interrupt::flag()?, Vec::new());
    let trial = Trial::new(engine, rules, time.control(), &conduct, &interrupt);
    let ended = trial
        .map_err(|cause| anyhow!("the engine cannot play: {cause}"))?
        .run(|check| {
            if !is_json {
                say(text(&check));
            }
            checks.push(check);
        });
    if ended.is_err() {
        return Ok(INTERRUPTED.into());
    }
    let failed = checks.iter().filter(|check| !check.passed).count();
    print(match is_json {
        true => format!(
            "{}\n",
            json!({"version": VERSION, "game": rules_name(&rules), "passed": failed == 0, "checks": checks})
        ),
        false => format!("{} passed, {failed} failed\n", checks.len() - failed),
    })?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}
