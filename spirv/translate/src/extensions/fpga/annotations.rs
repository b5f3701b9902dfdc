//! Annotations such as `{memory:MLAB}{numbanks:2}` or `{6442:"0,1"}`, whose blocks name or number decorations: of
//! memories, of loads and stores, of buffer locations, of latencies and of cache controls.

use irtool_spirv::grammar::{OperandKind, Quantifier};
use irtool_spirv::{Capability as C, Decoration, Id, OperandList};

use crate::emit::{EmitHooks, Emitter};
use crate::error::{Error, Result};
use crate::plan::{Activation, Settings};

/// The capabilities whose decorations an annotation can ask for.
const CAPABILITIES: [C; 5] = [
    C::FPGAMemoryAttributesINTEL,
    C::FPGAMemoryAccessesINTEL,
    C::FPGABufferLocationINTEL,
    C::FPGALatencyControlINTEL,
    C::CacheControlsINTEL,
];

const NAMES: [(&str, Decoration); 13] = [
    ("bank_bits", Decoration::BankBitsINTEL),
    ("bankwidth", Decoration::BankwidthINTEL),
    ("force_pow2_depth", Decoration::ForcePow2DepthINTEL),
    ("max_replicates", Decoration::MaxReplicatesINTEL),
    ("memory", Decoration::MemoryINTEL),
    ("merge", Decoration::MergeINTEL),
    ("numbanks", Decoration::NumbanksINTEL),
    ("private_copies", Decoration::MaxPrivateCopiesINTEL),
    ("register", Decoration::RegisterINTEL),
    ("simple_dual_port", Decoration::SimpleDualPortINTEL),
    ("stride_size", Decoration::StridesizeINTEL),
    ("true_dual_port", Decoration::TrueDualPortINTEL),
    ("word_size", Decoration::WordsizeINTEL),
];

/// What the bits of `{params:N}` ask of a load or a store, from the lowest.
const ACCESS_BITS: [Decoration; 4] = [
    Decoration::BurstCoalesceINTEL,
    Decoration::CacheSizeINTEL,
    Decoration::DontStaticallyCoalesceINTEL,
    Decoration::PrefetchINTEL,
];

pub(crate) struct Annotations;

impl Activation for Annotations {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        CAPABILITIES.iter().any(|&capability| settings.target.supports(capability))
    }
}

impl EmitHooks for Annotations {
    fn annotation(&self, t: &mut Emitter<'_>, target: Id, text: &str) -> Result<Option<()>> {
        let Some(blocks) = blocks(text) else { return Ok(None) };
        let cache_size = blocks.iter().find_map(|block| block.strip_prefix("cache-size:")).unwrap_or("0");
        let (mut wanted, mut others) = (Vec::new(), Vec::new());
        for &block in &blocks {
            match decorations(t.settings, block, cache_size) {
                Some(decorations) => wanted.extend(decorations),
                None => others.push(block),
            }
        }
        if others.len() == blocks.len() {
            return Ok(None);
        }
        // Compilers write the default kind of memory even beside another.
        wanted.sort_by_key(|&(decoration, values)| decoration == Decoration::MemoryINTEL && values.contains("DEFAULT"));
        for (decoration, values) in wanted {
            let wrong = || Error::new(format_args!("the annotation `{text}` lacks the parameters of {decoration:?}"));
            let parameters = parameters(decoration, values).ok_or_else(wrong)?;
            let has_level =
                matches!(decoration, Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL);
            let level = if has_level { parameters.words()[0] } else { 0 };
            // The first of each kind stays.
            if t.locals.annotated.insert((target, decoration, level)) {
                t.out.decorate(target, (decoration, parameters));
            }
        }
        others.into_iter().for_each(|block| t.user_semantic(target, &format!("{{{block}}}")));
        Ok(Some(()))
    }
}

/// What is inside each pair of braces, if the text is nothing else.
fn blocks(text: &str) -> Option<Vec<&str>> {
    Some(text.strip_prefix('{')?.strip_suffix('}')?.split("}{").collect())
}

/// The decorations that a block stands for, each with its values, if the options allow them.
fn decorations<'a>(settings: &Settings<'_>, block: &'a str, cache_size: &'a str) -> Option<Vec<(Decoration, &'a str)>> {
    let has_accesses = settings.target.supports(C::FPGAMemoryAccessesINTEL);
    let decoration = match block.split_once(':').unwrap_or((block, "")) {
        ("cache-size", _) if has_accesses => return Some(Vec::new()),
        ("params", bits) if has_accesses => {
            let bits: u32 = bits.parse().ok()?;
            let chosen = (0..).zip(ACCESS_BITS).filter(|(bit, _)| bits >> bit & 1 != 0);
            let size = |decoration| if decoration == Decoration::CacheSizeINTEL { cache_size } else { "0" };
            return Some(chosen.map(|(_, decoration)| (decoration, size(decoration))).collect());
        }
        ("pump", "1") => (Decoration::SinglepumpINTEL, ""),
        ("pump", "2") => (Decoration::DoublepumpINTEL, ""),
        (name, values) => {
            let named = NAMES.iter().find(|row| row.0 == name).map(|row| row.1);
            (named.or_else(|| name.parse().ok().map(Decoration))?, values)
        }
    };
    let entry = decoration.0.entry().filter(|&entry| settings.provides(Some(entry)))?;
    entry.capabilities().iter().any(|capability| CAPABILITIES.contains(capability)).then(|| vec![decoration])
}

/// Values are parted by commas or colons, and quotes mean nothing. A decoration with no parameters ignores them.
fn parameters(decoration: Decoration, values: &str) -> Option<OperandList> {
    let mut values = values.split([',', ':']).map(|value| value.trim_matches(['"', ' ']));
    let mut list = OperandList::new();
    for spec in decoration.entry()?.operands() {
        let more = if spec.quantifier() == Quantifier::Any { usize::MAX } else { 0 };
        for value in [values.next()?].into_iter().chain(values.by_ref().take(more)) {
            match spec.kind() {
                OperandKind::LiteralString => list.push(value),
                kind => {
                    let word = value.parse::<u32>().or_else(|_| value.parse::<i32>().map(i32::cast_unsigned)).ok()?;
                    let is_known = kind == OperandKind::LiteralInteger || kind.enumerants(word).all(|it| it.is_some());
                    list.push(Some(word).filter(|_| is_known)?);
                }
            }
        }
    }
    Some(list)
}
