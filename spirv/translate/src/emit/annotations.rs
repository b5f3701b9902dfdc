//! Annotations, which become `UserSemantic` decorations.

use irtool_ir::Value;
use irtool_spirv::{Decoration, Id};

use super::{Emitter, first_answer};
use crate::error::Result;

impl Emitter<'_> {
    /// Annotates `target`. `text` and `arguments` are the addresses of constants.
    pub(crate) fn annotate(&mut self, target: Id, text: Value, arguments: Option<Value>) -> Result<()> {
        let Some(mut text) = self.string_at(text) else { return Ok(()) };
        let arguments = arguments.map(|arguments| self.annotation_arguments(arguments)).unwrap_or_default();
        if !arguments.is_empty() {
            text = format!("{text}: {}", arguments.join(", "));
        }
        if first_answer(self.emit_hooks, |hooks| hooks.annotation(self, target, &text))?.is_none() {
            self.user_semantic(target, &text);
        }
        Ok(())
    }

    /// An annotation has no effect on what a program does, so it is dropped where the version lacks it.
    pub(crate) fn user_semantic(&mut self, target: Id, text: &str) {
        if self.settings.provides(Decoration::UserSemantic.entry()) {
            self.out.decorate(target, (Decoration::UserSemantic, text));
        }
    }

    /// The integers and strings in the struct that `pointer` is the address of.
    fn annotation_arguments(&self, pointer: Value) -> Vec<String> {
        let global = self.global_at(pointer);
        let Some(fields) = global.and_then(|global| self.module[global].initializer()) else { return Vec::new() };
        let count = fields.ty(self.ctx).as_struct(self.ctx).map_or(0, |parts| parts.fields().len() as u64);
        let describe = |field: irtool_ir::Const| match field.as_int(self.ctx) {
            Some(number) if number.width() == 1 => number.to_u64().map(|number| number.to_string()),
            Some(number) => number.to_i64().map(|number| number.to_string()),
            None => self.string_at(field.into()),
        };
        (0..count).filter_map(|index| fields.member(self.ctx, index)).filter_map(describe).collect()
    }
}
