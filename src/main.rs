//! The `inarow` executable.

fn main() -> std::process::ExitCode {
    inarow::cli::main()
}
