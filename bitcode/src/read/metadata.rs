//! A block of metadata. One pass numbers its strings, values and nodes, so that nodes can then be made in any order.

use irtool_ir::{Attachment, Context, MdNode, Metadata, Symbol, parallel};

use super::function::MAX_ITEMS;
use super::{Numbered, Tables, Typed};
use crate::codes::metadata;
use crate::error::{Result, ensure, fault};
use crate::stream::{Bits, Cursor, Record};

/// The most values in a `DIArgList`, each use of which is a copy. LLVM's passes stop at 16.
const MAX_ARG_LIST: usize = 256;

/// What a number of metadata stands for.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Plain(Metadata),
    /// An argument or an instruction, by its number.
    Local(u32),
    /// A `DIArgList`: the start and the length of its run in the function's pool.
    List(u32, u32),
}

pub(super) struct MetadataTable<'t> {
    pub(super) entries: Numbered<'t, Entry>,
    pub(super) lists: Vec<u64>,
}

/// A record that the first pass leaves to its caller.
pub(super) enum Left {
    Node,
    /// One that gets no number: a name, named metadata, or an attachment of a global.
    Unnumbered,
}

impl<'t> MetadataTable<'t> {
    pub(super) fn after(shared: &'t [Entry]) -> Self {
        Self { entries: Numbered::after(shared), lists: Vec::new() }
    }

    #[inline]
    pub(super) fn entry(&self, id: u64) -> Result<Entry> {
        self.entries.get(id).ok_or_else(|| fault!("metadata {id} is not defined"))
    }

    /// What can be the operand of a node.
    #[inline]
    pub(super) fn plain(&self, id: u64) -> Result<Metadata> {
        match self.entry(id)? {
            Entry::Plain(operand) => Ok(operand),
            _ => Err(fault!("metadata {id} is a function's value, which a node cannot hold")),
        }
    }

    /// The same, numbered from 1, where 0 is `null`.
    #[inline]
    pub(super) fn or_null(&self, id: u64) -> Result<Metadata> {
        id.checked_sub(1).map_or(Ok(Metadata::NULL), |id| self.plain(id))
    }

    #[inline]
    pub(super) fn node(&self, id: u64) -> Result<MdNode> {
        self.plain(id)?.as_node().ok_or_else(|| fault!("metadata {id} is not a node"))
    }

    /// Pairs of a kind and a node.
    pub(super) fn attachments(&self, tables: &Tables, pairs: &[u64]) -> impl Iterator<Item = Result<Attachment>> {
        pairs.chunks_exact(2).map(|pair| {
            let kind = tables.attachment_kinds.get(&pair[0]);
            let kind = kind.ok_or_else(|| fault!("attachment kind {} is not defined", pair[0]))?;
            Ok(Attachment::new(*kind, self.node(pair[1])?))
        })
    }

    /// Numbers the records of a block. Returns the nodes that it reserved, one for each [`Left::Node`].
    pub(super) fn number(
        &mut self,
        ctx: &Context,
        cursor: &mut Cursor<'_, '_>,
        operands: &mut Vec<u64>,
        values: &Numbered<'_, Typed>,
        mut leave: impl FnMut(Left, u32, Record<'_>, &Cursor<'_, '_>),
    ) -> Result<Vec<MdNode>> {
        let (first, mut count) = (self.entries.own.len(), 0);
        cursor.records(operands, |code, mut record, cursor| {
            ensure!(self.entries.len() < MAX_ITEMS, "there is too much metadata");
            let entry = match code {
                metadata::INDEX_OFFSET | metadata::INDEX => return Ok(()),
                metadata::STRINGS => return self.strings(ctx, record, cursor.blob()),
                metadata::NAME | metadata::NAMED | metadata::GLOBAL_ATTACHMENT | metadata::KIND => {
                    leave(Left::Unnumbered, code, record, cursor);
                    return Ok(());
                }
                metadata::VALUE => {
                    let [_, id] = record.array()?;
                    match values.get(id).and_then(|typed| typed.value.as_const()) {
                        Some(constant) => Entry::Plain(constant.into()),
                        None => Entry::Local(u32::try_from(id).unwrap_or(u32::MAX)),
                    }
                }
                metadata::ARG_LIST => {
                    let (start, length) = (self.lists.len(), record.rest().len());
                    ensure!(length <= MAX_ARG_LIST, "a `DIArgList` has more than {MAX_ARG_LIST} values");
                    self.lists.extend_from_slice(record.rest());
                    Entry::List(start as u32, length as u32)
                }
                _ => {
                    leave(Left::Node, code, record, cursor);
                    count += 1;
                    Entry::Plain(Metadata::ABSENT)
                }
            };
            self.entries.own.push(entry);
            Ok(())
        })?;
        ensure!(ctx.node_count() + count < 2 * MAX_ITEMS, "there is too much metadata");
        let nodes: Vec<_> = ctx.reserve_nodes(count).collect();
        let places =
            self.entries.own[first..].iter_mut().filter(|entry| matches!(entry, Entry::Plain(Metadata::ABSENT)));
        places.zip(&nodes).for_each(|(entry, &node)| *entry = Entry::Plain(node.into()));
        Ok(nodes)
    }

    /// The blob has the lengths of the strings, and then their characters.
    fn strings(&mut self, ctx: &Context, mut record: Record<'_>, blob: &[u8]) -> Result<()> {
        let cut_short = || fault!("the strings of metadata are cut short");
        let [count, offset] = record.array()?;
        let parts = usize::try_from(offset).ok().and_then(|offset| blob.split_at_checked(offset));
        let (lengths, mut characters) = parts.filter(|_| count <= offset * 8 / 6).ok_or_else(cut_short)?;
        let mut lengths = Bits::new(lengths, 0);
        let mut next = || characters.split_off(..usize::try_from(lengths.vbr(6)).ok()?);
        let texts = (0..count).map(|_| next().ok_or_else(cut_short)).collect::<Result<Vec<_>>>()?;
        let intern = |_: &mut (), texts: &[&[u8]]| texts.iter().map(|text| ctx.symbol(text)).collect::<Vec<Symbol>>();
        let symbols = parallel::map(&texts, |_| 1, || (), intern);
        self.entries.own.extend(symbols.into_iter().flatten().map(|symbol| Entry::Plain(symbol.into())));
        Ok(())
    }
}
