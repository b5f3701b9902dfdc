//! Writing a module in its binary form.

use std::io;

use crate::{BuildError, Module};

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;

impl Module {
    /// The module's words, or the first misuse of the builder.
    pub fn encode(&self) -> Result<Vec<u32>, BuildError> {
        self.check()?;
        let mut words = Vec::with_capacity(self.word_count());
        words.extend(self.header());
        self.buffers().for_each(|buffer| words.extend_from_slice(buffer));
        Ok(words)
    }

    /// As [`Module::encode`], in little-endian bytes: the contents of a `.spv` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, BuildError> {
        self.check()?;
        let mut words = Vec::with_capacity(self.word_count());
        words.extend(self.header().map(u32::to_le_bytes));
        self.buffers().for_each(|buffer| words.extend(buffer.iter().map(|word| word.to_le_bytes())));
        Ok(words.into_flattened())
    }

    /// Writes the [bytes](Module::to_bytes) in large pieces, without holding them all.
    ///
    /// After a misuse of the builder nothing is written, and the error, of the kind `InvalidData`, holds the [`BuildError`].
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        const PIECE: usize = 1 << 14;
        self.check().map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        let mut piece = Vec::with_capacity(self.word_count().min(2 * PIECE));
        piece.extend(self.header().map(u32::to_le_bytes));
        for words in self.buffers().flat_map(|buffer| buffer.chunks(PIECE)) {
            piece.extend(words.iter().map(|word| word.to_le_bytes()));
            if piece.len() >= PIECE {
                out.write_all(piece.as_flattened())?;
                piece.clear();
            }
        }
        out.write_all(piece.as_flattened())
    }

    fn word_count(&self) -> usize {
        HEADER_WORDS + self.buffers().map(<[u32]>::len).sum::<usize>()
    }

    fn header(&self) -> [u32; HEADER_WORDS] {
        let version = u32::from_be_bytes([0, self.version.major(), self.version.minor(), 0]);
        [MAGIC, version, self.generator, self.bound(), self.schema]
    }
}
