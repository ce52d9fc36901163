//! The container of a BSP file: its header, and the records of each lump.

use std::fmt;

use glam::Vec3;

const LUMPS: usize = 15;
const HEADER_BYTES: usize = 4 + 8 * LUMPS;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BspError {
    #[error("not a BSP map: the file is empty")]
    Empty,
    #[error("not a BSP map: it does not start with version 29 or 30")]
    NotBsp,
    #[error("not a GoldSrc BSP map: it is in the {0} format")]
    OtherFormat(&'static str),
    #[error("truncated: the map needs {needed} bytes, but the file has {found}")]
    Truncated { needed: u64, found: usize },
    #[error("damaged: the {0} lump does not hold a whole number of records")]
    Ragged(Lump),
    #[error("damaged: it refers to record {index} of the {lump} lump, which has {count}")]
    BadIndex {
        lump: Lump,
        index: i32,
        count: usize,
    },
    #[error("damaged: the {0} lump has a loop, or is too deep")]
    Tangled(Lump),
    #[error("damaged: entity {index} {problem}")]
    Entity { index: usize, problem: &'static str },
}

/// The lumps that a server reads, by their place in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
    Textures = 2,
    Vertices = 3,
    Visibility = 4,
    Nodes = 5,
    Texinfo = 6,
    Faces = 7,
    Clipnodes = 9,
    Leaves = 10,
    Edges = 12,
    Surfedges = 13,
    Models = 14,
}

/// The length of each lump's records, in the header's order.
const RECORD_BYTES: [usize; LUMPS] = [1, 20, 1, 12, 1, 24, 40, 20, 1, 8, 28, 2, 4, 4, 64];

impl Lump {
    /// Checks a stored index into this lump.
    pub(super) fn index(self, index: i32, count: usize) -> Result<usize, BspError> {
        let checked = usize::try_from(index).ok().filter(|&index| index < count);
        checked.ok_or(BspError::BadIndex {
            lump: self,
            index,
            count,
        })
    }
}

impl fmt::Display for Lump {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Little-endian fields, by their byte offset.
#[derive(Clone, Copy)]
pub struct LumpRecord<'a>(pub &'a [u8]);

impl LumpRecord<'_> {
    fn field<const N: usize>(self, at: usize) -> [u8; N] {
        *self.0[at..]
            .first_chunk()
            .expect("the field is inside the record")
    }

    pub fn short(self, at: usize) -> i16 {
        i16::from_le_bytes(self.field(at))
    }

    pub fn unsigned_short(self, at: usize) -> i32 {
        u16::from_le_bytes(self.field(at)).into()
    }

    pub fn int(self, at: usize) -> i32 {
        i32::from_le_bytes(self.field(at))
    }

    pub fn float(self, at: usize) -> f32 {
        f32::from_le_bytes(self.field(at))
    }

    pub fn vector(self, at: usize) -> Vec3 {
        [at, at + 4, at + 8].map(|at| self.float(at)).into()
    }
}

pub struct BspLumps<'a>([&'a [u8]; LUMPS]);

impl<'a> BspLumps<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self, BspError> {
        match file {
            [] => return Err(BspError::Empty),
            [29 | 30, 0, 0, 0, ..] => {}
            [b'B', b'S', b'P', b'2', ..] => return Err(BspError::OtherFormat("BSP2")),
            [b'V', b'B', b'S', b'P', ..] => return Err(BspError::OtherFormat("Source")),
            [b'I', b'B', b'S', b'P', ..] => return Err(BspError::OtherFormat("Quake II or III")),
            _ => return Err(BspError::NotBsp),
        }
        let truncated = |needed| BspError::Truncated {
            needed,
            found: file.len(),
        };
        let header = LumpRecord(
            file.get(..HEADER_BYTES)
                .ok_or(truncated(HEADER_BYTES as u64))?,
        );
        let spans: [_; LUMPS] = std::array::from_fn(|lump| {
            let [start, length] =
                [4, 8].map(|at| u64::from(header.int(at + 8 * lump).cast_unsigned()));
            if length == 0 {
                0..0
            } else {
                start..start + length
            }
        });
        let needed = spans.iter().fold(0, |end, span| span.end.max(end));
        if needed > file.len() as u64 {
            return Err(truncated(needed));
        }
        let mut lumps = spans.map(|span| &file[span.start as usize..span.end as usize]);
        // Blue Shift swaps the entities and the planes.
        let is_text = |lump: &[u8]| lump.windows(11).any(|word| word == b"\"classname\"");
        if !is_text(lumps[0]) && is_text(lumps[1]) {
            lumps.swap(0, 1);
        }

        use Lump::*;
        let recorded = [
            Planes, Vertices, Nodes, Texinfo, Faces, Clipnodes, Leaves, Edges, Surfedges, Models,
        ];
        let is_ragged = |&lump: &Lump| {
            !lumps[lump as usize]
                .len()
                .is_multiple_of(RECORD_BYTES[lump as usize])
        };
        match recorded.into_iter().find(is_ragged) {
            Some(lump) => Err(BspError::Ragged(lump)),
            None => Ok(Self(lumps)),
        }
    }

    pub fn bytes(&self, lump: Lump) -> &'a [u8] {
        self.0[lump as usize]
    }

    pub fn records(&self, lump: Lump) -> impl ExactSizeIterator<Item = LumpRecord<'a>> + use<'a> {
        self.bytes(lump)
            .chunks_exact(RECORD_BYTES[lump as usize])
            .map(LumpRecord)
    }

    pub fn record(&self, lump: Lump, index: i32) -> Result<LumpRecord<'a>, BspError> {
        let length = RECORD_BYTES[lump as usize];
        let index = lump.index(index, self.bytes(lump).len() / length)?;
        Ok(LumpRecord(&self.bytes(lump)[index * length..][..length]))
    }
}
