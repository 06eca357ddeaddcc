//! An engine and its descendants, held together so that they can be ended together.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub(super) struct Group {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    guard: Option<guard::Guard>,
    killed: bool,
}

impl Group {
    pub(super) fn spawn(
        mut command: Command,
    ) -> io::Result<(Group, ChildStdin, ChildStdout, ChildStderr)> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        // The system then ends the job when its handle closes, however the referee dies.
        #[cfg(windows)]
        command
            .wrap(process_wrap::std::JobObject)
            .wrap(process_wrap::std::KillOnDrop);
        #[cfg(unix)]
        let guard = guard::Guard::start();
        let child = command.spawn()?;
        let mut group = Group {
            #[cfg(unix)]
            guard: guard
                .and_then(|guard| guard.watch(child.id()))
                .inspect_err(|error| log::warn!("an engine may outlive a killed referee: {error}"))
                .ok(),
            child,
            killed: false,
        };
        let child = &mut group.child;
        match (
            child.stdin().take(),
            child.stdout().take(),
            child.stderr().take(),
        ) {
            (Some(stdin), Some(stdout), Some(stderr)) => Ok((group, stdin, stdout, stderr)),
            _ => Err(io::Error::other("its pipes were not made")),
        }
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// The engine's exit status, if it ends within `limit`.
    pub(super) fn wait_for(&mut self, limit: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || started.elapsed() >= limit {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Kills the group and reaps the engine. It acts once, as the group's number may be reused.
    pub(super) fn kill(&mut self) {
        if !std::mem::replace(&mut self.killed, true) {
            // Either call fails only if nothing is left to end.
            let _ = self.child.start_kill();
            #[cfg(unix)]
            drop(self.guard.take());
            let _ = self.child.wait();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
mod guard {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// The second `read` returns only when the pipe from the referee closes.
    const SCRIPT: &str = r#"read -r group || exit; read -r end; kill -s KILL -- "-$group""#;

    /// A sleeping shell that kills an engine's group if the referee dies without
    /// doing so, as under `kill -9`.
    pub(super) struct Guard(Child);

    impl Guard {
        pub(super) fn start() -> io::Result<Guard> {
            Command::new("/bin/sh")
                .args(["-c", SCRIPT, "inarow-guard"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .map(Guard)
        }

        pub(super) fn watch(mut self, group: u32) -> io::Result<Guard> {
            let stdin = self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            stdin.write_all(format!("{group}\n").as_bytes())?;
            Ok(self)
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}
