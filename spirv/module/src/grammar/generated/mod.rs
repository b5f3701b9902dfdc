//! The tables and the constants that `spirv/generate` writes, and the macros that expand their rows.

macro_rules! constants {
    ($owner:ident: $($name:ident = $value:literal,)*) => {
        #[allow(non_upper_case_globals, missing_docs)]
        impl $owner {
            $(pub const $name: Self = Self($value);)*
        }
    };
}

/// A number with names in a table of the grammar. Numbers that the grammar lacks can be held too.
macro_rules! named_number {
    ($name:ident, $table:expr, $doc:expr) => {
        #[doc = $doc]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The grammar's table of these values.
            #[inline]
            pub fn table() -> &'static Table {
                $table
            }

            /// The value with this name or alias.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                Some(Self(Self::table().by_name(name)?.value()))
            }

            /// What the grammar says of this value.
            #[inline]
            pub fn entry(self) -> Option<&'static Entry> {
                Self::table().by_value(self.0)
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(value: $name) -> u32 {
                value.0
            }
        }

        impl crate::Operands for $name {
            #[inline]
            fn append_to(&self, list: &mut crate::OperandList) {
                list.word(self.0);
            }
        }

        impl crate::With<$name> for $name {}

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Self::table().format(self.0, f)
            }
        }
    };
}

macro_rules! value_enum {
    ($name:ident, $kind:literal) => {
        named_number!($name, OperandKind($kind).table(), concat!("An operand of the kind `", stringify!($name), "`."));
    };
}

macro_rules! bit_enum {
    ($name:ident, $kind:literal) => {
        named_number!($name, OperandKind($kind).table(), concat!("A mask of `", stringify!($name), "` bits."));

        impl $name {
            /// Whether every bit of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}

#[rustfmt::skip]
pub(crate) mod enums;
#[rustfmt::skip]
pub(crate) mod tables;
