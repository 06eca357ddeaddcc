//! `inarow check`.

use super::harness::{Scratch, mock};

#[test]
fn a_difference_fails_with_a_diff_and_blessing_keeps_the_rest() {
    let scratch = Scratch::new();
    let engine = [mock("A", "")];
    let old =
        "# hello\r\n> name\r\n= m[..]\r\n\r\n> fly\r\n= yes\r\n> # no reply\r\n> boardsize 3\r\n";
    scratch.write("a.gtp", old);
    scratch
        .run("check a.gtp", &engine)
        .fails_with("-= yes\n+? unknown command\n");
    assert_eq!(scratch.read("a.gtp"), old);
    scratch.run("check a.gtp --bless", &engine).succeeds();
    assert_eq!(
        scratch.read("a.gtp"),
        old.replace("= yes", "? unknown command") + "=\r\n"
    );
    scratch.run("check a.gtp", &engine).succeeds();
}

#[test]
fn markdown_blocks_get_fresh_engines_with_their_own_arguments() {
    let scratch = Scratch::new();
    let page = "> A quotation.\n\n```sh\n> name\n```\n\n```gtp\n$ engine name=first\n> name\n= first\n```\n\
                ~~~gtp\n>& name\n= mock\n> name\n= stale\n~~~\nThe end.\n";
    scratch.write("page.md", page);
    scratch
        .run("check page.md --bless", &[mock("A", "")])
        .succeeds();
    assert_eq!(scratch.read("page.md"), page.replace("stale", "mock"));
}

#[test]
fn the_default_engine_is_inarow_and_the_manuals_example_holds() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/check.md");
    let words = format!("check {}", shell_words::quote(page));
    assert!(
        Scratch::new()
            .run(&words, &[])
            .succeeds()
            .stdout
            .contains("(4 commands)")
    );
}

#[test]
fn a_file_that_cannot_be_replayed_is_never_blessed() {
    let scratch = Scratch::new();
    let game = "> boardsize 3\n> clear_board\n> genmove b\n";
    for (text, flags, engine, cause) in [
        (game, "", "crash=1", "line 3: the engine ended"),
        (game, "--timeout 0.3", "hang=1", "did not answer in time"),
        (
            "name\n= mock\n",
            "",
            "",
            "line 1: 'name' follows no command",
        ),
        ("# nothing\n", "", "", "no command was found"),
    ] {
        scratch.write("a.gtp", text);
        let words = format!("check a.gtp --bless {flags}");
        scratch.run(&words, &[mock("A", engine)]).fails_with(cause);
        assert_eq!(scratch.read("a.gtp"), text);
    }
    scratch
        .run("check absent.gtp", &[])
        .fails_with("FAILED absent.gtp");
}
