//! The mapper, within a module and between two.

use irtool_ir::{MapRules, Mapper, MdData, MdKind, MdNode, Module, Rule, SourceMap, SourcePos, Type, TypeKind};

#[test]
fn a_long_cycle_of_nodes_is_copied_without_recursion() {
    let (source, destination) = (Module::new(), Module::new());
    let (from, to) = (source.context(), destination.context());
    let ring = Vec::from_iter(from.reserve_nodes(100_000));
    for (&node, &next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        from.define_node(node, MdData::new(MdKind::Tuple, &[next.into(), from.symbol("text").into()])).unwrap();
    }
    let first = Mapper::between(from, to, ()).node(ring[0]);
    let next = |node: &MdNode| node.operand(to, 0).as_node().filter(|&next| next != first);
    assert_eq!(std::iter::successors(Some(first), next).count(), ring.len());
    assert_eq!((to.node_count(), first.operand(to, 1)), (ring.len(), to.symbol("text").into()));
}

#[test]
fn within_a_module_only_what_leads_to_a_change_is_copied() {
    let module = Module::new();
    let ctx = module.context();
    let (changed, other) = (ctx.md_tuple(&[]), ctx.md_tuple(&[ctx.const_int(Type::I32, 7).into()]));
    let root = ctx.md_tuple(&[changed.into(), other.into()]);
    let rules = |node: MdNode| if node == changed { Rule::Copy(node.data(ctx).clone()) } else { Rule::Rebuild };
    let mut mapper = Mapper::within(ctx, rules);
    let new = mapper.node(root);
    assert!(new != root && mapper.node(changed) != changed);
    assert_eq!(new.operands(ctx), [mapper.node(changed).into(), other.into()]);
}

#[test]
fn a_recursive_struct_is_made_again_when_a_field_changes() {
    struct Widen;
    impl MapRules for Widen {
        fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
            if old == Type::I16 { Rule::Use(Type::I32) } else { Rule::Rebuild }
        }
    }
    let module = Module::with_typed_pointers();
    let ctx = module.context();
    let [narrow, wide] = [Type::I16, Type::I64].map(|field| {
        let list = ctx.new_struct(None);
        ctx.set_struct_body(list, &[ctx.pointer_to(list, 0), field], false).unwrap();
        list
    });
    let mut mapper = Mapper::within(ctx, Widen);
    let new = mapper.ty(narrow);
    assert_eq!(new.children(ctx), [ctx.pointer_to(new, 0), Type::I32]);
    assert_eq!(mapper.ty(wide), wide);
}

#[test]
fn a_position_is_found_in_its_file() {
    let mut map = SourceMap::default();
    map.push("a.ll", 10);
    map.push("b.ll", 5);
    let locate = |pos| map.locate(pos).map(|(file, pos)| (file.name(), pos.map(SourcePos::offset)));
    assert_eq!(locate(SourcePos::new(9)), Some(("a.ll", Some(9))));
    assert_eq!(locate(SourcePos::new(map.files()[1].start() + 2)), Some(("b.ll", Some(2))));
    assert_eq!(locate(map.files()[0].whole().unwrap()), Some(("a.ll", None)));
}
