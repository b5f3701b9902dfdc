//! Cloning a function, with its own debug information.

use irtool_ir::{
    Attachment, AttrSet, Body, BuildError, Builder, Editor, GlobalId, Mapper, MdKind, MdNode, Module, Rule, Type,
    Value, ValueMap,
};

use crate::PassError;

/// Adds a copy of a defined function. A name that is taken gets a suffix.
///
/// The copy has the same linkage and attributes, no comdat, and its own `DISubprogram`. A function whose blocks have
/// their address taken is refused, since the addresses would still lead into the original.
pub fn clone_function(
    module: &mut Module,
    original: GlobalId,
    name: impl AsRef<[u8]>,
) -> Result<(GlobalId, ValueMap), PassError> {
    let ty = module[original].value_type();
    clone_function_as(module, original, name, ty, |builder| Ok(builder.args().collect()))
}

/// Like [`clone_function`], with other parameters: `ty` is the copy's type, and returns what the original does.
///
/// `bind` stands at the start of the copy, and gives a value for each of the original's arguments: a new argument,
/// a constant, or something that it builds. A new argument that is given as it is keeps the old one's attributes.
pub fn clone_function_as(
    module: &mut Module,
    original: GlobalId,
    name: impl AsRef<[u8]>,
    ty: Type,
    bind: impl FnOnce(&mut Builder<'_>) -> Result<Vec<Value>, BuildError>,
) -> Result<(GlobalId, ValueMap), PassError> {
    let ctx = module.context();
    let refuse = |why| Err(PassError::new(format_args!("cannot clone {why}"), module[original].place(ctx)));
    match module.function(original).filter(|function| function.entry().is_some()) {
        None => return refuse("a function that has no body"),
        Some(f) if f.blocks().any(|block| f.is_address_taken(block)) => {
            return refuse("a function with a `blockaddress`");
        }
        Some(f) if ty.as_function(ctx).map(|ty| ty.result()) != Some(f.return_type()) => {
            return refuse("a function as one that returns another type");
        }
        Some(_) => {}
    }
    let mut header = module[original].retyped(ty, module[original].address_space());
    header.set_comdat(None);
    let id = module.add_global(name, header);
    // The body is lent out, to be read while the module is edited.
    let source = module.set_body(original, None).unwrap_or_default();
    let filled = fill(&mut module.edit(id), &source, bind);
    module.set_body(original, Some(source));
    match filled {
        Ok(map) => Ok((id, map)),
        Err(error) => {
            module.remove_global(id);
            Err(error.into())
        }
    }
}

fn fill(
    editor: &mut Editor<'_>,
    source: &Body,
    bind: impl FnOnce(&mut Builder<'_>) -> Result<Vec<Value>, BuildError>,
) -> Result<ValueMap, BuildError> {
    let ctx = editor.context();
    let start = editor.append_block("");
    let mut builder = editor.at_end(start);
    let args = bind(&mut builder)?;
    if builder.blocks().count() != 1 || builder.terminator(start).is_some() {
        return Err(builder.error("the values for a clone's arguments must be built without branches"));
    }
    let map = editor.copy_body(source, &args, None)?;
    if let Some((entry, first)) = editor.next_block(start).and_then(|entry| Some((entry, editor.first_inst(entry)?))) {
        while let Some(inst) = editor.first_inst(start) {
            editor.place_inst(inst, entry, Some(first));
        }
        editor.detach_block(start);
    }

    let attributes = editor.function().global().attributes();
    let mut params = vec![AttrSet::EMPTY; editor.arg_types().len()];
    for (index, new) in args.iter().enumerate().filter_map(|(index, value)| Some((index, value.as_arg()?))) {
        params[new.index()] = attributes.param(ctx, index);
        editor.set_name(new, source.name(source.arg(index)).unwrap_or_default());
    }
    editor.global_mut().set_attributes(ctx.attr_list(attributes.function(ctx), attributes.result(ctx), &params));
    separate_debug_info(editor);
    Ok(map)
}

/// Copies the subprogram, which no two functions may share, with all that is in its scope.
fn separate_debug_info(editor: &mut Editor<'_>) {
    use MdKind::*;
    let ctx = editor.context();
    let subprogram = editor.function().global().metadata(ctx, "dbg");
    let insts: Vec<_> = editor.insts().collect();
    let mut mapper = Mapper::within(ctx, |node: MdNode| match node.kind(ctx) {
        kind if kind == AssignId || Some(node) == subprogram => Rule::Copy(node.data(ctx).clone()),
        LexicalBlock | LexicalBlockFile | LocalVariable | Label | ImportedEntity | Tuple | Location => Rule::Rebuild,
        _ => Rule::Use(node),
    });
    mapper.map_metadata_of(editor, &insts);
    for attachment in editor.global_mut().attachments_mut() {
        *attachment = Attachment::new(attachment.kind(), mapper.node(attachment.node()));
    }
}
