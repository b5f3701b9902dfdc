//! The fields of specialised nodes: their names, and how a schema describes them.

use super::schema::SCHEMAS;
use crate::{Context, FlagNames, LlvmVersion, MdKind, Metadata, MetadataKind, Vocabulary};

keywords! {
    /// The name of a field of a specialised node.
    #[non_exhaustive]
    pub enum Field {
        Align = "align", Allocated = "allocated", Annotations = "annotations", Apinotes = "apinotes", Arg = "arg",
        Associated = "associated", AtomGroup = "atomGroup", AtomRank = "atomRank", Attributes = "attributes",
        BaseType = "baseType", Bias = "bias", BitStride = "bitStride", Cc = "cc", Checksum = "checksum",
        ChecksumKind = "checksumkind", Column = "column", ConfigMacros = "configMacros",
        ContainingType = "containingType", CoroSuspendIdx = "coroSuspendIdx", Count = "count",
        DataLocation = "dataLocation", DataSize = "dataSize", DebugBaseAddress = "debugBaseAddress",
        DebugInfoForProfiling = "debugInfoForProfiling", Declaration = "declaration", Defaulted = "defaulted",
        Denominator = "denominator", Dialect = "dialect", Directory = "directory", Discriminator = "discriminator",
        DwarfAddressSpace = "dwarfAddressSpace", DwoId = "dwoId", Elements = "elements",
        EmissionKind = "emissionKind", Encoding = "encoding", Entity = "entity", EnumKind = "enumKind",
        Enums = "enums", ExportSymbols = "exportSymbols", Expr = "expr", ExtraData = "extraData", Factor = "factor",
        File = "file", Filename = "filename", Flags = "flags", Getter = "getter", Globals = "globals",
        GnuPubnames = "gnuPubnames", Header = "header", Identifier = "identifier", Imports = "imports",
        IncludePath = "includePath", InlinedAt = "inlinedAt", IsArtificial = "isArtificial", IsDecl = "isDecl",
        IsDefinition = "isDefinition", IsImplicitCode = "isImplicitCode", IsLocal = "isLocal",
        IsOptimized = "isOptimized", IsUnsigned = "isUnsigned", Isysroot = "isysroot",
        KeyInstructions = "keyInstructions", Kind = "kind", Language = "language", Line = "line",
        LinkageName = "linkageName", LowerBound = "lowerBound", Macros = "macros", Name = "name",
        NameTableKind = "nameTableKind", Nodes = "nodes", NumExtraInhabitants = "num_extra_inhabitants",
        Numerator = "numerator", Offset = "offset", Operands = "operands", Producer = "producer",
        PtrAuthAuthenticatesNullValues = "ptrAuthAuthenticatesNullValues",
        PtrAuthExtraDiscriminator = "ptrAuthExtraDiscriminator",
        PtrAuthIsAddressDiscriminated = "ptrAuthIsAddressDiscriminated", PtrAuthIsaPointer = "ptrAuthIsaPointer",
        PtrAuthKey = "ptrAuthKey", RangesBaseAddress = "rangesBaseAddress", Rank = "rank",
        RetainedNodes = "retainedNodes", RetainedTypes = "retainedTypes", RuntimeLang = "runtimeLang",
        RuntimeVersion = "runtimeVersion", Scope = "scope", ScopeLine = "scopeLine", Sdk = "sdk", Setter = "setter",
        Size = "size", Source = "source", SourceLanguageName = "sourceLanguageName",
        SourceLanguageVersion = "sourceLanguageVersion", SpFlags = "spFlags", Specification = "specification",
        SplitDebugFilename = "splitDebugFilename", SplitDebugInlining = "splitDebugInlining", Stride = "stride",
        StringLength = "stringLength", StringLengthExpression = "stringLengthExpression",
        StringLocationExpression = "stringLocationExpression", Sysroot = "sysroot", Tag = "tag",
        TargetFuncName = "targetFuncName", TemplateParams = "templateParams", ThisAdjustment = "thisAdjustment",
        ThrownTypes = "thrownTypes", Type = "type", Types = "types", Unit = "unit", UpperBound = "upperBound",
        Value = "value", Var = "var", VirtualIndex = "virtualIndex", Virtuality = "virtuality",
        VtableHolder = "vtableHolder",
    }
}

/// How the value of a field is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Form {
    /// Any metadata operand, or `null`.
    Metadata,
    /// `"text"`
    String,
    /// `true` or `false`, held as 1 or 0.
    Bool,
    /// An integer in a range.
    Number {
        /// The least.
        min: i64,
        /// The greatest.
        max: u64,
    },
    /// An integer of any size.
    BigNumber,
    /// An integer in a range, or any metadata operand.
    NumberOrMetadata {
        /// The least.
        min: i64,
        /// The greatest.
        max: u64,
    },
    /// A word that stands for a number, or the number.
    Word(&'static Vocabulary),
    /// Flags and numbers joined by `|`.
    Flags(&'static FlagNames),
    /// `{operands}`, held as all the node's operands from this field on.
    Rest,
}

/// One field of one kind of node.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    field: Field,
    form: Form,
    required: bool,
    may_be_empty: bool,
    default: u32,
    since: u8,
    dropped_in: u8,
    /// What the field may hold in well-formed debug information.
    pub(crate) shapes: Shapes,
    /// What a tuple in the field may hold.
    pub(crate) elements: Shapes,
}

impl FieldSpec {
    pub(super) const fn new(field: Field, form: Form) -> Self {
        Self {
            field,
            form,
            required: false,
            may_be_empty: true,
            default: 0,
            since: 7,
            dropped_in: u8::MAX,
            shapes: Shapes::ANY,
            elements: Shapes::ANY,
        }
    }

