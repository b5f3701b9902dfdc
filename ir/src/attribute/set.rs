//! Attributes, and the interned sets and lists that hold them.

use smallvec::SmallVec;

use crate::{ApInt, AttrKind, Context, Symbol, Type};

/// What follows the name of an attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrValue {
    /// Nothing.
    None,
    /// A number, or a set of bits.
    Int(u64),
    /// A type.
    Type(Type),
    /// Half-open ranges.
    Ranges(Box<[(ApInt, ApInt)]>),
}

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// One that LLVM knows by name.
    Known(AttrKind, AttrValue),
    /// `"key"="value"`, or `"key"` if the value is empty.
    String(Symbol, Symbol),
}

impl From<AttrKind> for Attribute {
    fn from(kind: AttrKind) -> Self {
        Self::Known(kind, AttrValue::None)
    }
}

impl Attribute {
    /// Its kind, unless it is a string.
    pub fn kind(&self) -> Option<AttrKind> {
        match self {
            Self::Known(kind, _) => Some(*kind),
            Self::String(..) => None,
        }
    }

    /// Known attributes come first, in the table's order, and then strings by key.
    fn sort_key<'c>(&self, ctx: &'c Context) -> (usize, &'c [u8]) {
        match self {
            Self::Known(kind, _) => (*kind as usize, b""),
            Self::String(key, _) => (usize::MAX, key.text(ctx)),
        }
    }
}

define_id! {
    /// The interned attributes of one function, parameter, result or variable.
    AttrSet
}

define_id! {
    /// The interned attributes of a function or a call, with those of its result and parameters.
    AttrList
}

impl Context {
    /// The set of these attributes. Of two with one name, the later stays.
    pub fn attr_set(&self, attributes: impl IntoIterator<Item = Attribute>) -> AttrSet {
        let mut sorted: SmallVec<[Attribute; 8]> = attributes.into_iter().collect();
        if sorted.is_empty() {
            return AttrSet::EMPTY;
        }
        sorted.reverse();
        sorted.sort_by_key(|attribute| attribute.sort_key(self));
        sorted.dedup_by_key(|attribute| attribute.sort_key(self));
        AttrSet::at(self.attr_sets.intern_slice(&sorted))
    }

    /// The list of these sets.
    pub fn attr_list(&self, function: AttrSet, result: AttrSet, params: &[AttrSet]) -> AttrList {
        let mut sets: SmallVec<[AttrSet; 12]> = SmallVec::from_slice(&[function, result]);
        sets.extend_from_slice(params);
        match sets.iter().rposition(|set| !set.is_empty()) {
            Some(last) => AttrList::at(self.attr_lists.intern_slice(&sets[..=last])),
            None => AttrList::EMPTY,
        }
    }
}

impl AttrSet {
    /// No attributes.
    pub const EMPTY: Self = Self::at(0);

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The attributes, in printing order.
    #[inline]
    pub fn attributes(self, ctx: &Context) -> &[Attribute] {
        &ctx.attr_sets.values[self.index()]
    }

    /// Whether it holds an attribute of this kind.
    pub fn has(self, ctx: &Context, kind: AttrKind) -> bool {
        self.get(ctx, kind).is_some()
    }

    /// The value of the attribute of this kind.
    pub fn get(self, ctx: &Context, kind: AttrKind) -> Option<&AttrValue> {
        self.known(ctx).find(|&(held, _)| held >= kind).filter(|&(held, _)| held == kind).map(|(_, value)| value)
    }

    /// The attributes that are not strings, which come first and in the order of their kinds.
    #[inline]
    pub(crate) fn known(self, ctx: &Context) -> impl Iterator<Item = (AttrKind, &AttrValue)> {
        self.attributes(ctx).iter().map_while(|attribute| match attribute {
            Attribute::Known(kind, value) => Some((*kind, value)),
            Attribute::String(..) => None,
        })
    }

    /// The number in an attribute such as `align 8`.
    pub fn int(self, ctx: &Context, kind: AttrKind) -> Option<u64> {
        match *self.get(ctx, kind)? {
            AttrValue::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The type in an attribute such as `byval(T)`.
    pub fn ty(self, ctx: &Context, kind: AttrKind) -> Option<Type> {
        match *self.get(ctx, kind)? {
            AttrValue::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The value of the string attribute with this key.
    pub fn string(self, ctx: &Context, key: &str) -> Option<Symbol> {
        self.attributes(ctx).iter().find_map(|attribute| match *attribute {
            Attribute::String(held, value) if held.text(ctx) == key => Some(value),
            _ => None,
        })
    }

    /// The set with one more attribute, in place of any of the same name.
    #[must_use]
    pub fn with(self, ctx: &Context, attribute: impl Into<Attribute>) -> Self {
        ctx.attr_set(self.attributes(ctx).iter().cloned().chain([attribute.into()]))
    }

    /// The set of those attributes that `keep` accepts.
    #[must_use]
    pub fn filter(self, ctx: &Context, keep: impl Fn(&Attribute) -> bool) -> Self {
        ctx.attr_set(self.attributes(ctx).iter().filter(|attribute| keep(attribute)).cloned())
    }
}

impl AttrList {
    /// No attributes anywhere.
    pub const EMPTY: Self = Self::at(0);

    #[inline]
    fn sets(self, ctx: &Context) -> &[AttrSet] {
        &ctx.attr_lists.values[self.index()]
    }

    /// The attributes of the function itself.
    #[inline]
    pub fn function(self, ctx: &Context) -> AttrSet {
        self.sets(ctx).first().copied().unwrap_or(AttrSet::EMPTY)
    }

    /// The attributes of the result.
    #[inline]
    pub fn result(self, ctx: &Context) -> AttrSet {
        self.sets(ctx).get(1).copied().unwrap_or(AttrSet::EMPTY)
    }

    /// The attributes of the parameters, up to the last that has any.
    #[inline]
    pub fn params(self, ctx: &Context) -> &[AttrSet] {
        self.sets(ctx).get(2..).unwrap_or_default()
    }

    /// The attributes of one parameter.
    #[inline]
    pub fn param(self, ctx: &Context, index: usize) -> AttrSet {
        self.params(ctx).get(index).copied().unwrap_or(AttrSet::EMPTY)
    }

    /// The list with other attributes for the function itself.
    #[must_use]
    pub fn with_function(self, ctx: &Context, set: AttrSet) -> Self {
        ctx.attr_list(set, self.result(ctx), self.params(ctx))
    }

    /// The list with other attributes for the result.
    #[must_use]
    pub fn with_result(self, ctx: &Context, set: AttrSet) -> Self {
        ctx.attr_list(self.function(ctx), set, self.params(ctx))
    }

    /// The list with other attributes for one parameter.
    #[must_use]
    pub fn with_param(self, ctx: &Context, index: usize, set: AttrSet) -> Self {
        let mut params = self.params(ctx).to_vec();
        params.resize(params.len().max(index + 1), AttrSet::EMPTY);
        params[index] = set;
        ctx.attr_list(self.function(ctx), self.result(ctx), &params)
    }
}
