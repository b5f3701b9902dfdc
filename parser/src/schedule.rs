//! Reading many entities in batches, on several threads if they are worth starting.

use crate::cursor::Parser;
use crate::error::{FirstError, Result};
use crate::outline::Entity;
use crate::scope::Deferred;

/// The text in a batch. Batches do not depend on the number of threads, so neither does what is found.
const BATCH_BYTES: u32 = 32 << 10;
/// Fewer batches than this start no threads.
#[cfg(feature = "threads")]
const BATCHES_FOR_THREADS: usize = 6;

/// What reading a batch gave.
pub(crate) struct Batch<T> {
    pub(crate) found: Vec<T>,
    pub(crate) deferred: Deferred,
    pub(crate) error: FirstError,
}

/// Applies `rule` to each entity, with the parser at its start. The batches come back in order.
pub(crate) fn read_all<'a, T: Send>(
    entities: &[Entity],
    threads: bool,
    new_parser: impl Fn() -> Parser<'a> + Sync + Send,
    rule: impl Fn(&mut Parser<'a>, Entity) -> Result<Option<T>> + Sync + Send,
) -> Vec<Batch<T>> {
    let batches: Vec<_> = entities.chunk_by(|a, b| a.start / BATCH_BYTES == b.start / BATCH_BYTES).collect();
    let read = |parser: &mut Parser<'a>, batch: &&[Entity]| {
        let (mut found, mut first) = (Vec::new(), FirstError::default());
        for &entity in *batch {
            match rule(parser, entity) {
                Ok(value) => found.extend(value),
                Err(error) => {
                    let may_be_outranked = error.is_about_undefined_name();
                    first.note(error);
                    if !may_be_outranked {
                        break;
                    }
                }
            }
        }
        Batch { found, deferred: std::mem::take(&mut parser.deferred), error: first }
    };
    #[cfg(feature = "threads")]
    if threads && batches.len() >= BATCHES_FOR_THREADS && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return batches.par_iter().map_init(new_parser, read).collect();
    }
    let _ = threads;
    let mut parser = new_parser();
    batches.iter().map(|batch| read(&mut parser, batch)).collect()
}
