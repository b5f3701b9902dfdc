//! Bringing units of several releases of LLVM to one dialect.

use irtool_ir::{Module, parallel};

use crate::dialect::{self, DialectError};
use crate::error::Result;
use crate::unit::Unit;
use crate::{LinkError, LinkErrorKind, header};

/// Upgrades the units that are older than the newest. Bitcode names its release, and text is as old as it can be.
pub(crate) fn align(units: &mut [Unit]) -> Result<()> {
    let release = |module: &Module| module.producer().unwrap_or_else(|| module.oldest_llvm());
    let work = |unit: &Unit| unit.module.globals().capacity();
    let date = |(): &mut (), units: &[Unit]| Vec::from_iter(units.iter().map(|unit| release(&unit.module)));
    let releases = parallel::map(units, work, || (), date).concat();
    let Some(&newest) = releases.iter().max() else { return Ok(()) };
    for (unit, _) in units.iter_mut().zip(releases).filter(|&(_, release)| release < newest) {
        dialect::convert(&mut unit.module, newest).map_err(|error| refusal(unit, &error))?;
    }
    // LLVM 15 has both kinds of pointer.
    if !header::stays_typed(units) {
        for unit in units {
            dialect::make_pointers_opaque(&mut unit.module).map_err(|error| refusal(unit, &error))?;
        }
    }
    Ok(())
}

fn refusal(unit: &Unit, error: &DialectError) -> LinkError {
    let message = format!("this cannot be linked with newer IR: {error}");
    LinkError::new(LinkErrorKind::Dialect, message, unit.origin(error.place().pos()))
}
