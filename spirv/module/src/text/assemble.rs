//! Reading a module from assembly text.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{BYTE_ORDER_MARK, Lexer, Token, is_control};
use super::number;
use crate::decode::UNIVERSAL_BOUND;
use crate::encode::{HEADER_WORDS, MAGIC};
use crate::grammar::{Category, Entry, Expected, OperandKind};
use crate::module::NumberType;
use crate::{ExtInstSet, Id, Instruction, MAX_WORDS, Module, Op, OperandList, Version};

/// A fault in assembly text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct AssembleError {
    kind: AssembleErrorKind,
    span: Range<usize>,
    line: usize,
    column: usize,
    message: String,
}

/// What sort of [`AssembleError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssembleErrorKind {
    /// The text is not in UTF-8, or has a character that only strings and comments may have.
    Encoding,
    /// A token is missing, or is not what the instruction needs there.
    Syntax,
    /// An id is defined twice.
    Redefinition,
    /// The instruction has too many or too few words.
    WordCount,
    /// The words that were assembled are not a module.
    Decode,
}

impl AssembleError {
    /// What sort of error it is.
    pub fn kind(&self) -> AssembleErrorKind {
        self.kind
    }

    fn of_kind(self, kind: AssembleErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The bytes at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Their line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Their column in bytes, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

type Result<T> = std::result::Result<T, AssembleError>;

impl Module {
    /// Reads assembly text. The module is not validated, and its instructions keep their order.
    ///
    /// An id that is a number keeps it, and named ids take the free numbers in order of appearance. The version and
    /// the least bound come from the comments that open a disassembly; without them the version is the latest.
    pub fn assemble(text: impl AsRef<[u8]>) -> Result<Self> {
        assemble(text.as_ref())
    }
}

fn assemble(text: &[u8]) -> Result<Module> {
    let mut assembler = Assembler::new(text);
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(assembler
            .error(Token { text: b"", offset: 0 }, "this text is in UTF-16: convert it to UTF-8 first".into())
            .of_kind(AssembleErrorKind::Encoding));
    } else if let Some((token, stray)) = Lexer::new(text).find_map(Token::stray_character) {
        return Err(assembler
            .error(token, format!("{stray} can only stand in a string or a comment"))
            .of_kind(AssembleErrorKind::Encoding));
    }
    let mut starts = Vec::new();
    while let Some(first) = assembler.take() {
        starts.push((assembler.out.words.len(), first));
        assembler.instruction(first)?;
    }
    let least_bound = header_field(text, "Bound").and_then(|bound| bound.parse().ok());
    assembler.out.words[3] =
        assembler.bound.max(least_bound.filter(|&bound| bound <= UNIVERSAL_BOUND as u32).unwrap_or(0));
    let mut module = Module::decode(&assembler.out.words).map_err(|error| {
        let before = &starts[..starts.partition_point(|start| start.0 <= error.offset())];
        assembler
            .error(before.last().map_or(Token { text: b"", offset: 0 }, |start| start.1), error.kind().to_string())
            .of_kind(AssembleErrorKind::Decode)
    })?;
    module.version = header_field(text, "Version").and_then(Version::from_name).unwrap_or(Version::LATEST);
    Ok(module)
}

/// The value in `; Name: value`, among the comments that open the text.
fn header_field<'a>(text: &'a [u8], name: &str) -> Option<&'a str> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(b";"));
    comments.find_map(|line| Some(std::str::from_utf8(line).ok()?.trim().strip_prefix(name)?.strip_prefix(':')?.trim()))
}

/// The number of an id that is written as one.
fn id_number(token: Token<'_>) -> Option<u32> {
    let [b'%', b'1'..=b'9', ..] = token.text else { return None };
    token.as_str().get(1..)?.parse().ok().filter(|&number| number < UNIVERSAL_BOUND as u32)
}

struct Assembler<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    ahead: [Option<Token<'a>>; 2],
    out: OperandList,

    numbered: FxHashSet<u32>,
    named: FxHashMap<&'a [u8], u32>,
    last_named: u32,
    bound: u32,

    /// The result type, if any, of each id that is defined so far.
    defined: FxHashMap<Id, Option<Id>>,
    number_types: FxHashMap<Id, NumberType>,
    sets: FxHashMap<Id, ExtInstSet>,
}

impl<'a> Assembler<'a> {
    fn new(text: &'a [u8]) -> Self {
        let mut lexer = Lexer::new(text);
        let numbered: FxHashSet<u32> = lexer.clone().filter_map(id_number).collect();
        let mut out = OperandList::new();
        out.push((MAGIC, [0; HEADER_WORDS - 1]));
        Self {
            text,
            ahead: [lexer.next(), lexer.next()],
            lexer,
            out,
            bound: numbered.iter().max().map_or(1, |highest| highest + 1),
            numbered,
            named: FxHashMap::default(),
            last_named: 0,
            defined: FxHashMap::default(),
            number_types: FxHashMap::default(),
            sets: FxHashMap::default(),
        }
    }

