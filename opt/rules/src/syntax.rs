//! From a line of text to the rules that it stands for.

/// The sign of each integer comparison, its name, and the name of the one with its operands exchanged.
pub(crate) const COMPARISONS: [(&str, &str, &str); 10] = [
    ("==", "eq", "eq"),
    ("!=", "ne", "ne"),
    ("<u", "ult", "ugt"),
    ("<=u", "ule", "uge"),
    (">u", "ugt", "ult"),
    (">=u", "uge", "ule"),
    ("<s", "slt", "sgt"),
    ("<=s", "sle", "sge"),
    (">s", "sgt", "slt"),
    (">=s", "sge", "sle"),
];

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar
);

const SHIFTS: [(&str, &str); 3] = [("<<", "shl"), (">>u", "lshr"), (">>s", "ashr")];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token<'t> {
    Word(&'t str),
    /// With the name of its operation.
    Comparison(&'t str),
    Shift(&'t str),
    Mark(&'t str),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    /// A variable or a literal.
    Word(String),
    Named(String, Box<Term>),
    /// The name of an operation, with any flags after dots, and its operands.
    Apply(String, Vec<Term>),
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) pattern: Term,
    pub(crate) result: Term,
    pub(crate) condition: Option<Term>,
}

impl Term {
    pub(crate) fn word(word: &str) -> Self {
        Self::Word(word.into())
    }

    pub(crate) fn apply(name: &str, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::Apply(name.into(), operands.into_iter().collect())
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Word(word) if word.starts_with(|c: char| c.is_ascii_digit()) => Self::Word(format!("-{word}")),
            term => Self::apply("sub", [Self::word("0"), term]),
        }
    }

    /// Whether it has no variable in lower case, so that it is computed when the rule is applied.
    pub(crate) fn is_constant(&self) -> bool {
        match self {
            Self::Word(word) => !word.starts_with(char::is_lowercase) || ["true", "false", "poison"].contains(&&**word),
            Self::Named(..) => false,
            Self::Apply(name, operands) => name == "width" || operands.iter().all(Self::is_constant),
        }
    }

    /// The operation at its top, without flags.
    pub(crate) fn head(&self) -> Option<&str> {
        match self {
            Self::Word(_) => None,
            Self::Named(_, term) => term.head(),
            Self::Apply(name, _) => name.split('.').next(),
        }
    }
}

fn token(text: &str) -> (usize, Token<'_>) {
    let word = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_').unwrap_or(text.len());
    if word > 0 {
        return (word, if &text[..word] == "if" { Token::Mark("if") } else { Token::Word(&text[..word]) });
    }
    let shifts = SHIFTS.map(|(sign, name)| (sign, Token::Shift(name)));
    let comparisons = COMPARISONS.map(|(sign, name, _)| (sign, Token::Comparison(name)));
    let marks = ["=>", "&&", "||", &text[..text.ceil_char_boundary(1)]].map(|sign| (sign, Token::Mark(sign)));
    let mut all = shifts.into_iter().chain(comparisons).chain(marks);
    all.find(|(sign, _)| text.starts_with(sign)).map_or((text.len(), Token::Mark(text)), |(s, token)| (s.len(), token))
}

/// The line with the first word of each list in these brackets, then with the second, and so on. `_` is no word.
fn spell_out(line: &str, [open, close]: [char; 2]) -> Result<Vec<String>, String> {
    let mut parts = line.split(open);
    let mut lines = vec![parts.next().unwrap_or_default().to_owned()];
    for (position, part) in parts.enumerate() {
        let (list, rest) = part.split_once(close).ok_or(format!("`{open}` is not closed"))?;
        let words: Vec<&str> = list.split_whitespace().collect();
        if position == 0 {
            lines = vec![lines.concat(); words.len()];
        }
        if words.len() != lines.len() {
            return Err(format!("the lists in `{open}{close}` differ in length"));
        }
        for (line, word) in lines.iter_mut().zip(words) {
            line.extend([if word == "_" { "" } else { word }, rest]);
        }
    }
    Ok(lines)
}

fn parse(line: &str) -> Result<Rule, String> {
    let mut rest = line;
    let tokens = std::iter::from_fn(|| {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
        let (start, (length, token)) = (line.len() - rest.len(), token(rest));
        rest = &rest[length..];
        Some(Ok((start, token, start + length)))
    });
    let parsed = grammar::RuleParser::new().parse(tokens);
    parsed.map_err(|error| format!("in `{line}`: {}", error.map_token(|token| format!("{token:?}"))))
}

/// One rule for each choice from the lists of a line.
pub(crate) fn rules(line: &str) -> Result<Vec<Rule>, String> {
    let mut rules = Vec::new();
    for line in spell_out(line, ['{', '}'])? {
        for line in spell_out(&line, ['[', ']'])? {
            rules.push(parse(&line)?);
        }
    }
    Ok(rules)
}
