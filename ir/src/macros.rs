//! The macros that turn this crate's tables into types.

/// Defines an index into an arena. `Option` of it is no larger.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            /// Its position in its arena, for use in dense side tables.
            #[inline]
            pub const fn index(self) -> usize {
                (self.0.get() - 1) as usize
            }

            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.index()
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// Defines an enum whose variants are words of the language, with the lookups both ways.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its spelling in LLVM text.
            #[inline]
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($text),*];
                NAMES[self as usize]
            }

            /// The variant with this spelling.
            #[inline]
            pub fn from_name(name: &[u8]) -> Option<Self> {
                #[allow(non_upper_case_globals)]
                mod text {
                    $(pub(super) const $variant: &[u8] = $text.as_bytes();)*
                }
                match name {
                    $(text::$variant => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

/// Defines a getter and a chaining setter for each of some `Copy` fields.
macro_rules! properties {
    ($($(#[$doc:meta])* $field:ident, $setter:ident: $ty:ty;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $field(&self) -> $ty {
            self.$field
        }

        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[inline]
        pub fn $setter(&mut self, $field: $ty) -> &mut Self {
            self.$field = $field;
            self
        }
    )*};
}
