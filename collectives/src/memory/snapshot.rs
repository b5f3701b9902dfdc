//! The contents of all objects on one path. Copies share what they have not changed.

use std::rc::Rc;

use super::content::Content;

const BITS: u32 = 4;
const FAN_OUT: usize = 1 << BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(pub(super) u32);

#[derive(Clone)]
enum Node {
    Inner([Option<Rc<Node>>; FAN_OUT]),
    Leaf([Option<Rc<Content>>; FAN_OUT]),
}

/// A trie by object number. An object that is not in it has its initial contents.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    root: Option<Rc<Node>>,
    /// The number of levels above the leaves.
    height: u32,
}

fn digit(object: ObjectId, level: u32) -> usize {
    (object.0 >> (BITS * level)) as usize % FAN_OUT
}

fn same<T>(one: &Option<Rc<T>>, other: &Option<Rc<T>>) -> bool {
    one.as_ref().map(Rc::as_ptr) == other.as_ref().map(Rc::as_ptr)
}

impl Memory {
    fn covers(&self, object: ObjectId) -> bool {
        u64::from(object.0) >> (BITS * (self.height + 1)) == 0
    }

    fn grow(&mut self) {
        let mut children: [_; FAN_OUT] = Default::default();
        children[0] = self.root.take();
        *self = Self { root: Some(Rc::new(Node::Inner(children))), height: self.height + 1 };
    }

    pub(crate) fn get(&self, object: ObjectId) -> Option<&Rc<Content>> {
        let mut node = self.root.as_deref().filter(|_| self.covers(object))?;
        for level in (0..=self.height).rev() {
            match node {
                Node::Inner(children) => node = children[digit(object, level)].as_deref()?,
                Node::Leaf(contents) => return contents[digit(object, 0)].as_ref(),
            }
        }
        None
    }

    pub(crate) fn entry(&mut self, object: ObjectId) -> &mut Option<Rc<Content>> {
        while !self.covers(object) {
            self.grow();
        }
        let (mut link, mut level) = (&mut self.root, self.height);
        loop {
            let empty =
                || Rc::new(if level == 0 { Node::Leaf(Default::default()) } else { Node::Inner(Default::default()) });
            match Rc::make_mut(link.get_or_insert_with(empty)) {
                Node::Inner(children) => link = &mut children[digit(object, level)],
                Node::Leaf(contents) => return &mut contents[digit(object, 0)],
            }
            level -= 1;
        }
    }

    /// Gives an object its initial contents again.
    pub(crate) fn reset(&mut self, object: ObjectId) {
        if self.get(object).is_some() {
            *self.entry(object) = None;
        }
    }

    /// The objects that may differ from another memory's, in time proportional to their number.
    pub(crate) fn changes(&self, other: &Self) -> Vec<ObjectId> {
        let mut sides = [self.clone(), other.clone()];
        for side in &mut sides {
            (side.height..self.height.max(other.height)).for_each(|_| side.grow());
        }
        let mut changed = Vec::new();
        compare([&sides[0].root, &sides[1].root], 0, &mut changed);
        changed
    }
}

fn compare(links: [&Option<Rc<Node>>; 2], prefix: u32, changed: &mut Vec<ObjectId>) {
    if same(links[0], links[1]) {
        return;
    }
    for digit in 0..FAN_OUT {
        let [one, other] = links.map(|link| match link.as_deref() {
            Some(Node::Inner(children)) => (&children[digit], &None),
            Some(Node::Leaf(contents)) => (&None, &contents[digit]),
            None => (&None, &None),
        });
        let number = prefix << BITS | digit as u32;
        compare([one.0, other.0], number, changed);
        changed.extend((!same(one.1, other.1)).then_some(ObjectId(number)));
    }
}
