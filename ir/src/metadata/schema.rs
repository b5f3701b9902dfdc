//! The kinds of metadata node, and the fields of each: the one table that reading, printing and checking follow.
//!
//! It holds every field that some LLVM from 7 to 23 reads, in the order that LLVM prints them.

use super::dwarf::*;
use super::field::{Field::*, FieldSpec, Form, Schema, Shapes};
use super::vocabulary::{DEBUG_FLAGS, SUBPROGRAM_FLAGS, Vocabulary};
use crate::Field;

macro_rules! schemas {
    ($($kind:ident = $name:literal [$($field:expr),* $(,)?] $(numbered [$($order:ident),*])?;)*) => {
        keywords! {
            /// What a metadata node is: a plain tuple, or one of the specialised debug-info nodes.
            #[non_exhaustive]
            pub enum MdKind { $($kind = $name,)* }
        }

        pub(super) static SCHEMAS: [Schema; MdKind::ALL.len()] =
            [$(Schema::new(&[$($field),*], &[$($($order),*)?])),*];
    };
}

const fn unsigned(field: Field, bits: u32) -> FieldSpec {
    FieldSpec::new(field, Form::Number { min: 0, max: u64::MAX >> (64 - bits) })
}

const fn signed32(field: Field) -> FieldSpec {
    FieldSpec::new(field, Form::Number { min: i32::MIN as i64, max: i32::MAX as u64 })
}

const fn boolean(field: Field) -> FieldSpec {
    FieldSpec::new(field, Form::Bool)
}

const fn text(field: Field) -> FieldSpec {
    FieldSpec::new(field, Form::String)
}

const fn word(field: Field, vocabulary: &'static Vocabulary) -> FieldSpec {
    FieldSpec::new(field, Form::Word(vocabulary))
}

const fn node(field: Field, shapes: Shapes) -> FieldSpec {
    FieldSpec::new(field, Form::Metadata).holding(shapes.or(Shapes::NULL))
}

const fn list(field: Field, elements: Shapes) -> FieldSpec {
    node(field, Shapes::of(&[MdKind::Tuple])).listing(elements)
}

const fn bound(field: Field, shapes: Shapes) -> FieldSpec {
    FieldSpec::new(field, Form::NumberOrMetadata { min: i64::MIN, max: i64::MAX as u64 }).holding(shapes)
}

const fn bit_count(field: Field, shapes: Shapes) -> FieldSpec {
    FieldSpec::new(field, Form::NumberOrMetadata { min: 0, max: u64::MAX }).holding(shapes)
}

const fn only(kind: MdKind) -> Shapes {
    Shapes::of(&[kind])
}

const ANY: Shapes = Shapes::ANY;
const TYPES: Shapes = Shapes::TYPES;
const CONSTANTS: Shapes = Shapes::NULL.or(Shapes::NUMBER).or(Shapes::CONSTANT);
const COMPUTED: Shapes = Shapes::of(&[MdKind::LocalVariable, MdKind::GlobalVariable, MdKind::Expression]);
const AMOUNTS: Shapes = CONSTANTS.or(COMPUTED);
const GENERIC_BOUNDS: Shapes = COMPUTED.or(Shapes::NULL).or(Shapes::NUMBER);
const SUBRANGE_BOUNDS: Shapes = AMOUNTS.or(only(MdKind::DerivedType));
const LOCAL_ENTITIES: Shapes =
    Shapes::of(&[MdKind::LocalVariable, MdKind::Label, MdKind::ImportedEntity, MdKind::GlobalVariableExpression])
        .or(TYPES);
const MACROS: Shapes = Shapes::of(&[MdKind::Macro, MdKind::MacroFile]);

