//! The blocks that are written, and their abbreviations.

use crate::codes::{block, constant, function, metadata, other, types};
use crate::stream::Operand::{self, Array, Blob, Char6, Fixed, Literal, Vbr};
use crate::stream::{BlockFormat, Encoder};

pub(super) struct Formats {
    pub(super) top: BlockFormat,
    pub(super) identification: BlockFormat,
    pub(super) module: BlockFormat,
    info: BlockFormat,
    pub(super) types: BlockFormat,
    pub(super) attribute_groups: BlockFormat,
    pub(super) attribute_lists: BlockFormat,
    pub(super) constants: BlockFormat,
    pub(super) attachment_kinds: BlockFormat,
    pub(super) bundle_tags: BlockFormat,
    pub(super) sync_scopes: BlockFormat,
    pub(super) metadata: BlockFormat,
    pub(super) function: BlockFormat,
    pub(super) names: BlockFormat,
    pub(super) attachments: BlockFormat,
    pub(super) strings: BlockFormat,
}

const V6: Operand = Vbr(6);
const V8: Operand = Vbr(8);
const BYTE: Operand = Fixed(8);

impl Formats {
    #[rustfmt::skip]
    pub(super) fn new(type_count: usize) -> Self {
        let ty = Fixed(type_count.max(1).ilog2() as u8 + 1);
        let plain = |id| BlockFormat::new(id, &[]);
        Self {
            top: plain(u32::MAX),
            identification: plain(block::IDENTIFICATION),
            module: plain(block::MODULE),
            info: plain(block::INFO),
            attribute_groups: plain(block::ATTRIBUTE_GROUPS),
            attribute_lists: plain(block::ATTRIBUTE_LISTS),
            attachment_kinds: plain(block::METADATA_KINDS),
            bundle_tags: plain(block::BUNDLE_TAGS),
            sync_scopes: plain(block::SYNC_SCOPES),
            strings: BlockFormat::new(block::STRINGS, &[(other::STRING, &[Blob])]),
            attachments: BlockFormat::new(block::ATTACHMENTS, &[(metadata::ATTACHMENT, &[V8, Vbr(4), V8])]),
            types: BlockFormat::new(block::TYPES, &[
                (types::NAME, &[Array, Char6]), (types::NAME, &[Array, BYTE]),
                (types::FUNCTION, &[Fixed(1), Array, ty]), (types::NAMED_STRUCT, &[Fixed(1), Array, ty]),
            ]),
            names: BlockFormat::new(block::NAMES, &[
                (other::VALUE_NAME, &[V8, Array, Char6]), (other::VALUE_NAME, &[V8, Array, BYTE]),
                (other::BLOCK_NAME, &[V8, Array, Char6]), (other::BLOCK_NAME, &[V8, Array, BYTE]),
            ]),
            constants: BlockFormat::new(block::CONSTANTS, &[
                (constant::SET_TYPE, &[ty]), (constant::NULL, &[]), (constant::UNDEF, &[]), (constant::POISON, &[]),
                (constant::INT, &[V8]), (constant::FLOAT, &[Fixed(32)]), (constant::AGGREGATE, &[Array, V8]),
                (constant::STRING, &[Array, BYTE]), (constant::C_STRING, &[Array, Fixed(7)]),
                (constant::C_STRING, &[Array, BYTE]), (constant::CAST, &[Fixed(4), ty, V8]),
            ]),
            metadata: BlockFormat::new(block::METADATA, &[
                (metadata::STRINGS, &[V6, V6, Blob]), (metadata::NAME, &[Array, BYTE]), (metadata::VALUE, &[ty, V8]),
                (irtool_ir::MdKind::Location.code(), &[Fixed(1), V8, V6, V8, Array, V6]),
            ]),
            function: BlockFormat::new(block::FUNCTION, &[
                (function::LOAD, &[V6, ty, Vbr(4), Literal(0)]), (function::STORE, &[V6, V6, Vbr(4), Literal(0)]),
                (function::BINARY, &[V6, V6, Fixed(4)]), (function::BINARY, &[V6, V6, Fixed(4), Fixed(2)]),
                (function::BINARY, &[V6, V6, Fixed(4), BYTE]), (function::CAST, &[V6, ty, Fixed(4)]),
                (function::CAST, &[V6, ty, Fixed(4), Fixed(2)]), (function::COMPARE, &[V6, V6, Fixed(6)]),
                (function::GEP, &[Fixed(3), ty, Array, V6]), (function::CALL, &[V6, Fixed(16), ty, Array, V6]),
                (function::CALL, &[V6, Fixed(18), Array, V6]), (function::ALLOCA, &[ty, ty, V8, BYTE]),
                (function::BR, &[V6]), (function::BR, &[V6, V6, V6]), (function::RET, &[]), (function::RET, &[V6]),
                (function::PHI, &[ty, Array, V6]), (function::SELECT, &[V6, V6, V6]),
                (function::EXTRACT_ELEMENT, &[V6, V6]), (function::INSERT_ELEMENT, &[V6, V6, V6]),
                (function::SHUFFLE, &[V6, V6, V6]), (function::EXTRACT_VALUE, &[V6, Vbr(3)]),
                (function::UNREACHABLE, &[]), (function::BLOCK_COUNT, &[V6]), (function::SAME_LOCATION, &[]),
                (function::LOCATION, &[V8, V6, V8, Literal(0)]), (function::LOCATION, &[V8, V6, V8, V8]),
                (function::DEBUG_SIMPLE_VALUE, &[V8, V8, V8, V6]),
            ]),
        }
    }

    /// Defines the abbreviations of the blocks inside a module.
    pub(super) fn share<'f>(&'f self, out: &mut Encoder<'f>) {
        let formats = [&self.types, &self.constants, &self.metadata, &self.function, &self.names, &self.attachments];
        out.block_info(&self.info, &formats);
    }
}
