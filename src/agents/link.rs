//! One client's connection: lines in and lines out, never blocking, and with a bound on everything.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::time::Instant;

use mio::event::Event;
use mio::net::TcpStream;
use serde_json::Value;

pub const LONGEST_LINE: usize = 64 << 10;
/// Bytes waiting to be sent, past which percepts are left out, and past which the client is dropped.
const BEHIND: usize = 256 << 10;
const HOPELESS: usize = 8 << 20;
/// Messages a second, and so also at once.
pub const MOST_MESSAGES: f32 = 2000.0;

pub enum Incoming {
    Line(Vec<u8>),
    TooLong,
    TooFrequent,
}

pub struct Connection {
    stream: TcpStream,
    inbox: VecDeque<u8>,
    /// How much of the inbox is known to hold no end of a line.
    searched: usize,
    outbox: VecDeque<u8>,
    /// Whether the socket may have more. It is told only once.
    readable: bool,
    /// Whether the client is known to have stopped sending, though not all may have been read, and has been written to since.
    hung_up: bool,
    probed: bool,
    /// Whether the rest of an oversized line is being thrown away.
    skipping: bool,
    allowance: f32,
    topped_up: Instant,
    /// Whether the client has finished sending.
    ended: bool,
    broken: bool,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        let (inbox, outbox) = Default::default();
        let allowance = MOST_MESSAGES;
        let topped_up = Instant::now();
        Self {
            stream,
            inbox,
            searched: 0,
            outbox,
            readable: true,
            hung_up: false,
            probed: false,
            skipping: false,
            allowance,
            topped_up,
            ended: false,
            broken: false,
        }
    }

    /// Whether nothing more will come from it.
    pub fn is_over(&self) -> bool {
        self.broken || self.ended && self.inbox.is_empty()
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }

    pub fn note(&mut self, event: &Event) {
        self.readable = true;
        self.hung_up |= event.is_read_closed();
        self.broken |= event.is_error();
    }

    pub fn probe_if_hung_up(&mut self, message: &Value) {
        if self.hung_up && !std::mem::replace(&mut self.probed, true) {
            self.send(message);
        }
    }

    pub fn has_input(&self) -> bool {
        !self.broken && (self.readable || self.searched < self.inbox.len())
    }

    pub fn close(&mut self) {
        self.flush();
        self.broken = true;
    }

    /// The next message, reading at most one buffer for it.
    pub fn receive(&mut self) -> Option<Incoming> {
        if self.end_of_line().is_none() {
            self.read();
        }
        let end = self.end_of_line().filter(|_| !self.broken);
        if end.is_none() && self.inbox.len() <= LONGEST_LINE {
            return None;
        }
        let line: Vec<u8> = self.inbox.drain(..end.map_or(self.inbox.len(), |end| end + 1)).collect();
        self.searched = 0;
        if std::mem::replace(&mut self.skipping, end.is_none()) {
            return None;
        }
        Some(match self.spend(1.0) {
            false => Incoming::TooFrequent,
            true if line.len() > LONGEST_LINE => Incoming::TooLong,
            true => Incoming::Line(line),
        })
    }

    fn end_of_line(&mut self) -> Option<usize> {
        self.searched += self.inbox.range(self.searched..).take_while(|&&byte| byte != b'\n').count();
        (self.searched < self.inbox.len()).then_some(self.searched)
    }

    fn read(&mut self) {
        let mut buffer = [0; 16 << 10];
        match self.readable.then(|| self.stream.read(&mut buffer)) {
            Some(Ok(0)) => {
                self.ended = true;
                self.readable = false;
                // A last line need not end in a newline.
                self.inbox.extend((!self.inbox.is_empty()).then_some(b'\n'));
            }
            Some(Ok(count)) => self.inbox.extend(&buffer[..count]),
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => self.readable = false,
            Some(Err(error)) => self.broken |= error.kind() != ErrorKind::Interrupted,
            None => {}
        }
    }

    /// Takes `cost` messages from its allowance, if it has that many.
    pub fn spend(&mut self, cost: f32) -> bool {
        let elapsed = std::mem::replace(&mut self.topped_up, Instant::now()).elapsed();
        self.allowance = (self.allowance + elapsed.as_secs_f32() * MOST_MESSAGES).min(MOST_MESSAGES);
        let can = self.allowance >= cost;
        self.allowance -= if can { cost } else { 0.0 };
        can
    }

    /// In lockstep the game goes as fast as the client, so the limit is for each step.
    pub fn renew_allowance(&mut self) {
        self.allowance = MOST_MESSAGES;
    }

    pub fn is_behind(&self) -> bool {
        self.outbox.len() > BEHIND
    }

    pub fn send(&mut self, message: &Value) {
        self.broken |= self.outbox.len() > HOPELESS;
        if !self.broken && serde_json::to_writer(&mut self.outbox, message).is_ok() {
            self.outbox.push_back(b'\n');
        }
    }

    pub fn flush(&mut self) {
        while !self.broken && !self.outbox.is_empty() {
            match self.stream.write(self.outbox.as_slices().0) {
                Ok(count @ 1..) => drop(self.outbox.drain(..count)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => self.broken = true,
            }
        }
    }
}
