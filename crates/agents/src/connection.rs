//! One client's connection. It reads and writes lines without blocking, and limits every buffer and
//! the message rate.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::time::Instant;

use mio::event::Event;
use mio::net::TcpStream;
use serde_json::Value;

pub const MAX_LINE_BYTES: usize = 64 << 10;
/// The unsent bytes above which percepts are skipped, and above which the client is dropped.
const BACKLOG_SKIP_BYTES: usize = 256 << 10;
const BACKLOG_DROP_BYTES: usize = 8 << 20;
/// The rate limit, which is also the largest burst.
pub const MAX_MESSAGES_PER_SECOND: f32 = 2000.0;

pub enum Incoming {
    Line(Vec<u8>),
    TooLong,
    TooFrequent,
}

pub struct Connection {
    stream: TcpStream,
    inbox: VecDeque<u8>,
    /// How many bytes at the start of the inbox are known to hold no newline.
    scanned: usize,
    outbox: VecDeque<u8>,
    /// Whether the socket may have more to read. Polling is edge-triggered, so this must be
    /// remembered.
    readable: bool,
    /// Whether the client has closed its sending side, perhaps with input still unread. `probed`
    /// says whether it has been written to since.
    hung_up: bool,
    probed: bool,
    /// Whether the rest of an oversized line is being thrown away.
    skipping: bool,
    budget: f32,
    last_refill: Instant,
    /// Whether reading has reached the end of the stream.
    ended: bool,
    broken: bool,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        let (inbox, outbox) = Default::default();
        let budget = MAX_MESSAGES_PER_SECOND;
        let last_refill = Instant::now();
        Self {
            stream,
            inbox,
            scanned: 0,
            outbox,
            readable: true,
            hung_up: false,
            probed: false,
            skipping: false,
            budget,
            last_refill,
            ended: false,
            broken: false,
        }
    }

    /// Whether no more messages will come from the client.
    pub fn is_finished(&self) -> bool {
        self.broken || self.ended && self.inbox.is_empty()
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }

    pub fn handle_event(&mut self, event: &Event) {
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
        !self.broken && (self.readable || self.scanned < self.inbox.len())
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
        if end.is_none() && self.inbox.len() <= MAX_LINE_BYTES {
            return None;
        }
        let line: Vec<u8> = self
            .inbox
            .drain(..end.map_or(self.inbox.len(), |end| end + 1))
            .collect();
        self.scanned = 0;
        if std::mem::replace(&mut self.skipping, end.is_none()) {
            return None;
        }
        Some(match self.try_spend(1.0) {
            false => Incoming::TooFrequent,
            true if line.len() > MAX_LINE_BYTES => Incoming::TooLong,
            true => Incoming::Line(line),
        })
    }

    fn end_of_line(&mut self) -> Option<usize> {
        self.scanned += self
            .inbox
            .range(self.scanned..)
            .take_while(|&&byte| byte != b'\n')
            .count();
        (self.scanned < self.inbox.len()).then_some(self.scanned)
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

    /// Takes `cost` messages from the rate limit's budget. Returns false if there are not that
    /// many.
    pub fn try_spend(&mut self, cost: f32) -> bool {
        let elapsed = std::mem::replace(&mut self.last_refill, Instant::now()).elapsed();
        self.budget = (self.budget + elapsed.as_secs_f32() * MAX_MESSAGES_PER_SECOND)
            .min(MAX_MESSAGES_PER_SECOND);
        let can_afford = self.budget >= cost;
        self.budget -= if can_afford { cost } else { 0.0 };
        can_afford
    }

    /// In lockstep the game goes as fast as the client, so the limit is for each step.
    pub fn refill_budget(&mut self) {
        self.budget = MAX_MESSAGES_PER_SECOND;
    }

    pub fn is_behind(&self) -> bool {
        self.outbox.len() > BACKLOG_SKIP_BYTES
    }

    pub fn send(&mut self, message: &Value) {
        self.broken |= self.outbox.len() > BACKLOG_DROP_BYTES;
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
