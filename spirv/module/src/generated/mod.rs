//! The typed builders that `spirv/generate` writes, and the macros that expand their rows.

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
pub mod ext;
