//! `Display` for modules and their parts.

use std::fmt;

use bstr::BStr;

use super::Writer;
use super::locals::Locals;
use super::slots::Slots;
use crate::{Attribute, Const, Context, Function, Globals, Inst, Instruction, Module, Type, Value};

/// A type or a constant in a message is cut to about this many bytes.
const MESSAGE_LIMIT: usize = 160;

fn write_briefly(
    f: &mut fmt::Formatter<'_>,
    slots: &Slots<'_>,
    write: impl for<'w, 'a> FnOnce(&'w mut Writer<'a>) -> &'w mut Writer<'a>,
) -> fmt::Result {
    let mut writer = Writer { limit: MESSAGE_LIMIT, ..Writer::new(slots) };
    match write(&mut writer).out.split_at_checked(MESSAGE_LIMIT) {
        Some((start, _)) => write!(f, "{}...", BStr::new(start)),
        None => write!(f, "{}", BStr::new(&writer.out)),
    }
}

impl Type {
    /// Its spelling, cut short if it is long, for messages.
    pub fn display(self, ctx: &Context) -> impl fmt::Display {
        fmt::from_fn(move |f| write_briefly(f, &Slots::unnumbered(ctx, None), |writer| writer.ty(self)))
    }
}

impl Const {
    /// Its type and its spelling, cut short if they are long, for messages.
    pub fn display<'m>(self, ctx: &'m Context, globals: &'m Globals) -> impl fmt::Display + 'm {
        fmt::from_fn(move |f| {
            write_briefly(f, &Slots::unnumbered(ctx, Some(globals)), |writer| writer.typed_constant(self))
        })
    }
}

impl Attribute {
    /// Its spelling on a parameter or a call, cut short if it is long.
    pub fn display<'m>(&'m self, ctx: &'m Context) -> impl fmt::Display + 'm {
        fmt::from_fn(move |f| write_briefly(f, &Slots::unnumbered(ctx, None), |writer| writer.attribute(self, false)))
    }
}

/// Spells the values and instructions of one function, which it numbers once.
///
/// It sees nothing of the rest of the module, so attributes are written out, and metadata nodes are numbered by id.
pub struct FunctionPrinter<'m> {
    function: Function<'m>,
    slots: Slots<'m>,
    locals: Locals<'m>,
}

impl<'m> FunctionPrinter<'m> {
    /// Numbers the values of a function.
    pub fn new(function: Function<'m>) -> Self {
        let slots = Slots::unnumbered(function.context(), Some(function.globals()));
        Self { function, slots, locals: Locals::new(function.body()) }
    }

    fn spell(&self, write: impl for<'w, 'a> FnOnce(&'w mut Writer<'a>) -> &'w mut Writer<'a>) -> String {
        let mut writer = Writer { locals: Some(&self.locals), ..Writer::new(&self.slots) };
        String::from_utf8_lossy(&write(&mut writer).out).into_owned()
    }

    /// A value as an operand: `%x`, `%3`, `@g`, `42`.
    pub fn value(&self, value: impl Into<Value>) -> String {
        self.spell(|writer| writer.value(value.into()))
    }

    /// An instruction, with no indent.
    pub fn inst(&self, inst: Inst) -> String {
        self.spell(|writer| writer.instruction(self.function.inst(inst)))
    }
}

impl fmt::Debug for FunctionPrinter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FunctionPrinter").field(&self.function).finish()
    }
}

/// Its text. This numbers the whole function: for many instructions, use one [`FunctionPrinter`].
impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&FunctionPrinter::new(self.function()).inst(self.id()))
    }
}

/// Its definition, as a [`FunctionPrinter`] spells it.
impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slots = Slots::unnumbered(self.context(), Some(self.globals()));
        write!(f, "{}", BStr::new(&Writer::new(&slots).function(self.id(), self.global(), Some(*self)).out))
    }
}

/// Its text, as [`write_to`](Module::write_to) gives it.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_to(&mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
