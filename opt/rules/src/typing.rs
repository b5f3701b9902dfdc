//! Finds which terms of a rule have the same type, by unification, and numbers its variables.

use crate::syntax::{Rule, Term};

/// As many as the matcher has room for.
const MAX_CLASSES: usize = 4;
const MAX_VARIABLES: usize = 8;

/// What is asked of a class of types.
#[derive(Clone, Copy, Default)]
struct Demands {
    is_int: bool,
    is_float: bool,
    is_compared: bool,
    is_selected: bool,
    is_matched: bool,
}

/// A term with the Rust for its kind.
pub(crate) struct Typed {
    pub(crate) kind: String,
    pub(crate) class: usize,
    pub(crate) is_constant: bool,
    pub(crate) flags: Vec<String>,
    pub(crate) operands: Vec<Typed>,
}

pub(crate) struct TypedRule {
    pub(crate) pattern: Typed,
    pub(crate) result: Typed,
    pub(crate) condition: Option<Typed>,
    /// The Rust for the domain of each class. Class 0 is `i1`.
    pub(crate) domains: Vec<&'static str>,
}

struct Inference<'a> {
    operations: &'a [(String, &'static str, String)],
    /// The class of each term so far, by the order in which they were met.
    classes: Vec<usize>,
    demands: Vec<Demands>,
    variables: Vec<(String, usize)>,
    /// The class of each `width`, and that of its operand.
    widths: Vec<(usize, usize)>,
    is_in_pattern: bool,
}

impl Inference<'_> {
    fn unify(&mut self, first: usize, second: usize) {
        let (first, second) = (self.classes[first], self.classes[second]);
        let merged = self.classes.iter_mut().filter(|class| **class == first.max(second));
        merged.for_each(|class| *class = first.min(second));
    }

    fn variable(&mut self, name: &str, class: usize) -> Result<usize, String> {
        let known = self.variables.iter().position(|(known, _)| known == name);
        if known.is_none() {
            if !self.is_in_pattern {
                return Err(format!("`{name}` is not in the pattern"));
            }
            self.variables.push((name.into(), class));
        }
        let number = known.unwrap_or(self.variables.len() - 1);
        self.unify(self.variables[number].1, class);
        Ok(number)
    }

    fn word(&mut self, word: &str, class: usize) -> Result<String, String> {
        let is_number = word.parse::<f32>().is_ok();
        let is_variable = word.starts_with(char::is_lowercase);
        self.demands[class].is_float = is_number && word.contains('.');
        // Zero is also the null pointer.
        self.demands[class].is_int = !is_variable && !word.contains('.') && word != "0";
        Ok(match word {
            "true" | "false" => {
                self.unify(0, class);
                format!("Int({})", u8::from(word == "true"))
            }
            "poison" => "Poison".into(),
            "MIN" => "SignedMin".into(),
            _ if is_number => format!("{}({word})", if word.contains('.') { "Float" } else { "Int" }),
            _ => format!("{}({})", if is_variable { "Variable" } else { "Constant" }, self.variable(word, class)?),
        })
    }

    fn apply(&mut self, head: &str, class: usize, operands: &[Typed]) -> Result<String, String> {
        let (signature, kind) = match self.operations.iter().find(|row| row.0 == head) {
            Some((_, signature, rust)) => (*signature, format!("Apply({rust})")),
            None if head == "width" => ("ij", "Width".into()),
            None => return Err(format!("there is no operation `{head}`")),
        };
        if signature.len() != operands.len() + 1 {
            return Err(format!("`{head}` takes {} operands", signature.len() - 1));
        }
        if head == "width" {
            self.widths.push((class, operands[0].class));
        }
        let classes: Vec<usize> = [class].into_iter().chain(operands.iter().map(|operand| operand.class)).collect();
        for (letter, &class) in signature.chars().zip(&classes) {
            let demands = &mut self.demands[class];
            demands.is_int |= "ij".contains(letter);
            demands.is_float |= "fg".contains(letter);
            demands.is_compared |= letter == 'c';
            demands.is_selected |= letter == 'a';
            self.unify(signature.find(letter).filter(|_| letter != 'b').map_or(0, |first| classes[first]), class);
        }
        Ok(kind)
    }

    fn term(&mut self, term: &Term) -> Result<Typed, String> {
        let class = self.classes.len();
        self.classes.push(class);
        self.demands.push(Demands { is_matched: self.is_in_pattern, ..Demands::default() });
        let (mut flags, mut operands) = (Vec::new(), Vec::new());
        let kind = match term {
            Term::Word(word) => self.word(word, class)?,
            Term::Named(name, inner) => {
                operands.push(self.term(inner)?);
                self.unify(operands[0].class, class);
                format!("Named({})", self.variable(name, class)?)
            }
            Term::Apply(name, terms) => {
                operands = terms.iter().map(|term| self.term(term)).collect::<Result<_, _>>()?;
                flags = name.split('.').skip(1).map(str::to_uppercase).collect();
                self.apply(term.head().unwrap_or_default(), class, &operands)?
            }
        };
        Ok(Typed { kind, class, is_constant: term.is_constant(), flags, operands })
    }

    fn domain(&self, class: usize) -> Result<&'static str, String> {
        let members =
            || self.classes.iter().zip(&self.demands).filter(|member| *member.0 == class).map(|member| member.1);
        let any = |demand: fn(&Demands) -> bool| members().any(demand);
        // Pointers that compare equal cannot stand for each other.
        let is_int = any(|d| d.is_int) || any(|d| d.is_compared) && any(|d| d.is_selected);
        match (is_int, any(|d| d.is_float)) {
            _ if class == 0 => Ok("Bool"),
            _ if !any(|d| d.is_matched) => Err("the pattern does not give the type of some term".into()),
            (true, true) => Err("a term is both an integer and a float".into()),
            (true, false) => Ok("Int"),
            (false, true) => Ok("Float"),
            (false, false) => Ok("Any"),
        }
    }

    fn renumber(&self, term: &mut Typed, classes: &[usize]) {
        term.class = classes.partition_point(|&class| class < self.classes[term.class]);
        term.operands.iter_mut().for_each(|operand| self.renumber(operand, classes));
    }
}