    pub(super) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(super) const fn never_empty(self) -> Self {
        Self { may_be_empty: false, ..self }
    }

    pub(super) const fn or(self, default: u32) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn new_in(self, since: u8) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn gone_in(self, dropped_in: u8) -> Self {
        Self { dropped_in, ..self }
    }

    pub(super) const fn holding(self, shapes: Shapes) -> Self {
        Self { shapes, ..self }
    }

    pub(super) const fn listing(self, elements: Shapes) -> Self {
        Self { elements, ..self }
    }

    /// Its name.
    #[inline]
    pub fn field(&self) -> Field {
        self.field
    }

    /// How its value is written.
    #[inline]
    pub fn form(&self) -> Form {
        self.form
    }

    /// The release that brought it, if that is later than its node's.
    #[inline]
    pub fn since(&self) -> LlvmVersion {
        LlvmVersion::at(self.since)
    }

    /// Whether a release that has its node reads it.
    #[inline]
    pub fn is_in(&self, version: LlvmVersion) -> bool {
        (self.since()..LlvmVersion::at(self.dropped_in)).contains(&version)
    }

    /// Whether it must be written.
    #[inline]
    pub fn is_required(&self) -> bool {
        self.required
    }

    /// Whether it may be written as `null` or `""`.
    #[inline]
    pub fn may_be_empty(&self) -> bool {
        self.may_be_empty
    }

    /// The number that it stands for when it is not written.
    #[inline]
    pub fn default_number(&self) -> u32 {
        self.default
    }
}

/// The fields of one kind of node.
pub(super) struct Schema {
    pub(super) fields: &'static [FieldSpec],
    /// The fields that may hold nodes, in the order that those are numbered; empty if that is the order of `fields`.
    pub(super) numbered: &'static [Field],
    /// The position of each field in `fields`, or one past any operand.
    positions: [u8; Field::ALL.len()],
}

impl Schema {
    pub(super) const fn new(fields: &'static [FieldSpec], numbered: &'static [Field]) -> Self {
        let mut positions = [u8::MAX; Field::ALL.len()];
        let mut position = 0;
        while position < fields.len() {
            positions[fields[position].field as usize] = position as u8;
            position += 1;
        }
        Self { fields, numbered, positions }
    }
}

impl MdKind {
    #[inline]
    pub(super) fn schema(self) -> &'static Schema {
        &SCHEMAS[self as usize]
    }

    /// Its fields, in the order of a node's operands. Tuples and expressions have none.
    #[inline]
    pub fn fields(self) -> &'static [FieldSpec] {
        self.schema().fields
    }

    /// The position of a field among a node's operands, if this kind has it.
    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        let position = self.schema().positions[field as usize];
        (position != u8::MAX).then_some(position.into())
    }

    /// The release that brought it, or the oldest that is known.
    pub fn since(self) -> LlvmVersion {
        LlvmVersion::at(match self {
            Self::CommonBlock => 9,
            Self::StringType | Self::GenericSubrange => 12,
            Self::AssignId => 16,
            Self::FixedPointType | Self::SubrangeType => 21,
            _ => 7,
        })
    }

    /// Whether it describes a type.
    pub fn is_type(self) -> bool {
        Shapes::TYPES.has_kind(self)
    }

    /// Whether it is a subprogram or a block in one.
    pub fn is_local_scope(self) -> bool {
        Shapes::LOCAL_SCOPES.has_kind(self)
    }
}

/// A set of the things that an operand can be: the kinds of node, and what is not a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shapes(u64);

impl Shapes {
    pub(crate) const ANY: Self = Self(u64::MAX);
    /// `null`, or a field that is not written.
    pub(crate) const NULL: Self = Self(1 << 63);
    pub(crate) const NUMBER: Self = Self(1 << 62);
    pub(crate) const CONSTANT: Self = Self(1 << 61);
    const STRING: Self = Self(1 << 60);

    pub(crate) const TYPES: Self = {
        use MdKind::*;
        Self::of(&[BasicType, FixedPointType, StringType, DerivedType, CompositeType, SubroutineType, SubrangeType])
    };
    pub(crate) const LOCAL_SCOPES: Self =
        Self::of(&[MdKind::Subprogram, MdKind::LexicalBlock, MdKind::LexicalBlockFile]);
    pub(crate) const SCOPES: Self = {
        use MdKind::*;
        Self::of(&[File, CompileUnit, Namespace, Module, CommonBlock]).or(Self::TYPES).or(Self::LOCAL_SCOPES)
    };
    /// The nodes that have a DWARF tag.
    pub(crate) const ENTITIES: Self = {
        use MdKind::*;
        Self::of(&[LocalVariable, GlobalVariable, Label, Subrange, GenericSubrange, Enumerator, ImportedEntity])
            .or(Self::of(&[TemplateTypeParameter, TemplateValueParameter, ObjCProperty, Generic]))
            .or(Self::SCOPES)
    };

    pub(crate) const fn of(kinds: &[MdKind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32).or(Self::of(rest)),
        }
    }

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) fn has_kind(self, kind: MdKind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }

    #[inline]
    pub(crate) fn has(self, ctx: &Context, operand: Metadata) -> bool {
        let shape = match operand.kind() {
            MetadataKind::Node(node) => return self.has_kind(node.kind(ctx)),
            MetadataKind::Absent | MetadataKind::Null => Self::NULL,
            MetadataKind::Int(_) | MetadataKind::WideInt(_) => Self::NUMBER,
            MetadataKind::Const(_) => Self::CONSTANT,
            MetadataKind::String(_) => Self::STRING,
        };
        self.0 & shape.0 != 0
    }
}