    fn error(&self, token: Token<'_>, message: String) -> AssembleError {
        let lines = self.text[..token.offset].split(|&byte| byte == b'\n');
        let (line, column) = (lines.clone().count(), lines.clone().next_back().map_or(0, <[u8]>::len) + 1);
        AssembleError {
            span: token.offset..token.offset + token.text.len(),
            line,
            column,
            message,
            kind: AssembleErrorKind::Syntax,
        }
    }

    fn expected(&self, what: &str, token: Token<'_>) -> AssembleError {
        let shown = String::from_utf8_lossy(&token.text[..token.text.len().min(60)]);
        self.error(token, format!("expected {what}, found `{}`", shown.split(is_control).next().unwrap_or_default()))
    }

    fn take(&mut self) -> Option<Token<'a>> {
        let [first, second] = self.ahead;
        self.ahead = [second, self.lexer.next()];
        first
    }

    fn take_if(&mut self, text: &str) -> Option<Token<'a>> {
        self.ahead[0].filter(|token| token.text == text.as_bytes()).and_then(|_| self.take())
    }

    /// The next token, unless it starts an instruction.
    fn take_operand(&mut self) -> Option<Token<'a>> {
        let is_opcode = matches!(self.ahead[0]?.text, [b'O', b'p', b'A'..=b'Z', ..]);
        if is_opcode || self.ahead[1].is_some_and(|token| token.text == b"=") { None } else { self.take() }
    }

    fn instruction(&mut self, first: Token<'a>) -> Result<()> {
        let (result, opcode) = match self.take_if("=") {
            Some(equals) => (Some(first), self.take().ok_or_else(|| self.error(equals, "no opcode follows".into()))?),
            None => (None, first),
        };
        let start = self.out.words.len();
        if result.is_none() && opcode.text.starts_with(b"!") {
            return self.plain_operands(Some(opcode));
        }
        self.out.word(0);
        let (op, stated_length) = match opcode.as_str().strip_prefix("Op").map(|name| (name, Op::table().by_name(name)))
        {
            Some((_, Some(entry))) => {
                self.operands(entry, result, opcode)?;
                (Op(entry.value() as u16), None)
            }
            Some(("Unknown", _)) if result.is_none() => {
                let header =
                    self.unknown_header().ok_or_else(|| self.expected("OpUnknown(opcode, word count)", opcode))?;
                self.plain_operands(None)?;
                (Op(header.0), Some(usize::from(header.1)))
            }
            _ => return Err(self.expected("an opcode", opcode)),
        };
        let length = self.out.words.len() - start;
        if length > MAX_WORDS || stated_length.is_some_and(|stated| stated != length) {
            let limit = stated_length.map_or(format!("at most {MAX_WORDS}"), |stated| stated.to_string());
            return Err(self
                .error(opcode, format!("this instruction has {length} words, and must have {limit}"))
                .of_kind(AssembleErrorKind::WordCount));
        }
        self.out.words[start] = (length as u32) << 16 | u32::from(op.0);
        self.record(start, first)
    }

    fn unknown_header(&mut self) -> Option<(u16, u16)> {
        let mut number_after = |mark| self.take_if(mark).and_then(|_| self.take()?.as_str().parse().ok());
        let header = (number_after("(")?, number_after(",")?);
        self.take_if(")").map(|_| header)
    }

    /// Notes what later instructions need to know of the one at `start`.
    fn record(&mut self, start: usize, first: Token<'_>) -> Result<()> {
        let instruction = Instruction::first_of(&self.out.words[start..]);
        let Some(id) = instruction.result() else { return Ok(()) };
        if self.defined.insert(id, instruction.result_type()).is_some() {
            return Err(self
                .error(first, "this id is defined already".into())
                .of_kind(AssembleErrorKind::Redefinition));
        }
        self.number_types.extend(NumberType::declared_by(instruction).map(|ty| (id, ty)));
        if instruction.op() == Op::ExtInstImport {
            self.sets
                .extend(instruction.input_string(0).and_then(|name| ExtInstSet::from_name(&name)).map(|set| (id, set)));
        }
        Ok(())
    }

    fn operands(&mut self, entry: &'static Entry, result: Option<Token<'a>>, opcode: Token<'a>) -> Result<()> {
        let op = Op(entry.value() as u16);
        if entry.has_result() != result.is_some() {
            let verb = if entry.has_result() { "needs a" } else { "has no" };
            return Err(self.error(opcode, format!("{op} {verb} result id")));
        }
        let (start, mut expected) = (self.out.words.len(), Expected::new(entry.operands()));
        loop {
            let missing = expected.missing();
            let token = if missing == Some(OperandKind::IdResult) { result } else { self.take_operand() };
            let Some(token) = token else {
                return missing
                    .map_or(Ok(()), |kind| Err(self.error(opcode, format!("{op} lacks an operand: {kind:?}"))));
            };
            if token.text.starts_with(b"!") && missing != Some(OperandKind::IdResult) {
                self.plain(token)?;
                if let Some(result) = result.filter(|_| missing == Some(OperandKind::IdResultType)) {
                    self.id(result)?;
                }
                return self.plain_operands(None);
            }
            let kind = expected.next().ok_or_else(|| self.expected("the next instruction", token))?;
            self.operand(op, start, kind, token, &mut expected)?;
        }
    }

    /// Reads one operand of the instruction whose operands begin at the word `start`.
    fn operand(
        &mut self,
        op: Op,
        start: usize,
        kind: OperandKind,
        token: Token<'a>,
        next: &mut Expected,
    ) -> Result<()> {
        let earlier = |index: usize| Id::new(*self.out.words.get(start + index)?);
        match kind {
            _ if kind.category() == Category::Id => return self.id(token),
            OperandKind::LiteralString => return self.string(token),
            OperandKind::LiteralFloat => return self.number(token, NumberType::FLOAT),
            OperandKind::LiteralInteger if op != Op::Switch => {
                self.number(token, NumberType::WORD)?;
                next.after_literal(self.out.words.last().copied().unwrap_or(0));
                return Ok(());
            }
            OperandKind::LiteralInteger | OperandKind::LiteralContextDependentNumber => {
                let ty = earlier(0).and_then(|id| if op == Op::Switch { *self.defined.get(&id)? } else { Some(id) });
                let ty = ty.and_then(|ty| self.number_types.get(&ty).copied());
                let unknown =
                    || self.error(token, "the type of this number is not an earlier integer or float type".into());
                return self.number(token, ty.ok_or_else(unknown)?);
            }
            OperandKind::LiteralExtInstInteger => {
                let set = earlier(2).and_then(|id| self.sets.get(&id).copied());
                let named = set.and_then(|set| set.table().by_name(token.as_str())).map(Entry::value);
                let number = named.or_else(|| token.as_str().parse().ok());
                let number = number.ok_or_else(|| self.expected("an instruction of this set", token))?;
                next.after_extended(set, number);
                self.out.word(number);
            }
            OperandKind::LiteralSpecConstantOpInteger => {
                let inner =
                    Op::from_name(token.as_str()).ok_or_else(|| self.expected("an opcode without `Op`", token))?;
                next.after_opcode(inner.0.into());
                self.out.push(inner);
            }
            _ => {
                let most = if kind.category() == Category::BitEnum { usize::MAX } else { 1 };
                let mut names = token.as_str().splitn(most, '|');
                let word = names.try_fold(0, |word, name| Some(word | kind.table().by_name(name)?.value()));
                let word = word.ok_or_else(|| self.expected(&format!("a name of the kind {kind:?}"), token))?;
                next.after_enumerant(kind, word);
                self.out.word(word);
            }
        }
        Ok(())
    }

    /// Reads the rest of an instruction without the grammar: words, ids and strings.
    fn plain_operands(&mut self, mut first: Option<Token<'a>>) -> Result<()> {
        while let Some(token) = first.take().or_else(|| self.take_operand()) {
            self.plain(token)?;
        }
        Ok(())
    }

    fn plain(&mut self, token: Token<'a>) -> Result<()> {
        match token.text {
            [b'%', ..] => self.id(token),
            [b'"', ..] => self.string(token),
            [b'!', text @ ..] => self.number(Token { text, offset: token.offset + 1 }, NumberType::WORD),
            text if text.contains(&b'.') => self.number(token, NumberType::FLOAT),
            text => self.number(token, NumberType::Int { width: 32, signed: text.starts_with(b"-") }),
        }
    }

    fn id(&mut self, token: Token<'a>) -> Result<()> {
        let [b'%', _, ..] = token.text else { return Err(self.expected("an id", token)) };
        let number = id_number(token).unwrap_or_else(|| {
            *self.named.entry(token.text).or_insert_with(|| {
                self.last_named += 1;
                while self.numbered.contains(&self.last_named) {
                    self.last_named += 1;
                }
                self.last_named
            })
        });
        self.bound = self.bound.max(number + 1);
        self.out.word(number);
        Ok(())
    }

    fn string(&mut self, token: Token<'_>) -> Result<()> {
        let bytes = token.string().filter(|bytes| !bytes.contains(&0));
        self.out.string(&bytes.ok_or_else(|| self.expected("a closed string without a zero byte", token))?);
        Ok(())
    }

    fn number(&mut self, token: Token<'_>, ty: NumberType) -> Result<()> {
        number::parse(token.as_str(), ty, &mut self.out).ok_or_else(|| self.expected(&ty.to_string(), token))
    }
}
