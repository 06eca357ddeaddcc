//! The server behind `inarow web`. The page itself is tested by `.ci/checks/browser.sh`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(30);
const TEXT: u8 = 0x81;
const BINARY: u8 = 0x82;
const CLOSE: u8 = 0x88;
const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

fn inarow_web(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.arg("web").args(flags.split_whitespace());
    command
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(flags: &str) -> Server {
        let mut command = inarow_web(&format!("--port 0 {flags}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut line).unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Server { child, address }
    }

    /// The head of the response, and the connection at the start of the body.
    fn request(&self, path: &str, headers: &str) -> (String, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
        let (mut stream, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(stream.read_line(&mut head).unwrap() > 0, "{head}");
        }
        (head, stream)
    }

    fn get(&self, path: &str) -> (String, String) {
        let headers = format!("Host: {}\r\nConnection: close\r\n", self.address);
        let (head, body) = self.request(path, &headers);
        (head, std::io::read_to_string(body).unwrap())
    }

    fn socket(&self) -> Socket {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n{UPGRADE}", self.address);
        let (head, stream) = self.request("/gtp", &headers);
        assert!(head.starts_with("HTTP/1.1 101"), "{head}");
        Socket(stream)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Just enough of a WebSocket client, and free to break the rules.
struct Socket(BufReader<TcpStream>);

impl Socket {
    fn announce(&mut self, kind: u8, length: usize) {
        let mut head = vec![kind];
        match u16::try_from(length) {
            Ok(short @ ..126) => head.push(0x80 | short as u8),
            Ok(medium) => head.extend([0xfe].into_iter().chain(medium.to_be_bytes())),
            Err(_) => head.extend([0xff].into_iter().chain((length as u64).to_be_bytes())),
        }
        // A mask of zeros leaves the payload as it is.
        head.extend([0; 4]);
        self.0.get_mut().write_all(&head).unwrap();
    }

    fn send(&mut self, kind: u8, text: &str) {
        self.announce(kind, text.len());
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }

    /// The next message, or `closed: REASON`.
    fn receive(&mut self) -> String {
        let head = self.bytes(2);
        let length = match head[1] {
            126 => u16::from_be_bytes(self.bytes(2).try_into().unwrap()).into(),
            short => usize::from(short),
        };
        let payload = self.bytes(length);
        if head[0] == CLOSE {
            return format!("closed: {}\n\n", String::from_utf8_lossy(&payload[2..]));
        }
        assert_eq!((head[0], payload.last()), (TEXT, Some(&b'\n')));
        String::from_utf8(payload).unwrap()
    }

    fn reply(&mut self) -> String {
        let mut reply = String::new();
        while !reply.ends_with("\n\n") {
            reply += &self.receive();
        }
        reply.trim_end().to_owned()
    }

    fn ask(&mut self, command: &str) -> String {
        self.send(TEXT, command);
        self.reply()
    }
}

#[test]
fn every_file_of_the_page_is_served_and_nothing_else() {
    let server = Server::start("");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui/web/page");
    for file in crate::layout::files(&folder) {
        let name = file
            .strip_prefix(&folder)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let (head, body) = server.get(&format!("/{}", name.replace("index.html", "")));
        assert!(head.contains("default-src 'self'"), "{name}: {head}");
        assert_eq!(body, std::fs::read_to_string(&file).unwrap());
    }
    for path in ["/Cargo.toml", "/../mod.rs"] {
        assert!(server.get(path).0.starts_with("HTTP/1.1 404"));
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start("");
    for (host, origin, status) in [
        ("localhost:81", "http://localhost:81", "101"),
        ("127.0.0.1", "http://127.0.0.1", "101"),
        ("localhost:81", "", "101"),
        ("localhost:81", "http://localhost:82", "403"),
        ("localhost:81", "http://other.test", "403"),
        ("localhost:81", "null", "403"),
        ("other.test:81", "http://other.test:81", "403"),
        ("localhost.other.test", "", "403"),
        ("localhost:81@other.test", "", "403"),
    ] {
        let mut headers = format!("Host: {host}\r\n{UPGRADE}");
        if !origin.is_empty() {
            headers += &format!("Origin: {origin}\r\n");
        }
        let (head, _) = server.request("/gtp", &headers);
        assert_eq!(&head[9..12], status, "{host} {origin}");
    }
    let (head, _) = server.request("/", "Host: other.test\r\n");
    assert!(head.starts_with("HTTP/1.1 403"));
}

#[test]
fn each_socket_has_its_own_engine_with_the_flags() {
    let server = Server::start("--game tictactoe --strategy rules");
    let (mut first, mut second) = (server.socket(), server.socket());
    assert_eq!(first.ask("7 genmove b"), "=7 B2");
    assert_eq!(first.ask("list_moves\n"), "= black B2");
    assert_eq!(second.ask("list_moves"), "=");
    assert_eq!(first.ask("quit"), "=");
    assert_eq!(first.reply(), "closed: The engine has quit.");
    assert_eq!(second.ask("game"), "= tictactoe");
}

#[test]
fn a_socket_reaches_no_file_and_no_more_than_the_flags_allow() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let server = Server::start("--hash 8 --threads 2");
    let mut socket = server.socket();
    for command in ["printsgf", "loadsgf", "set weights"] {
        let reply = socket.ask(&format!("{command} \"{}\"", path.display()));
        assert!(reply.starts_with('?'), "{reply}");
    }
    assert!(!path.exists());
    assert!(socket.ask("set hash 9").ends_with("the limit here is 8"));
    assert!(socket.ask("set threads 3").ends_with("the limit here is 2"));
}

#[test]
fn oversized_and_binary_messages_end_only_their_own_socket() {
    let server = Server::start("");
    let [mut long, mut huge, mut binary] = [(); 3].map(|()| server.socket());
    assert!(long.ask(&"x".repeat(100_000)).contains("line too long"));
    huge.announce(TEXT, 1 << 30);
    assert!(huge.reply().contains("at most 131072 bytes"));
    binary.send(BINARY, "name");
    assert_eq!(binary.reply(), "closed: GTP is sent as text.");
    assert_eq!(long.ask("name"), "= inarow");
}

#[test]
fn engines_are_limited_and_a_closed_socket_stops_its_search() {
    let server = Server::start("--move-time 1000 --hash 8");
    let mut sockets: Vec<Socket> = (0..8).map(|_| server.socket()).collect();
    for socket in &mut sockets {
        assert_eq!(socket.ask("play b K10"), "=");
    }
    let refusal = server.socket().reply();
    assert!(refusal.contains("All 8 engines are in use"), "{refusal}");

    let mut searching = sockets.pop().unwrap();
    searching.send(TEXT, "kata-genmove_analyze w 1");
    assert!(searching.receive().starts_with('='));
    drop(searching);
    // An engine gives up its place only when its thread ends.
    let deadline = Instant::now() + PATIENCE;
    while server.socket().ask("name") != "= inarow" {
        assert!(Instant::now() < deadline, "the search is still running");
    }
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let output = inarow_web(&format!("--port {port}")).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains(&format!("port {port}: it is in use")));
    assert!(message.contains("--port 0"), "{message}");
}
