//! Writing a mangled name, as clang does for OpenCL C and a SPIR target.

use super::types::{QUALIFIERS, Qualified};
use super::{ParamType, Primitive};

pub(super) fn mangle(name: &str, params: &[ParamType]) -> Option<String> {
    let mut writer = Writer { text: format!("_Z{}{name}", name.len()), substitutions: Vec::new() };
    if params.is_empty() {
        writer.text += Primitive::Void.code();
    }
    params.iter().try_for_each(|param| writer.ty(param))?;
    Some(writer.text)
}

struct Writer {
    text: String,
    substitutions: Vec<Qualified>,
}

impl Writer {
    /// Writes a reference to `ty` if it has been written before.
    fn substitute(&mut self, ty: &Qualified) -> bool {
        let Some(position) = self.substitutions.iter().position(|earlier| earlier == ty) else { return false };
        let places = std::iter::successors(position.checked_sub(1), |&rest| (rest >= 36).then_some(rest / 36));
        let digits = Vec::from_iter(places.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)));
        self.text.push('S');
        self.text.extend(digits.iter().rev().map(char::to_ascii_uppercase));
        self.text.push('_');
        true
    }

    fn ty(&mut self, ty: &ParamType) -> Option<()> {
        let key = Qualified::from(ty.clone());
        match ty {
            ParamType::Primitive(primitive) => {
                self.text += primitive.code();
                return Some(());
            }
            ParamType::Other => return None,
            _ if self.substitute(&key) => return Some(()),
            ParamType::Vector(lane, lanes) => self.text += &format!("Dv{lanes}_{}", lane.code()),
            ParamType::Pointer { .. } => self.pointer("P", ty)?,
            ParamType::Reference(pointer) => self.pointer("R", pointer)?,
            ParamType::Array(element, len) => {
                self.text += &format!("A{len}_");
                self.ty(element)?;
            }
            ParamType::Atomic(inner) => {
                self.text += "U7_Atomic";
                self.ty(inner)?;
            }
            ParamType::Named(name) if name.contains("::") => {
                self.text.push('N');
                self.components(name);
                self.text.push('E');
                return Some(());
            }
            ParamType::Named(name) => self.text += &format!("{}{name}", name.len()),
        }
        self.substitutions.push(key);
        Some(())
    }

    fn pointer(&mut self, code: &str, pointer: &ParamType) -> Option<()> {
        let &ParamType::Pointer { ref pointee, space, qualifiers } = pointer else { return None };
        self.text += code;
        if space == 0 && qualifiers.is_empty() {
            // `private` is not written, but the type that it qualifies still takes a place among the substitutions.
            self.ty(pointee)?;
            self.substitutions.push(ParamType::Other.into());
            return Some(());
        }
        let key = Qualified { ty: (**pointee).clone(), space, qualifiers };
        if !self.substitute(&key) {
            if space != 0 {
                let name = format!("AS{space}");
                self.text += &format!("U{}{name}", name.len());
            }
            self.text.extend(QUALIFIERS.iter().filter(|row| qualifiers.contains(row.1)).map(|row| row.0));
            self.ty(pointee)?;
            self.substitutions.push(key);
        }
        Some(())
    }

    fn components(&mut self, name: &str) {
        let key = Qualified::from(ParamType::Named(name.into()));
        if !self.substitute(&key) {
            let last = name.rsplit_once("::").map_or(name, |(outer, last)| {
                self.components(outer);
                last
            });
            self.text += &format!("{}{last}", last.len());
            self.substitutions.push(key);
        }
    }
}
