//! A server of the test's own on a free port, and clients of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::program::Folder;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub folder: Folder,
    process: Child,
    out: BufReader<ChildStdout>,
    address: String,
}

pub struct Client(BufReader<TcpStream>);

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Server {
    pub fn start(level: &str, flags: &str) -> Self {
        let folder = Folder::new();
        let mut command = folder
            .write("level.ron", level)
            .command(&format!("serve level.ron --listen 0 --once --json {flags}"));
        let mut process = command
            .env_remove("IRONWILL_TOKEN")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut out = BufReader::new(process.stdout.take().unwrap());
        Self {
            address: address_from(&mut out),
            folder,
            process,
            out,
        }
    }

    pub fn connect(&self) -> Client {
        Client::connect(&self.address)
    }

    /// A client that has said hello, and holds what `claim` asks for.
    pub fn join(&self, claim: Value) -> Client {
        self.connect().join(claim)
    }

    /// What it prints when it stops.
    pub fn report(&mut self) -> Value {
        let mut text = String::new();
        self.out.read_to_string(&mut text).unwrap();
        assert!(self.process.wait().unwrap().success());
        serde_json::from_str(&text).unwrap()
    }
}

pub fn address_from(out: &mut impl BufRead) -> String {
    let mut line = String::new();
    out.read_line(&mut line).unwrap();
    line.trim()
        .strip_prefix("listening on ")
        .unwrap()
        .to_owned()
}

impl Client {
    pub fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream
            .set_read_timeout(Some(PATIENCE))
            .and(stream.set_nodelay(true))
            .unwrap();
        Self(BufReader::new(stream))
    }

    pub fn join(mut self, mut claim: Value) -> Self {
        claim["type"] = json!("claim");
        self.send(json!({"type": "hello", "protocol": 1}))
            .send(claim);
        assert_eq!(
            (&self.next()["type"], &self.next()["type"]),
            (&json!("welcome"), &json!("claimed"))
        );
        self
    }

    pub fn write(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.0.get_mut().write_all(bytes)
    }

    pub fn send(&mut self, message: Value) -> &mut Self {
        self.write(format!("{message}\n").as_bytes()).unwrap();
        self
    }

    /// `Null` once the server has closed the connection.
    pub fn next(&mut self) -> Value {
        let mut line = String::new();
        match self.0.read_line(&mut line) {
            Ok(0) => Value::Null,
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionReset => Value::Null,
            read => read.map(|_| serde_json::from_str(&line).unwrap()).unwrap(),
        }
    }

    /// The next message of this type.
    pub fn until(&mut self, sort: &str) -> Value {
        std::iter::repeat_with(|| self.next())
            .find(|message| message["type"] == sort || message.is_null())
            .unwrap()
    }

    pub fn step(&mut self, ticks: u32) -> Value {
        self.send(json!({"type": "step", "ticks": ticks}))
            .until("percept")
    }

    /// The code of the error that `message` gets.
    pub fn error_for(&mut self, message: Value) -> Value {
        self.send(message).until("error")["code"].take()
    }
}
