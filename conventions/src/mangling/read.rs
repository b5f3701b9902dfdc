//! Reading a mangled name.

use super::types::{CODES, QUALIFIERS, Qualified};
use super::{ParamType, Primitive, Qualifiers, Signature};
use crate::address_space::AddressSpace;

/// How deep types may nest. Those of builtins nest three or four deep.
const MAX_DEPTH: usize = 32;
/// The longest name of a type that is kept, which bounds what substitutions copy.
const MAX_NAME: usize = 256;

pub(super) struct Reader<'a> {
    rest: &'a str,
    substitutions: Vec<Qualified>,
    template_args: Vec<Qualified>,
    depth: usize,
    /// Whether a pointee with no qualifier is `private`, as in OpenCL C, and so a substitution of its own.
    counts_private: bool,
}

impl<'a> Reader<'a> {
    /// A reader that stands at the function's name.
    pub(super) fn new(mangled: &'a [u8]) -> Option<Self> {
        let rest = std::str::from_utf8(mangled.strip_prefix(b"_Z")?).ok()?;
        // `L` marks a static function.
        let rest = rest.strip_prefix('L').unwrap_or(rest);
        Some(Self { rest, substitutions: Vec::new(), template_args: Vec::new(), depth: 0, counts_private: false })
    }

    pub(super) fn counting_private(self) -> Self {
        Self { counts_private: true, ..self }
    }

    pub(super) fn signature(mut self) -> Option<Signature> {
        let name = self.source_name()?.to_owned();
        let is_template = self.rest.starts_with('I');
        let mut params = Vec::new();
        if !is_template || self.template_head().is_some() {
            while let Some(param) = self.ty() {
                params.push(param.ty);
                if self.rest.is_empty() {
                    params.retain(|param| *param != ParamType::Primitive(Primitive::Void));
                    return Some(Signature { name, params, is_exact: !is_template });
                }
            }
        }
        Some(Signature { name, params, is_exact: false })
    }

    /// The arguments and the result type of a function template.
    fn template_head(&mut self) -> Option<()> {
        self.remember(ParamType::Other);
        self.template_args = self.template_list()?;
        self.ty().map(drop)
    }

