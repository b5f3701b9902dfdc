//! `NonSemantic.AuxData`: the attributes, metadata and linkage of globals that SPIR-V has no other place for.

use irtool_ir::{Attribute, ConstKind, Global, Linkage, MdKind, MdNode, Metadata};
use irtool_spirv::ext::aux_data::{AuxLinkage, Op};
use irtool_spirv::{ExtInstSet, Id};

use crate::debug::{MAX_OPERANDS, string};
use crate::emit::Emitter;
use crate::error::Result;
use crate::module::{ModuleHooks, ModuleWriter};
use crate::plan::{Activation, Settings};

/// The attachments that are translated for what they mean.
const TRANSLATED: [&str; 3] = ["dbg", "spirv.Decorations", "spirv.ParameterDecorations"];

pub(super) struct AuxData;

impl Activation for AuxData {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.options.preserve_auxdata
    }
}

impl ModuleHooks for AuxData {
    fn finish(&self, t: &mut ModuleWriter<'_>) -> Result<()> {
        for (id, global) in t.module.globals().iter() {
            if let Some(target) = t.global_id(id).filter(|&target| t.out.is_defined(target)) {
                preserve(t, global, target);
            }
        }
        Ok(())
    }
}

fn preserve(t: &mut Emitter<'_>, global: &Global, target: Id) {
    let ctx = t.ctx;
    let emit = |t: &mut Emitter<'_>, op: Op, operands: &[Id]| {
        let void = t.out.type_void();
        t.out.trailing_ext_inst(ExtInstSet::AuxData, op.0, void, (target, operands));
    };
    let (attribute_op, metadata_op) = match global.is_function() {
        true => (Op::FunctionAttribute, Op::FunctionMetadata),
        false => (Op::GlobalVariableAttribute, Op::GlobalVariableMetadata),
    };

    for attribute in global.attributes().function(ctx).attributes(ctx) {
        let words = match attribute {
            Attribute::String(key, value) => [key, value].map(|text| text.text(ctx).to_vec()),
            _ => [attribute.display(ctx).to_string().into_bytes(), Vec::new()],
        };
        let words = &words[..if words[1].is_empty() { 1 } else { 2 }];
        let operands: Vec<Id> = words.iter().map(|word| string(t.out, word)).collect();
        emit(t, attribute_op, &operands);
    }
    for attachment in global.attachments() {
        let name = attachment.kind().text(ctx);
        if !TRANSLATED.iter().any(|&translated| name == translated)
            && let Some(mut operands) = flat_operands(t, attachment.node())
        {
            operands.insert(0, string(t.out, name));
            emit(t, metadata_op, &operands);
        }
    }
    if global.linkage() == Linkage::AvailableExternally {
        let linkage = t.word(AuxLinkage::AvailableExternally.0);
        emit(t, Op::Linkage, &[linkage]);
    }
}

/// The operands of a tuple, if the set can hold them all: it has only strings and values.
fn flat_operands(t: &mut Emitter<'_>, node: MdNode) -> Option<Vec<Id>> {
    let ctx = t.ctx;
    let operands =
        Some(node.operands(ctx)).filter(|all| node.kind(ctx) == MdKind::Tuple && all.len() <= MAX_OPERANDS - 2)?;
    let translate = |operand: &Metadata| match operand.as_string() {
        Some(text) => Some(string(t.out, text.text(ctx))),
        None => match *operand.as_const()?.kind(ctx) {
            ConstKind::Global(global) => t.global_id(global).filter(|&id| t.out.is_defined(id)),
            ConstKind::Int(ref value) if !matches!(value.width(), 1 | 8 | 16 | 32 | 64) => None,
            _ => t.constant(operand.as_const()?).ok(),
        },
    };
    operands.iter().map(translate).collect()
}
