//! Matching a function type against the signatures of an intrinsic.
//!
//! A signature is `result(parameter,...)`, where each is one of:
//! - a type as LLVM spells it, where `ptr` is any pointer to address space 0;
//! - a variable, which is the same type wherever it stands: a letter for its class and maybe a digit. `I` is
//!   integers, `F` floats and `Q` pointers, each scalar or vector; `P` is one pointer; `V` is any vector, `W` one of
//!   integers and `X` one of floats; `T` is anything;
//! - `i1@V` or `pointer@V` for those in the shape of the variable `V`, and `lane@V` for its element;
//! - `{a,b}` for a struct; `...` last, if it is variadic; and `#` before a parameter that must be a constant.

use smallvec::SmallVec;

use super::signatures::{NEW_NAMES, SIGNATURES};
use crate::{Context, FunctionType, LlvmVersion, Type};

/// The signatures that go with a name.
#[derive(Clone, Copy)]
pub(crate) struct Signatures {
    /// The parts of the intrinsic's name: the prefix of its family, which may be empty, and the rest.
    pub(crate) family: &'static str,
    pub(crate) stem: &'static str,
    pub(crate) patterns: &'static str,
}

/// The names in the rows that hold some text.
fn rows_with(text: &str) -> impl Iterator<Item = Signatures> {
    SIGNATURES.iter().filter(move |(_, names)| names.contains(text)).flat_map(|&(patterns, names)| {
        let (family, names) = names.split_once(". ").map_or(("", names), |(f, rest)| (&names[..=f.len()], rest));
        names.split(' ').map(move |stem| Signatures { family, stem, patterns })
    })
}

impl Signatures {
    /// Those of the function with this name, whatever types it ends in.
    pub(crate) fn of(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.")?;
        let names_it = |row: &Self| {
            let suffix =
                name.strip_prefix(row.family.as_bytes()).and_then(|rest| rest.strip_prefix(row.stem.as_bytes()));
            match suffix {
                Some([]) => true,
                Some([b'.', types @ ..]) => {
                    row.patterns.contains(char::is_uppercase)
                        && types.split(|&byte| byte == b'.').next().is_some_and(super::name::starts_type_suffix)
                }
                _ => false,
            }
        };
        let first_word = str::from_utf8(name.split(|&byte| byte == b'.').next()?).ok()?;
        rows_with(first_word).filter(names_it).max_by_key(|row| row.family.len() + row.stem.len())
    }

    /// If `ty` fits one of them: a bit for each parameter that must be a constant.
    pub(crate) fn fit(self, ctx: &Context, ty: &FunctionType) -> Option<u32> {
        self.each().find_map(|(_, pattern)| fit(ctx, pattern, ty))
    }

    /// The release that brought the intrinsic, with this type if it has had several.
    pub(crate) fn since(self, ctx: &Context, ty: &FunctionType) -> LlvmVersion {
        let name = [self.family, self.stem].concat();
        let listing = |fits: &dyn Fn(&str) -> bool| NEW_NAMES.iter().find(|(_, names)| names.split(' ').any(fits));
        let row = listing(&|new| new == name).or_else(|| listing(&|new| new.ends_with('.') && name.starts_with(new)));
        let of_name = row.map(|&(version, _)| version);
        let of_type = self.each().find(|(_, pattern)| fit(ctx, pattern, ty).is_some()).and_then(|(version, _)| version);
        of_name.max(of_type).map_or(LlvmVersion::OLDEST, LlvmVersion::at)
    }

    fn each(self) -> impl Iterator<Item = (Option<u8>, &'static str)> {
        let split =
            |pattern: &'static str| pattern.split_once(' ').map_or((None, pattern), |(n, rest)| (n.parse().ok(), rest));
        self.patterns.split(" | ").map(split)
    }
}

fn fit(ctx: &Context, pattern: &'static str, ty: &FunctionType) -> Option<u32> {
    let (result, params) = pattern.strip_suffix(')')?.split_once('(')?;
    let is_variadic = params.ends_with("...");
    let params: SmallVec<[&str; 8]> = params.split(',').filter(|param| !matches!(*param, "" | "...")).collect();
    if is_variadic != ty.is_variadic() || params.len() != ty.params().len() {
        return None;
    }
    let mut pairs: SmallVec<[(&str, Type); 8]> =
        params.iter().map(|param| param.trim_start_matches('#')).zip(ty.params().iter().copied()).collect();
    match result.strip_prefix('{').and_then(|fields| fields.strip_suffix('}')) {
        Some(fields) => {
            let types = ty.result().as_struct(ctx)?.fields();
            (types.len() == fields.split(',').count())
                .then(|| pairs.extend(fields.split(',').zip(types.iter().copied())))?;
        }
        None => pairs.push((result, ty.result())),
    }
    let bound = |variable: &str| pairs.iter().find(|(part, _)| *part == variable).map(|&(_, ty)| ty);
    let fits = |&(part, ty): &(&str, Type)| match part.split_once('@') {
        Some(("lane", variable)) => bound(variable).is_some_and(|of| of.scalar(ctx) == ty),
        Some((scalar, variable)) => {
            is_of_class(ctx, scalar, ty.scalar(ctx))
                && bound(variable).is_some_and(|of| of.vector_shape(ctx) == ty.vector_shape(ctx))
        }
        None => is_of_class(ctx, part, ty) && (!part.starts_with(char::is_uppercase) || bound(part) == Some(ty)),
    };
    let constants = params.iter().enumerate().map(|(index, param)| u32::from(param.starts_with('#')) << index);
    pairs.iter().all(fits).then(|| constants.sum())
}

fn is_of_class(ctx: &Context, part: &str, ty: Type) -> bool {
    let scalar = ty.scalar(ctx);
    match part {
        "void" => ty == Type::VOID,
        "token" => ty == Type::TOKEN,
        "metadata" => ty == Type::METADATA,
        "double" => ty == Type::DOUBLE,
        "ptr" => ty.address_space(ctx) == Some(0),
        "pointer" => ty.is_pointer(ctx),
        _ => match part.split_at(1) {
            ("i", bits) => ty.int_width(ctx) == bits.parse().ok(),
            ("I", _) => scalar.is_int(ctx),
            ("F", _) => scalar.is_float(),
            ("Q", _) => scalar.is_pointer(ctx),
            ("P", _) => ty.is_pointer(ctx),
            ("V", _) => ty != scalar,
            ("W", _) => ty != scalar && scalar.is_int(ctx),
            ("X", _) => ty != scalar && scalar.is_float(),
            (class, _) => class == "T",
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Intrinsic;

    #[test]
    fn every_known_intrinsic_has_signatures_of_its_own() {
        for intrinsic in Intrinsic::ALL {
            let row = Signatures::of(intrinsic.name().as_bytes()).unwrap_or_else(|| panic!("{intrinsic} has none"));
            assert_eq!(format!("llvm.{}{}", row.family, row.stem), intrinsic.name());
        }
    }

    #[test]
    fn every_new_name_has_signatures() {
        for new in NEW_NAMES.iter().flat_map(|(_, names)| names.split(' ')) {
            let mut names = rows_with("").map(|row| [row.family, row.stem].concat());
            assert!(names.any(|name| name == new || new.ends_with('.') && name.starts_with(new)), "{new}");
        }
    }

    #[test]
    fn no_name_is_listed_twice() {
        let mut names: Vec<_> = rows_with("").map(|row| [row.family, row.stem].concat()).collect();
        names.sort();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
