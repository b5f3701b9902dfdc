//! What `spirv/generate` writes from the grammar, and the macros that expand its rows.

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

macro_rules! methods {
    ($($shape:ident $op:ident $name:ident $parameters:tt;)*) => {
        /// The typed builder: one method an instruction, which behaves as [`Module::emit`] does.
        #[allow(clippy::too_many_arguments)]
        impl Module {
            $(method!($shape $op $name $parameters);)*
        }
    };
}

macro_rules! method {
    (value $op:ident $name:ident ($($arg:ident: $ty:ty),*)) => {
        #[doc = concat!("`Op", stringify!($op), "`.")]
        #[inline]
        pub fn $name(&mut self, result_type: Id, $($arg: $ty),*) -> Id {
            self.add_value(Op::$op, Some(result_type), |_list| { $(_list.push($arg);)* }).0
        }
    };
    (result $op:ident $name:ident ($($arg:ident: $ty:ty),*)) => {
        #[doc = concat!("`Op", stringify!($op), "`.")]
        #[inline]
        pub fn $name(&mut self, $($arg: $ty),*) -> Id {
            self.add_value(Op::$op, None, |_list| { $(_list.push($arg);)* }).0
        }
    };
    (once $op:ident $name:ident ($($arg:ident: $ty:ty),*)) => {
        #[doc = concat!("`Op", stringify!($op), "`. Tells whether it was new.")]
        #[inline]
        pub fn $name(&mut self, $($arg: $ty),*) -> bool {
            self.add_effect(Op::$op, |_list| { $(_list.push($arg);)* })
        }
    };
    (effect $op:ident $name:ident ($($arg:ident: $ty:ty),*)) => {
        #[doc = concat!("`Op", stringify!($op), "`.")]
        #[inline]
        pub fn $name(&mut self, $($arg: $ty),*) {
            self.add_effect(Op::$op, |_list| { $(_list.push($arg);)* });
        }
    };
}

macro_rules! extended_set {
    ($set:ident, $method:ident, $name:literal) => {
        const SET: crate::ExtInstSet = crate::ExtInstSet::$set;

        named_number!(Op, SET.table(), concat!("An instruction of `", $name, "`."));

        #[doc = concat!("Adds instructions of `", $name, "` to a module.")]
        #[derive(Debug)]
        pub struct Builder<'a>(&'a mut crate::Module);

        impl crate::Module {
            #[doc = concat!("The typed builder of `", $name, "`, which is imported on its first use.")]
            #[inline]
            pub fn $method(&mut self) -> Builder<'_> {
                Builder(self)
            }
        }
    };
}

macro_rules! extended_methods {
    ($($op:ident $name:ident ($($arg:ident: $ty:ty),*);)*) => {
        #[allow(clippy::too_many_arguments)]
        impl Builder<'_> {
            $(
                #[doc = concat!("`", stringify!($op), "`.")]
                #[inline]
                pub fn $name(self, result_type: Id, $($arg: $ty),*) -> Id {
                    self.0.add_extended(SET, Op::$op.0, result_type, |_list| { $(_list.push($arg);)* })
                }
            )*
        }
    };
}

#[rustfmt::skip]
mod builder;
#[rustfmt::skip]
pub(crate) mod enums;
#[rustfmt::skip]
pub mod ext;
#[rustfmt::skip]
pub(crate) mod tables;