    pub(super) fn source_name(&mut self) -> Option<&'a str> {
        let len = self.number()?;
        let (name, rest) = self.rest.split_at_checked(len)?;
        self.rest = rest;
        Some(name)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok()
    }

    /// The text up to `end`, which is skipped too.
    fn until(&mut self, end: char) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    /// The position that `_`, `0_`, `1_` and so on stand for.
    fn position(&mut self, radix: u32) -> Option<usize> {
        match self.until('_')? {
            "" => Some(0),
            digits => usize::from_str_radix(digits, radix).ok()?.checked_add(1),
        }
    }

    fn remember(&mut self, ty: impl Into<Qualified>) -> Qualified {
        let ty = ty.into();
        self.substitutions.push(ty.clone());
        ty
    }

    fn primitive(&mut self) -> Option<Primitive> {
        CODES.iter().find(|row| self.eat(row.1)).map(|row| row.0)
    }

    fn ty(&mut self) -> Option<Qualified> {
        self.depth += 1;
        let ty = if self.depth < MAX_DEPTH { self.qualified() } else { None };
        self.depth -= 1;
        ty.filter(|read| read.ty.chain().count() < MAX_DEPTH)
    }

    fn qualified(&mut self) -> Option<Qualified> {
        let before = self.rest.len();
        let (mut space, mut qualifiers) = (0, Qualifiers::empty());
        while self.rest.starts_with('U') && !self.rest.starts_with("U7_Atomic") {
            self.eat("U");
            space = address_space(self.source_name()?).unwrap_or(space);
        }
        for (letter, qualifier) in QUALIFIERS {
            qualifiers.set(qualifier, self.eat(letter.encode_utf8(&mut [0; 4])));
        }
        if self.rest.len() == before {
            return self.unqualified();
        }
        let inner = self.ty()?;
        let (space, qualifiers) = (space.max(inner.space), qualifiers | inner.qualifiers);
        Some(self.remember(Qualified { ty: inner.ty, space, qualifiers }))
    }

    fn unqualified(&mut self) -> Option<Qualified> {
        if let Some(primitive) = self.primitive() {
            return Some(ParamType::Primitive(primitive).into());
        }
        let ty = if self.eat("Dv") {
            let lanes = self.until('_')?.parse().ok()?;
            match self.ty()?.ty {
                ParamType::Primitive(lane) => ParamType::Vector(lane, lanes),
                _ => ParamType::Other,
            }
        } else if self.eat("P") {
            self.pointer()?
        } else if self.eat("R") || self.eat("O") {
            ParamType::Reference(Box::new(self.pointer()?))
        } else if self.eat("A") {
            let len = self.until('_')?.parse().unwrap_or(0);
            ParamType::Array(Box::new(self.ty()?.ty), len)
        } else if self.eat("U7_Atomic") {
            ParamType::Atomic(Box::new(self.ty()?.ty))
        } else if self.eat("F") {
            while !self.eat("E") {
                self.ty()?;
            }
            ParamType::Other
        } else if self.eat("DB") || self.eat("DU") {
            self.until('_').map(|_| ParamType::Other)?
        } else if self.eat("u") {
            self.source_name().map(|_| ParamType::Other)?
        } else if self.eat("T") {
            let position = self.position(10)?;
            let argument = self.template_args.get(position)?.clone();
            return Some(self.remember(argument));
        } else {
            return self.name();
        };
        Some(self.remember(ty))
    }

    fn pointer(&mut self) -> Option<ParamType> {
        let Qualified { ty, space, qualifiers } = self.ty()?;
        if self.counts_private && space == 0 && qualifiers.is_empty() {
            self.remember(ty.clone());
        }
        Some(ParamType::Pointer { pointee: Box::new(ty), space, qualifiers })
    }

    /// A name, nested or not, or a substitution; either may be a template with its arguments.
    fn name(&mut self) -> Option<Qualified> {
        let is_nested = self.eat("N");
        let mut read: Option<Qualified> = None;
        if self.eat("St") {
            read = Some(ParamType::Named("std".into()).into());
            read = Some(self.component(read)?);
        } else if self.eat("S") {
            let position = self.position(36)?;
            read = Some(self.substitutions.get(position)?.clone());
        }
        loop {
            if read.is_some() && self.rest.starts_with('I') {
                self.template_list()?;
                read = Some(self.remember(ParamType::Other));
            }
            if if is_nested { self.eat("E") } else { read.is_some() } {
                return read;
            }
            read = Some(self.component(read)?);
        }
    }

    fn component(&mut self, outer: Option<Qualified>) -> Option<Qualified> {
        let name = self.source_name()?;
        Some(self.remember(match outer.map(|outer| outer.ty) {
            _ if name.len() > MAX_NAME => ParamType::Other,
            None => ParamType::Named(name.into()),
            Some(ParamType::Named(outer)) if outer.len() < MAX_NAME => ParamType::Named(format!("{outer}::{name}")),
            Some(_) => ParamType::Other,
        }))
    }

    fn template_list(&mut self) -> Option<Vec<Qualified>> {
        self.eat("I");
        let (mut args, mut open) = (Vec::new(), 1);
        while open > 0 {
            if self.eat("E") {
                open -= 1;
            } else if self.eat("J") {
                open += 1;
            } else if self.eat("L") {
                self.ty()?;
                self.until('E')?;
                args.push(ParamType::Other.into());
            } else {
                args.push(self.ty()?);
            }
        }
        Some(args)
    }
}

/// The number of the address space that a vendor qualifier names.
fn address_space(qualifier: &str) -> Option<u32> {
    match qualifier.strip_prefix("CL") {
        Some(name) => AddressSpace::all().find(|space| space.name() == name).map(AddressSpace::number),
        None => qualifier.strip_prefix("AS")?.parse().ok(),
    }
}
