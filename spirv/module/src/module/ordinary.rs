//! The short way to add an ordinary instruction: one that stands inside a block, and changes nothing else.

use super::{DefSite, IdInfo, Module, Section};
use crate::grammar::generated::tables::ENTRIES;
use crate::{Id, MAX_WORDS, Op};

/// The words that an ordinary instruction may have. Any other has a form that admits nothing.
#[derive(Clone, Copy)]
struct Form {
    outputs: u8,
    least_length: u8,
    most_length: u16,
}

/// By opcode, for those of the core specification.
static FORMS: [Form; 512] = {
    let mut forms = [Form { outputs: 0, least_length: 1, most_length: 0 }; _];
    // The entries begin with the opcodes, in order.
    let mut at = 0;
    while (ENTRIES[at].value() as usize) < forms.len() {
        let (entry, op) = (&ENTRIES[at], Op(ENTRIES[at].value() as u16));
        let shapes_function = matches!(op, Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label);
        let may_stand_outside =
            matches!(op, Op::Line | Op::NoLine | Op::ExtInst) || Section::of(op, entry, &[]).is_some();
        if !shapes_function && !may_stand_outside && !op.is_terminator() {
            let least = entry.least_words();
            let most_length = if entry.admits_length(least + 1) { MAX_WORDS } else { least + 1 } as u16;
            forms[op.0 as usize] =
                Form { outputs: entry.output_count() as u8, least_length: least as u8 + 1, most_length };
        }
        at += 1;
    }
    forms
};

impl Module {
    /// As [`Module::commit`], which is left whatever is not an ordinary instruction or may be a misuse.
    #[inline]
    pub(super) fn commit_quickly(
        &mut self,
        op: Op,
        start: usize,
        result_type: Option<Id>,
        has_result: bool,
    ) -> (Option<Id>, bool) {
        let (length, outputs) = (self.code.words.len() - start, u8::from(has_result) + u8::from(result_type.is_some()));
        let admits = |form: &Form| {
            form.outputs == outputs && (form.least_length.into()..=form.most_length.into()).contains(&length)
        };
        let is_ordinary = FORMS.get(usize::from(op.0)).is_some_and(admits) && self.current_block().is_some();
        if !is_ordinary || self.code.has_nul || self.chosen_id.is_some() {
            return self.commit(op, start, result_type, has_result);
        }
        self.code.words[start] = (length as u32) << 16 | u32::from(op.0);
        if !has_result {
            return (None, true);
        }
        let id = self.bound();
        self.ids.push(IdInfo { result_type, offset: start as u32, opcode: op.0, site: DefSite::Function });
        self.code.words[start + usize::from(outputs)] = id;
        (Id::new(id), true)
    }
}
