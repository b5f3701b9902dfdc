//! What can be observed of a run, and whether another run refines it.

use irtool_ir::{GlobalKind, Module, Type};

use crate::interpreter::{Byte, encode};
use crate::{Fault, Interpreter, RunError, RunOptions, Val};

/// Everything is held as the bytes that it would be stored as, so a transformation may change types.
pub(super) struct Outcome {
    result: Vec<Byte>,
    result_text: String,
    /// The name and the contents of each buffer and visible variable.
    objects: Vec<(String, Vec<Byte>)>,
    steps: u64,
}

impl Outcome {
    pub(super) fn of(
        module: &Module,
        entry: &str,
        arguments: &dyn Fn(&mut Interpreter<'_>) -> Result<Vec<Val>, Fault>,
        options: RunOptions,
    ) -> Result<Self, RunError> {
        let ctx = module.context();
        let mut interpreter = Interpreter::with_options(module, options)?;
        let args = arguments(&mut interpreter)?;
        let value = interpreter.call(entry, &args)?;

        let (ty, params) =
            module.find_function(entry).map_or((Type::VOID, &[][..]), |f| (f.return_type(), f.body().arg_types()));
        let mut result = vec![Byte::UNDEFINED; ty.store_size(ctx).unwrap_or(0) as usize];
        if !result.is_empty() {
            encode(ctx, ty, &value, &mut result);
        }
        let buffers = args.iter().zip(params).enumerate().filter(|(_, (_, ty))| ty.is_pointer(ctx));
        let buffers = buffers.filter_map(|(index, (arg, _))| Some((format!("argument {index}"), arg.to_u64()?)));
        let variables = module.globals().iter().filter(|(_, global)| {
            global.kind() == GlobalKind::Variable && !global.linkage().is_discardable() && !global.is_declaration()
        });
        let variables = variables
            .filter_map(|(id, global)| Some((format!("@{}", global.name()?.text(ctx)), interpreter.address_of(id)?)));
        let contents = |(name, address)| (name, interpreter.memory().contents(address).to_vec());
        let objects = buffers.chain(variables).map(contents).collect();
        Ok(Self { result, result_text: value.display(ctx, ty).to_string(), objects, steps: interpreter.steps() })
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    /// The first way in which `after` fails to refine it.
    pub(super) fn difference(&self, after: &Self) -> Option<String> {
        if first_difference(&self.result, &after.result).is_some() {
            return Some(format!("the result was {} and is now {}", self.result_text, after.result_text));
        }
        let by_name: rustc_hash::FxHashMap<_, _> = after.objects.iter().map(|(name, bytes)| (name, bytes)).collect();
        self.objects.iter().find_map(|(name, old)| {
            let Some(new) = by_name.get(name) else { return Some(format!("{name} is gone")) };
            let offset = first_difference(old, new)?;
            Some(format!("byte {offset} of {name} was {} and is now {}", show(old.get(offset)), show(new.get(offset))))
        })
    }
}

fn first_difference(before: &[Byte], after: &[Byte]) -> Option<usize> {
    let refines = |old: &Byte, new: Byte| {
        let free = if old.is_unspecified { 0xff } else { old.undefined };
        (new.poison | (new.undefined & !old.undefined) | ((old.bits ^ new.bits) & !free)) & !old.poison == 0
    };
    before.iter().enumerate().position(|(offset, old)| !refines(old, *after.get(offset).unwrap_or(&Byte::UNDEFINED)))
}

fn show(byte: Option<&Byte>) -> String {
    match byte {
        None => "missing".into(),
        Some(byte) if byte.poison != 0 => "poison".into(),
        Some(byte) if byte.undefined != 0 => {
            format!("{:#04x} with the bits {:#04x} undefined", byte.bits, byte.undefined)
        }
        Some(byte) => format!("{:#04x}", byte.bits),
    }
}