const TAG: FieldSpec = word(Tag, &TAGS);
const NAME: FieldSpec = text(Name);
const SCOPE: FieldSpec = node(Scope, Shapes::SCOPES);
const LOCAL_SCOPE: FieldSpec = node(Scope, ANY).holding(Shapes::LOCAL_SCOPES).never_empty().required();
const FILE: FieldSpec = node(File, only(MdKind::File));
const LINE: FieldSpec = unsigned(Line, 32);
const COLUMN: FieldSpec = unsigned(Column, 16);
const TYPE: FieldSpec = node(Type, TYPES);
const BASE_TYPE: FieldSpec = node(BaseType, TYPES);
const SIZE: FieldSpec = bit_count(Size, AMOUNTS);
const ALIGN: FieldSpec = unsigned(Align, 32);
const OFFSET: FieldSpec = bit_count(Offset, ANY);
const ENCODING: FieldSpec = word(Encoding, &ENCODINGS);
const FLAGS: FieldSpec = FieldSpec::new(Flags, Form::Flags(&DEBUG_FLAGS));
const ANNOTATIONS: FieldSpec = node(Annotations, ANY);
const TEMPLATE_PARAMS: FieldSpec =
    list(TemplateParams, Shapes::of(&[MdKind::TemplateTypeParameter, MdKind::TemplateValueParameter]));

