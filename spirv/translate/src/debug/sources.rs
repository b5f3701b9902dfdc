//! Source files, and places in them.

use irtool_ir::{Context, Field, Id as _, MdKind, MdNode};
use irtool_spirv::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::emit::{self, MAX_STRING, Op, Operands};

/// A source file.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// Its `DebugSource`.
    pub(super) id: Id,
    /// The `OpString` of its path.
    pub(super) path: Id,
}

/// The directory and the name of a `DIFile`, joined.
fn path(ctx: &Context, file: MdNode) -> Vec<u8> {
    let (directory, name): (&[u8], &[u8]) = (file.text(ctx, Field::Directory), file.text(ctx, Field::Filename));
    match (directory, name) {
        ([], _) | (_, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]) => name.to_vec(),
        ([.., b'/' | b'\\'], _) => [directory, name].concat(),
        _ => [directory, b"/", name].concat(),
    }
}

/// The paths of the files that come with their text, and that some node refers to a place past the end of.
fn outgrown_files(ctx: &Context) -> FxHashSet<Vec<u8>> {
    let nodes = || (0..ctx.node_count()).map(MdNode::from_index);
    let mut widths: FxHashMap<Vec<u8>, Vec<usize>> = FxHashMap::default();
    let mut outgrown = FxHashSet::default();
    for file in nodes().filter(|file| file.kind(ctx) == MdKind::File && !file.text(ctx, Field::Source).is_empty()) {
        let lines: Vec<usize> = file.text(ctx, Field::Source).split(|&byte| byte == b'\n').map(<[u8]>::len).collect();
        if *widths.entry(path(ctx, file)).or_insert_with(|| lines.clone()) != lines {
            outgrown.insert(path(ctx, file));
        }
    }
    for node in nodes().filter(|node| node.line(ctx) != 0) {
        let Some(path) = node.file(ctx).map(|file| path(ctx, file)) else { continue };
        let Some(lines) = widths.get(&path) else { continue };
        if lines.get(node.line(ctx) as usize - 1).is_none_or(|&width| node.column(ctx) as usize > width + 1) {
            outgrown.insert(path);
        }
    }
    outgrown
}

impl Describer<'_, '_> {
    /// The source, the line and the column of a node. A node with no file has no line.
    pub(super) fn place(&mut self, node: MdNode) -> (Id, u32, u32) {
        let source = self.source(node).id;
        if node.file(self.ctx).is_none() {
            (source, 0, 0)
        } else {
            (source, node.line(self.ctx), node.column(self.ctx))
        }
    }

    /// The file of a node, or else that of the compile unit.
    pub(super) fn source(&mut self, node: MdNode) -> Source {
        let file = node.file(self.ctx).or(self.unit.file(self.ctx)).unwrap_or(self.unit);
        if let Some(&source) = self.info.sources.get(&file) {
            return source;
        }
        let path_bytes = path(self.ctx, file);
        let path = emit::string(self.writer.out, &path_bytes);
        let source = match self.sources_by_path.get(&path) {
            Some(&source) => source,
            None => Source { id: self.new_source(file, path, &path_bytes), path },
        };
        self.sources_by_path.insert(path, source);
        self.info.sources.insert(file, source);
        source
    }

    fn new_source(&mut self, file: MdNode, path_id: Id, path: &[u8]) -> Id {
        let (ctx, set) = (self.ctx, self.set());
        let text = emit::clean(file.text(ctx, Field::Source));
        // A place outside the text would make the module invalid, and only the shader sets can continue a long text.
        let fits = !set.is_opencl() || text.len() <= MAX_STRING;
        let has_text =
            !text.is_empty() && fits && !self.outgrown_files.get_or_insert_with(|| outgrown_files(ctx)).contains(path);
        let mut rest = if has_text { &text[..] } else { "" };
        let mut pieces = std::iter::from_fn(|| {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_STRING));
            (!piece.is_empty()).then_some(piece.as_bytes())
        });

        let mut operands = Operands::new().id(path_id);
        let checksum = file.text(ctx, Field::Checksum);
        if set.is_200() && !checksum.is_empty() {
            // LLVM counts the kinds from 1.
            operands = operands.number(file.number(ctx, Field::ChecksumKind).saturating_sub(1) as u32).text(checksum);
        } else if set.is_200() && has_text {
            operands = operands.id(None).id(None);
        }
        let id = self.writer.emit(Op::DebugSource, pieces.next().into_iter().fold(operands, Operands::text));
        for piece in pieces {
            self.emit(Op::DebugSourceContinued, Operands::new().text(piece));
        }
        id
    }
}
