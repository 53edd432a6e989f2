//! Files that travel together as one zip.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::path::ZipFilePath;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use crate::{Diagnostic, Source, storage};

/// The most that a zip may hold, before and after unpacking.
const MAX_BYTES: u64 = 400 << 20;

/// Files by their paths, which have `/` between their parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Archive(pub BTreeMap<String, Vec<u8>>);

impl Archive {
    /// Whether `path` is named as a zip is.
    pub fn is_zip(path: &Path) -> bool {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    }

    /// Unpacks the zip at `path`. Errors call it `name`. No path in the result leads out of it.
    pub fn read(path: &Path, name: &str) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        let read = storage()
            .open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| {
            Diagnostic::of_file(
                name,
                format!("cannot read the file: {error}"),
                "check the path",
            )
        })?;
        Self::unzip(&bytes).map_err(|error| {
            let fix = "use another copy of it, or unpack it and open the level";
            Diagnostic::of_file(name, format!("the zip cannot be unpacked: {error}"), fix)
        })
    }

    fn unzip(bytes: &[u8]) -> Result<Self, Box<dyn Error>> {
        let zip = ZipArchive::from_slice(bytes)?;
        let mut entries = zip.entries();
        let mut files = BTreeMap::new();
        let mut room = MAX_BYTES;
        while let Some(header) = entries.next_entry()? {
            let written = String::from_utf8_lossy(header.file_path().as_bytes());
            let path = ZipFilePath::from_str(&written).as_str().to_owned();
            // macOS leaves a file of its own beside each real one.
            if path
                .split('/')
                .any(|part| ["", ".", ".."].contains(&part) || part.starts_with("._"))
            {
                continue;
            }
            let entry = zip.get_entry(header.wayfinder())?;
            let unpacked: Box<dyn Read> = match header.compression_method() {
                CompressionMethod::STORE => Box::new(entry.data()),
                CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
                _ => return Err(format!("{path} is not packed in the usual way").into()),
            };
            let mut contents = Vec::new();
            let length = entry
                .verifying_reader(unpacked)
                .take(room + 1)
                .read_to_end(&mut contents)? as u64;
            room = room
                .checked_sub(length)
                .ok_or_else(|| format!("it holds more than {} MB", MAX_BYTES >> 20))?;
            files.insert(path, contents);
        }
        Ok(Self(files))
    }

    /// The bytes of its zip.
    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipArchiveWriter::new(Vec::new());
        for (path, bytes) in &self.0 {
            let file = zip
                .new_file(path.as_str())
                .compression_method(CompressionMethod::DEFLATE);
            let (mut entry, config) = file.start().map_err(io::Error::other)?;
            let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
            writer.write_all(bytes)?;
            let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
            encoder.finish()?;
            entry.finish(descriptor).map_err(io::Error::other)?;
        }
        zip.finish().map_err(io::Error::other)
    }
}

impl Archive {
    /// The paths of the levels in it.
    pub fn levels(&self) -> Vec<&str> {
        let is_level = |(path, bytes): &(&String, &Vec<u8>)| {
            path.to_lowercase().ends_with(".ron")
                && Source::from_bytes(path, bytes).is_ok_and(|text| text.is_level())
        };
        self.0
            .iter()
            .filter(is_level)
            .map(|(path, _)| path.as_str())
            .collect()
    }

    /// The path of its level, if it has just one. Errors call it `name`.
    pub fn only_level(&self, name: &str) -> Result<&str, Diagnostic> {
        match self.levels()[..] {
            [level] => Ok(level),
            [] => Err(Diagnostic::of_file(
                name,
                "there is no level in this zip",
                "put the level's .ron file in it",
            )),
            ref all => {
                let cause = format!("this zip holds {} levels", all.len());
                Err(Diagnostic::of_file(
                    name,
                    cause,
                    "unpack it and name one, or drop it on the game's window",
                ))
            }
        }
    }
}