// `numbered` lists the fields that may hold nodes in the order in which LLVM numbers those nodes, where that is not
// the order in which it prints them.
schemas! {
    Tuple = "" [];
    Location = "DILocation" [
        LINE, COLUMN, LOCAL_SCOPE, node(InlinedAt, only(MdKind::Location)), boolean(IsImplicitCode),
        unsigned(AtomGroup, 64).new_in(21), unsigned(AtomRank, 8).new_in(21),
    ];
    Expression = "DIExpression" [];
    LocalVariable = "DILocalVariable" [NAME, unsigned(Arg, 16), LOCAL_SCOPE, FILE, LINE, TYPE, FLAGS, ALIGN, ANNOTATIONS];
    GlobalVariable = "DIGlobalVariable" [
        NAME.never_empty(), text(LinkageName), SCOPE, FILE, LINE, TYPE, boolean(IsLocal), boolean(IsDefinition).or(1),
        node(Declaration, only(MdKind::DerivedType)), node(TemplateParams, ANY), ALIGN, ANNOTATIONS,
    ];
    GlobalVariableExpression = "DIGlobalVariableExpression" [
        node(Var, ANY).holding(only(MdKind::GlobalVariable)).required(),
        node(Expr, only(MdKind::Expression)).required(),
    ];
    Label = "DILabel" [
        LOCAL_SCOPE, NAME.required(), FILE.required(), LINE.required(), COLUMN.new_in(21),
        boolean(IsArtificial).new_in(21),
        unsigned(CoroSuspendIdx, 64).new_in(21),
    ];
    AssignId = "DIAssignID" [];

    File = "DIFile" [
        text(Filename).required(), text(Directory).required(), word(ChecksumKind, &CHECKSUM_KINDS), text(Checksum),
        text(Source),
    ];
    CompileUnit = "DICompileUnit" [
        word(Language, &LANGUAGES), word(SourceLanguageName, &LANGUAGE_NAMES).new_in(22),
        unsigned(SourceLanguageVersion, 32).new_in(22),
        FILE.holding(only(MdKind::File)).never_empty().required(), text(Producer), boolean(IsOptimized), text(Flags),
        unsigned(RuntimeVersion, 32), text(SplitDebugFilename), word(EmissionKind, &EMISSION_KINDS),
        list(Enums, only(MdKind::CompositeType)), list(RetainedTypes, TYPES.or(only(MdKind::Subprogram))),
        list(Globals, only(MdKind::GlobalVariableExpression)), list(Imports, only(MdKind::ImportedEntity)),
        list(Macros, MACROS), unsigned(DwoId, 64), boolean(SplitDebugInlining).or(1), boolean(DebugInfoForProfiling),
        boolean(GnuPubnames), word(NameTableKind, &NAME_TABLE_KINDS), boolean(DebugBaseAddress),
        boolean(RangesBaseAddress), text(Sysroot), text(Sdk), word(Dialect, &DIALECTS).new_in(23),
    ];
    Subprogram = "DISubprogram" [
        NAME, text(LinkageName), SCOPE, FILE, LINE, node(Type, only(MdKind::SubroutineType)), boolean(IsLocal),
        boolean(IsDefinition).or(1), unsigned(ScopeLine, 32), node(ContainingType, TYPES),
        word(Virtuality, &VIRTUALITIES), unsigned(VirtualIndex, 32), signed32(ThisAdjustment), FLAGS,
        FieldSpec::new(SpFlags, Form::Flags(&SUBPROGRAM_FLAGS)), boolean(IsOptimized),
        node(Unit, only(MdKind::CompileUnit)), TEMPLATE_PARAMS, node(Declaration, only(MdKind::Subprogram)),
        list(RetainedNodes, LOCAL_ENTITIES),
        list(ThrownTypes, TYPES), ANNOTATIONS, text(TargetFuncName).new_in(15), boolean(KeyInstructions).new_in(21),
    ] numbered [
        File, Scope, Type, Unit, Declaration, RetainedNodes, ContainingType, TemplateParams, ThrownTypes, Annotations
    ];
    LexicalBlock = "DILexicalBlock" [LOCAL_SCOPE, node(File, ANY), LINE, COLUMN] numbered [File, Scope];
    LexicalBlockFile = "DILexicalBlockFile" [
        LOCAL_SCOPE, node(File, ANY), unsigned(Discriminator, 32).required(),
    ] numbered [File, Scope];
    Namespace = "DINamespace" [NAME, SCOPE.required(), boolean(ExportSymbols)];
    Module = "DIModule" [
        node(Scope, ANY).required(), NAME.required(), text(ConfigMacros), text(IncludePath), text(Isysroot),
        text(Sysroot), text(Apinotes), node(File, ANY), LINE, boolean(IsDecl),
    ] numbered [File, Scope];
    CommonBlock = "DICommonBlock" [
        SCOPE.required(), node(Declaration, only(MdKind::GlobalVariable)), NAME, node(File, ANY), LINE,
    ];

    BasicType = "DIBasicType" [
        TAG.or(DW_TAG_base_type), NAME, bit_count(Size, CONSTANTS), ALIGN, unsigned(DataSize, 32).new_in(22), ENCODING,
        unsigned(NumExtraInhabitants, 32).new_in(20), FLAGS,
    ];
    FixedPointType = "DIFixedPointType" [
        TAG.or(DW_TAG_base_type), NAME, bit_count(Size, CONSTANTS), ALIGN, ENCODING, FLAGS,
        word(Kind, &FIXED_POINT_KINDS), FieldSpec::new(Factor, Form::Number { min: i64::MIN, max: i64::MAX as u64 }),
        FieldSpec::new(Numerator, Form::BigNumber), FieldSpec::new(Denominator, Form::BigNumber),
    ];
    StringType = "DIStringType" [
        TAG.or(DW_TAG_string_type), NAME, node(StringLength, ANY), node(StringLengthExpression, ANY),
        node(StringLocationExpression, ANY), bit_count(Size, ANY), ALIGN, ENCODING,
    ] numbered [Size, StringLength, StringLengthExpression, StringLocationExpression];
    DerivedType = "DIDerivedType" [
        TAG.required(), NAME, SCOPE, FILE, LINE, BASE_TYPE.required(), SIZE, ALIGN, OFFSET, FLAGS, node(ExtraData, ANY),
        unsigned(DwarfAddressSpace, 32), ANNOTATIONS, unsigned(PtrAuthKey, 3).new_in(19),
        boolean(PtrAuthIsAddressDiscriminated).new_in(19),
        unsigned(PtrAuthExtraDiscriminator, 16).new_in(19), boolean(PtrAuthIsaPointer).new_in(19),
        boolean(PtrAuthAuthenticatesNullValues).new_in(19),
    ] numbered [File, Scope, Size, Offset, BaseType, ExtraData, Annotations];
    CompositeType = "DICompositeType" [
        TAG.required(), NAME, SCOPE, FILE, LINE, BASE_TYPE, SIZE, ALIGN, OFFSET,
        unsigned(NumExtraInhabitants, 32).new_in(20),
        FLAGS, list(Elements, ANY), word(RuntimeLang, &LANGUAGES), node(VtableHolder, TYPES), TEMPLATE_PARAMS,
        text(Identifier), node(Discriminator, only(MdKind::DerivedType)), node(DataLocation, ANY),
        node(Associated, ANY), node(Allocated, ANY), bound(Rank, ANY), ANNOTATIONS, node(Specification, ANY).new_in(20),
        word(EnumKind, &ENUM_KINDS).new_in(21), node(BitStride, ANY).new_in(21),
    ] numbered [
        File, Scope, Size, Offset, BaseType, Elements, VtableHolder, TemplateParams, Discriminator, DataLocation,
        Associated, Allocated, Rank, Annotations, Specification, BitStride
    ];
    SubroutineType = "DISubroutineType" [FLAGS, word(Cc, &CONVENTIONS), list(Types, TYPES.or(Shapes::NULL)).required()];
    SubrangeType = "DISubrangeType" [
        NAME, node(Scope, ANY), node(File, ANY), LINE, bit_count(Size, CONSTANTS), ALIGN, FLAGS, BASE_TYPE,
        bound(LowerBound, SUBRANGE_BOUNDS),
        bound(UpperBound, SUBRANGE_BOUNDS), bound(Stride, AMOUNTS), bound(Bias, AMOUNTS),
    ] numbered [File, Scope, Size, BaseType, LowerBound, UpperBound, Stride, Bias];
    Subrange = "DISubrange" [
        FieldSpec::new(Count, Form::NumberOrMetadata { min: -1, max: i64::MAX as u64 }).holding(AMOUNTS).never_empty(),
        bound(LowerBound, AMOUNTS), bound(UpperBound, AMOUNTS), bound(Stride, AMOUNTS),
    ];
    GenericSubrange = "DIGenericSubrange" [
        bound(Count, GENERIC_BOUNDS), bound(LowerBound, COMPUTED.or(Shapes::NUMBER)), bound(UpperBound, GENERIC_BOUNDS),
        bound(Stride, COMPUTED.or(Shapes::NUMBER)),
    ];
    Enumerator = "DIEnumerator" [NAME.required(), FieldSpec::new(Value, Form::BigNumber).required(), boolean(IsUnsigned)];
    TemplateTypeParameter = "DITemplateTypeParameter" [NAME, TYPE.required(), boolean(Defaulted)];
    TemplateValueParameter = "DITemplateValueParameter" [
        TAG.or(DW_TAG_template_value_parameter), NAME, TYPE, boolean(Defaulted), node(Value, ANY).required(),
    ];

    ImportedEntity = "DIImportedEntity" [
        TAG.required(), NAME, SCOPE.required(), node(Entity, Shapes::ENTITIES), node(File, ANY), LINE,
        node(Elements, ANY),
    ];
    ObjCProperty = "DIObjCProperty" [NAME, FILE, LINE, text(Setter), text(Getter), unsigned(Attributes, 32), TYPE];
    Macro = "DIMacro" [word(Type, &MACRO_KINDS).required(), LINE, NAME.required(), text(Value)];
    MacroFile = "DIMacroFile" [
        word(Type, &MACRO_KINDS).or(DW_MACINFO_start_file), LINE, FILE.required(), list(Nodes, MACROS),
    ];
    Generic = "GenericDINode" [TAG.required(), text(Header), FieldSpec::new(Operands, Form::Rest)];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbering_order_names_every_field_that_may_hold_a_node() {
        for schema in SCHEMAS.iter().filter(|schema| !schema.numbered.is_empty()) {
            let holds_nodes = |spec: &&FieldSpec| matches!(spec.form(), Form::Metadata | Form::NumberOrMetadata { .. });
            let mut fields: Vec<_> = schema.fields.iter().filter(holds_nodes).map(FieldSpec::field).collect();
            let mut numbered = schema.numbered.to_vec();
            fields.sort();
            numbered.sort();
            assert_eq!(fields, numbered);
        }
    }
}
