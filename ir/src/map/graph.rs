//! Copying the part of a graph that changes: the one walk under the mapping of types and of metadata.
//!
//! The vertices that have no image yet are found, a change is passed on to all that lead to it, and the changed
//! vertices are made, children first. Identified structs and distinct nodes get their ids before their contents, which
//! cuts the cycles through them; any other cycle is cut where the walk meets it. Each vertex is opened once over all
//! calls, and nothing recurses.

use std::hash::Hash;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(super) struct Vertex<Id, Contents> {
    pub(super) contents: Contents,
    pub(super) children: SmallVec<[Id; 4]>,
    pub(super) is_changed: bool,
    pub(super) is_distinct: bool,
}

pub(super) enum Opened<Id, Contents> {
    Settled(Id),
    Vertex(Vertex<Id, Contents>),
}

pub(super) trait Graph<Id> {
    type Contents;

    fn images(&mut self) -> &mut FxHashMap<Id, Id>;
    fn open(&mut self, id: Id) -> Opened<Id, Self::Contents>;
    fn reserve(&mut self, contents: &Self::Contents) -> Id;
    /// Makes a vertex of the images of its children.
    fn define(&mut self, reserved: Option<Id>, contents: Self::Contents, children: &[Id]) -> Id;
}

type Found<Id, Contents> = IndexMap<Id, Vertex<Id, Contents>, FxBuildHasher>;

/// Gives an image to the roots and to all that they lead to. Distinct roots are made in their order.
pub(super) fn map<Id: Copy + Eq + Hash, G: Graph<Id>>(graph: &mut G, roots: &mut dyn Iterator<Item = Id>) {
    let mut found = Found::default();
    roots.for_each(|root| _ = open(graph, &mut found, root));
    // The children that have no image, as positions in `found`, and where those of each vertex start.
    let (mut edges, mut starts) = (Vec::new(), vec![0]);
    while starts.len() <= found.len() {
        let parent = starts.len() - 1;
        for position in 0..found[parent].children.len() {
            let child = found[parent].children[position];
            match open(graph, &mut found, child) {
                Ok(index) => edges.push(index as u32),
                Err(image) => found[parent].is_changed |= image != child,
            }
        }
        starts.push(edges.len());
    }
    let children_of = |index: usize| edges[starts[index]..starts[index + 1]].iter().map(|&child| child as usize);
    spread_changes(&mut found, children_of);

    let mut waiting = Vec::with_capacity(found.len());
    for (id, vertex) in found {
        if !vertex.is_changed || vertex.is_distinct {
            let image = if vertex.is_changed { graph.reserve(&vertex.contents) } else { id };
            graph.images().insert(id, image);
        }
        waiting.push((id, Some(vertex).filter(|vertex| vertex.is_changed)));
    }
    let (mut is_entered, mut stack) = (vec![false; waiting.len()], Vec::new());
    for root in 0..waiting.len() {
        stack.push((root, children_of(root)));
        is_entered[root] = true;
        while let Some((index, children)) = stack.last_mut() {
            let Some(child) = children.next() else {
                if let (id, Some(vertex)) = (waiting[*index].0, waiting[*index].1.take()) {
                    define(graph, id, vertex);
                }
                stack.pop();
                continue;
            };
            let (id, Some(vertex)) = &waiting[child] else { continue };
            if graph.images().contains_key(id) {
                continue;
            }
            if std::mem::replace(&mut is_entered[child], true) {
                let image = graph.reserve(&vertex.contents);
                graph.images().insert(*id, image);
            } else {
                stack.push((child, children_of(child)));
            }
        }
    }
}

/// A vertex's position in `found`, or else its image.
fn open<Id: Copy + Eq + Hash, G: Graph<Id>>(
    graph: &mut G,
    found: &mut Found<Id, G::Contents>,
    id: Id,
) -> Result<usize, Id> {
    if let Some(&image) = graph.images().get(&id) {
        return Err(image);
    }
    let entry = found.entry(id);
    let index = entry.index();
    if let Entry::Vacant(entry) = entry {
        match graph.open(id) {
            Opened::Vertex(vertex) => _ = entry.insert(vertex),
            Opened::Settled(image) => return Err(*graph.images().entry(id).or_insert(image)),
        }
    }
    Ok(index)
}

fn spread_changes<Id, Contents, I: Iterator<Item = usize>>(
    found: &mut Found<Id, Contents>,
    children_of: impl Fn(usize) -> I,
) {
    let mut changed: Vec<usize> = (0..found.len()).filter(|&index| found[index].is_changed).collect();
    if changed.is_empty() || changed.len() == found.len() {
        return;
    }
    let mut parents = vec![SmallVec::<[u32; 4]>::new(); found.len()];
    (0..found.len()).for_each(|parent| children_of(parent).for_each(|child| parents[child].push(parent as u32)));
    while let Some(child) = changed.pop() {
        let parents = parents[child].iter().map(|&parent| parent as usize);
        changed.extend(parents.filter(|&parent| !std::mem::replace(&mut found[parent].is_changed, true)));
    }
}

fn define<Id: Copy + Eq + Hash, G: Graph<Id>>(graph: &mut G, id: Id, mut vertex: Vertex<Id, G::Contents>) {
    let images = graph.images();
    vertex.children.iter_mut().for_each(|child| *child = images[child]);
    let reserved = images.get(&id).copied();
    let image = graph.define(reserved, vertex.contents, &vertex.children);
    graph.images().insert(id, image);
}