pub(crate) fn infer(rule: &Rule, operations: &[(String, &'static str, String)]) -> Result<TypedRule, String> {
    let (classes, demands) = (vec![0], vec![Demands::default()]);
    let mut inference =
        Inference { operations, classes, demands, variables: Vec::new(), widths: Vec::new(), is_in_pattern: true };
    let mut pattern = inference.term(&rule.pattern)?;
    inference.is_in_pattern = false;
    let mut result = inference.term(&rule.result)?;
    inference.unify(pattern.class, result.class);
    let mut condition = rule.condition.as_ref().map(|term| inference.term(term)).transpose()?;
    condition.iter().for_each(|term| inference.unify(0, term.class));
    // A width is counted in the type of its operand, unless it is set against something of another type.
    for (width, operand) in std::mem::take(&mut inference.widths) {
        if inference.domain(inference.classes[width]).is_err() {
            inference.unify(width, operand);
        }
    }

    let classes: Vec<usize> = (0..inference.classes.len()).filter(|&term| inference.classes[term] == term).collect();
    if classes.len() > MAX_CLASSES || inference.variables.len() > MAX_VARIABLES {
        return Err("the rule has too many types or variables".into());
    }
    let mut domains = classes.iter().map(|&class| inference.domain(class)).collect::<Result<Vec<_>, _>>()?;
    domains.resize(MAX_CLASSES, "Bool");
    for term in [&mut pattern, &mut result].into_iter().chain(&mut condition) {
        inference.renumber(term, &classes);
    }
    Ok(TypedRule { pattern, result, condition, domains })
}
