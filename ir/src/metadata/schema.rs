//! The kinds of metadata node, and the fields of each: the one table that reading, printing and checking follow.
//!
//! It holds every field that some LLVM from 7 to 23 reads, in the order that LLVM prints them.

use super::dwarf::*;
use super::field::{Field::*, FieldSpec, Form, Schema, Shapes};
use super::record::Encoding::{
    self as Encoded, CountedWords, Direct, Number, PlusOne, ReferenceIf, Rotated, Unless, Words,
};
use super::record::{RecordLayout, Slot};
use super::vocabulary::{DEBUG_FLAGS, SUBPROGRAM_FLAGS, Vocabulary};
use crate::Field;

macro_rules! schemas {
    ($(
        $kind:ident = $name:literal [$($field:expr),* $(,)?] $(numbered [$($order:ident),*])? stored $code:literal
        $(from $since:literal $(.$mark:ident $by:tt)? [$($slot:tt $(.$how:ident $with:tt)*),* $(,)?])*;
    )*) => {
        keywords! {
            /// What a metadata node is: a plain tuple, or one of the specialised debug-info nodes.
            #[non_exhaustive]
            pub enum MdKind { $($kind = $name,)* }
        }

        pub(super) static SCHEMAS: [Schema; MdKind::ALL.len()] =
            [$(Schema::new(&[$($field),*], &[$($($order),*)?])),*];

        pub(super) static RECORDS: [(u32, &[RecordLayout]); MdKind::ALL.len()] =
            [$(($code, &[$(RecordLayout::new($since, &[$(slot!($slot)$(.$how $with)*),*])$(.$mark $by)?),*])),*];
    };
}

macro_rules! slot {
    (_) => {
        Slot::new(None)
    };
    ($field:ident) => {
        Slot::new(Some($field))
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
const ANNOTATIONS: FieldSpec = node(Annotations, ANY).new_in(14);
const TEMPLATE_PARAMS: FieldSpec =
    list(TemplateParams, Shapes::of(&[MdKind::TemplateTypeParameter, MdKind::TemplateValueParameter]));

// `numbered` lists the fields that may hold nodes in the order in which LLVM numbers those nodes, where that is not
// the order in which it prints them.
//
// `stored` gives the code of the node's records in bitcode, and each `from` the layout that they have from a release on.
schemas! {
    Tuple = "" [] stored 3;
    Location = "DILocation" [
        LINE, COLUMN, LOCAL_SCOPE, node(InlinedAt, only(MdKind::Location)), boolean(IsImplicitCode).new_in(8),
        unsigned(AtomGroup, 64).new_in(21), unsigned(AtomRank, 8).new_in(21),
    ] stored 7
        from 7 [Line.always(), Column, Scope.by(Direct), InlinedAt, IsImplicitCode.since(8), AtomGroup, AtomRank];
    Expression = "DIExpression" [] stored 29 from 7 .marked(6) [];
    LocalVariable = "DILocalVariable" [NAME, unsigned(Arg, 16), LOCAL_SCOPE, FILE, LINE, TYPE, FLAGS, ALIGN, ANNOTATIONS] stored 28
        from 7 .marked(2) [Scope, Name, File, Line, Type, Arg, Flags, Align, Annotations.since(14)];
    GlobalVariable = "DIGlobalVariable" [
        NAME.never_empty(), text(LinkageName), SCOPE, FILE, LINE, TYPE, boolean(IsLocal), boolean(IsDefinition).or(1),
        node(Declaration, only(MdKind::DerivedType)), node(TemplateParams, ANY).new_in(8), ALIGN, ANNOTATIONS,
    ] stored 27
        from 8 .marked(4) [
            Scope.always(), Name, LinkageName, File, Line, Type, IsLocal.always(), IsDefinition.always(), Declaration,
            TemplateParams, Align, Annotations.since(14),
        ]
        from 7 .marked(2) [
            Scope.always(), Name, LinkageName, File, Line, Type, IsLocal.always(), IsDefinition.always(), _,
            Declaration, Align,
        ];
    GlobalVariableExpression = "DIGlobalVariableExpression" [
        node(Var, ANY).holding(only(MdKind::GlobalVariable)).required(),
        node(Expr, only(MdKind::Expression)).required(),
    ] stored 37 from 7 [Var, Expr];
    Label = "DILabel" [
        LOCAL_SCOPE, NAME.required(), FILE.required(), LINE.required(), COLUMN.new_in(21),
        boolean(IsArtificial).new_in(21),
        unsigned(CoroSuspendIdx, 64).new_in(21),
    ] stored 40 from 7 [IsArtificial.bits(1, 1), Scope, Name, File, Line, Column, CoroSuspendIdx.by(Unless(u64::MAX))];
    AssignId = "DIAssignID" [] stored 47 from 7 [];

    File = "DIFile" [
        text(Filename).required(), text(Directory).required(), word(ChecksumKind, &CHECKSUM_KINDS), text(Checksum),
        text(Source),
    ] stored 16 from 7 [Filename, Directory, ChecksumKind, Checksum, Source];
    CompileUnit = "DICompileUnit" [
        word(Language, &LANGUAGES), word(SourceLanguageName, &LANGUAGE_NAMES).new_in(22),
        unsigned(SourceLanguageVersion, 32).new_in(22),
        FILE.holding(only(MdKind::File)).never_empty().required(), text(Producer), boolean(IsOptimized), text(Flags),
        unsigned(RuntimeVersion, 32), text(SplitDebugFilename), word(EmissionKind, &EMISSION_KINDS),
        list(Enums, only(MdKind::CompositeType)), list(RetainedTypes, TYPES.or(only(MdKind::Subprogram))),
        list(Globals, only(MdKind::GlobalVariableExpression)), list(Imports, only(MdKind::ImportedEntity)),
        list(Macros, MACROS), unsigned(DwoId, 64), boolean(SplitDebugInlining).or(1), boolean(DebugInfoForProfiling),
        boolean(GnuPubnames).gone_in(8), word(NameTableKind, &NAME_TABLE_KINDS).new_in(8),
        boolean(DebugBaseAddress).new_in(8).gone_in(10),
        boolean(RangesBaseAddress).new_in(10), text(Sysroot).new_in(11), text(Sdk).new_in(11),
        word(Dialect, &DIALECTS).new_in(23),
    ] stored 20
        from 7 [
            Language.by(Encoded::Language), File, Producer, IsOptimized.always(), Flags, RuntimeVersion.always(),
            SplitDebugFilename, EmissionKind.always(), Enums, RetainedTypes, _, Globals, Imports, DwoId, Macros,
            SplitDebugInlining, DebugInfoForProfiling, GnuPubnames.only(0, 7), NameTableKind.only(8, 255),
            RangesBaseAddress.since(11), Sysroot.since(11), Sdk.since(11), SourceLanguageVersion, Dialect,
        ];
    Subprogram = "DISubprogram" [
        NAME, text(LinkageName), SCOPE, FILE, LINE, node(Type, only(MdKind::SubroutineType)), boolean(IsLocal),
        boolean(IsDefinition).or(1), unsigned(ScopeLine, 32), node(ContainingType, TYPES),
        word(Virtuality, &VIRTUALITIES), unsigned(VirtualIndex, 32), signed32(ThisAdjustment), FLAGS,
        FieldSpec::new(SpFlags, Form::Flags(&SUBPROGRAM_FLAGS)).new_in(8), boolean(IsOptimized),
        node(Unit, only(MdKind::CompileUnit)), TEMPLATE_PARAMS, node(Declaration, only(MdKind::Subprogram)),
        list(RetainedNodes, LOCAL_ENTITIES),
        list(ThrownTypes, TYPES), ANNOTATIONS, text(TargetFuncName).new_in(15), boolean(KeyInstructions).new_in(21),
    ] numbered [
        File, Scope, Type, Unit, Declaration, RetainedNodes, ContainingType, TemplateParams, ThrownTypes, Annotations
    ] stored 21
        from 8 .marked(6) [
            Scope.always(), Name, LinkageName, File, Line, Type, ScopeLine, ContainingType, SpFlags.always(),
            VirtualIndex, Flags, Unit, TemplateParams, Declaration, RetainedNodes, ThisAdjustment, ThrownTypes,
            Annotations.since(14), TargetFuncName, KeyInstructions,
        ]
        from 7 .marked(2) [
            Scope.always(), Name, LinkageName, File, Line, Type, IsLocal.always(), IsDefinition.always(), ScopeLine,
            ContainingType, Virtuality, VirtualIndex, Flags, IsOptimized.always(), Unit, TemplateParams, Declaration,
            RetainedNodes, ThisAdjustment, ThrownTypes,
        ];
    LexicalBlock = "DILexicalBlock" [LOCAL_SCOPE, node(File, ANY), LINE, COLUMN] numbered [File, Scope] stored 22
        from 7 [Scope, File, Line, Column];
    LexicalBlockFile = "DILexicalBlockFile" [
        LOCAL_SCOPE, node(File, ANY), unsigned(Discriminator, 32).required(),
    ] numbered [File, Scope] stored 23 from 7 [Scope, File, Discriminator];
    Namespace = "DINamespace" [NAME, SCOPE.required(), boolean(ExportSymbols)] stored 24
        from 7 [ExportSymbols.bits(1, 1), Scope, Name];
    Module = "DIModule" [
        node(Scope, ANY).required(), NAME.required(), text(ConfigMacros), text(IncludePath),
        text(Isysroot).gone_in(10),
        text(Sysroot).new_in(10).gone_in(11), text(Apinotes).new_in(11), node(File, ANY).new_in(11), LINE.new_in(11),
        boolean(IsDecl).new_in(12),
    ] numbered [File, Scope] stored 32
        from 11 .length(8) [File, Scope, Name, ConfigMacros, IncludePath, Apinotes, Line, IsDecl.since(12)]
        from 7 [Scope, Name, ConfigMacros, IncludePath, Isysroot.only(0, 9), Sysroot.only(10, 255)];
    CommonBlock = "DICommonBlock" [
        SCOPE.required(), node(Declaration, only(MdKind::GlobalVariable)), NAME, node(File, ANY), LINE,
    ] stored 44 from 7 [Scope, Declaration, Name, File, Line];

    BasicType = "DIBasicType" [
        TAG.or(DW_TAG_base_type), NAME, bit_count(Size, CONSTANTS), ALIGN, unsigned(DataSize, 32).new_in(22), ENCODING,
        unsigned(NumExtraInhabitants, 32).new_in(20), FLAGS.new_in(8),
    ] stored 15
        from 7 [Tag, Name, Size.by(ReferenceIf(2)), Align, Encoding, Flags.since(8), NumExtraInhabitants, DataSize];
    FixedPointType = "DIFixedPointType" [
        TAG.or(DW_TAG_base_type), NAME, bit_count(Size, CONSTANTS), ALIGN, ENCODING, FLAGS,
        word(Kind, &FIXED_POINT_KINDS), FieldSpec::new(Factor, Form::Number { min: i64::MIN, max: i64::MAX as u64 }),
        FieldSpec::new(Numerator, Form::BigNumber), FieldSpec::new(Denominator, Form::BigNumber),
    ] stored 49
        from 7 [
            Tag, Name, Size.by(ReferenceIf(2)), Align, Encoding, Flags, Kind.always(), Factor,
            Numerator.by(CountedWords), Denominator.by(CountedWords),
        ];
    StringType = "DIStringType" [
        TAG.or(DW_TAG_string_type), NAME, node(StringLength, ANY), node(StringLengthExpression, ANY),
        node(StringLocationExpression, ANY).new_in(14), bit_count(Size, ANY), ALIGN, ENCODING,
    ] numbered [Size, StringLength, StringLengthExpression, StringLocationExpression] stored 41
        from 14 .length(9) [
            Tag, Name, StringLength, StringLengthExpression, StringLocationExpression, Size.by(ReferenceIf(2)), Align,
            Encoding,
        ]
        from 7 [Tag, Name, StringLength, StringLengthExpression, Size.by(Number), Align, Encoding];
    DerivedType = "DIDerivedType" [
        TAG.required(), NAME, SCOPE, FILE, LINE, BASE_TYPE.required(), SIZE, ALIGN, OFFSET, FLAGS, node(ExtraData, ANY),
        unsigned(DwarfAddressSpace, 32), ANNOTATIONS, unsigned(PtrAuthKey, 3).new_in(19),
        boolean(PtrAuthIsAddressDiscriminated).new_in(19),
        unsigned(PtrAuthExtraDiscriminator, 16).new_in(19), boolean(PtrAuthIsaPointer).new_in(19),
        boolean(PtrAuthAuthenticatesNullValues).new_in(19),
    ] numbered [File, Scope, Size, Offset, BaseType, ExtraData, Annotations] stored 17
        from 7 [
            Tag, Name, File, Line, Scope, BaseType, Size.by(ReferenceIf(2)), Align, Offset.by(ReferenceIf(2)), Flags,
            ExtraData, DwarfAddressSpace.by(PlusOne), Annotations.since(14), _.since(19), PtrAuthKey.bits(0, 4),
            PtrAuthIsAddressDiscriminated.bits(4, 1).always(), PtrAuthExtraDiscriminator.bits(5, 16),
            PtrAuthIsaPointer.bits(21, 1).always(), PtrAuthAuthenticatesNullValues.bits(22, 1).always(),
        ];
    CompositeType = "DICompositeType" [
        TAG.required(), NAME, SCOPE, FILE, LINE, BASE_TYPE, SIZE, ALIGN, OFFSET,
        unsigned(NumExtraInhabitants, 32).new_in(20),
        FLAGS, list(Elements, ANY), word(RuntimeLang, &LANGUAGES), node(VtableHolder, TYPES), TEMPLATE_PARAMS,
        text(Identifier), node(Discriminator, only(MdKind::DerivedType)), node(DataLocation, ANY).new_in(11),
        node(Associated, ANY).new_in(12), node(Allocated, ANY).new_in(12), bound(Rank, ANY).new_in(12),
        ANNOTATIONS, node(Specification, ANY).new_in(20),
        word(EnumKind, &ENUM_KINDS).new_in(21), node(BitStride, ANY).new_in(21),
    ] numbered [
        File, Scope, Size, Offset, BaseType, Elements, VtableHolder, TemplateParams, Discriminator, DataLocation,
        Associated, Allocated, Rank, Annotations, Specification, BitStride
    ] stored 18
        from 7 .marked(2) [
            Tag, Name, File, Line, Scope, BaseType, Size.by(ReferenceIf(4)), Align, Offset.by(ReferenceIf(4)), Flags,
            Elements, RuntimeLang, VtableHolder, TemplateParams, Identifier, Discriminator, DataLocation.since(11),
            Associated.since(12), Allocated.since(12), Rank.since(12), Annotations.since(14), NumExtraInhabitants,
            Specification, EnumKind.by(Unless(0xffff_ffff)), BitStride,
        ];
    SubroutineType = "DISubroutineType" [FLAGS, word(Cc, &CONVENTIONS), list(Types, TYPES.or(Shapes::NULL)).required()] stored 19
        from 7 .marked(2) [Flags, Types, Cc];
    SubrangeType = "DISubrangeType" [
        NAME, node(Scope, ANY), node(File, ANY), LINE, bit_count(Size, CONSTANTS), ALIGN, FLAGS, BASE_TYPE,
        bound(LowerBound, SUBRANGE_BOUNDS),
        bound(UpperBound, SUBRANGE_BOUNDS), bound(Stride, AMOUNTS), bound(Bias, AMOUNTS),
    ] numbered [File, Scope, Size, BaseType, LowerBound, UpperBound, Stride, Bias] stored 48
        from 7 [
            Name, File, Line, Scope, Size.by(ReferenceIf(2)), Align, Flags, BaseType, LowerBound, UpperBound, Stride,
            Bias,
        ];
    Subrange = "DISubrange" [
        FieldSpec::new(Count, Form::NumberOrMetadata { min: -1, max: i64::MAX as u64 }).holding(AMOUNTS).never_empty(),
        bound(LowerBound, AMOUNTS), bound(UpperBound, AMOUNTS).new_in(11), bound(Stride, AMOUNTS).new_in(11),
    ] stored 13
        from 11 .marked(4) [Count, LowerBound, UpperBound, Stride]
        from 7 .marked(2) [Count, LowerBound.by(Rotated)]
        from 5 [Count.by(Number).always(), LowerBound.by(Rotated)];
    GenericSubrange = "DIGenericSubrange" [
        bound(Count, GENERIC_BOUNDS), bound(LowerBound, COMPUTED.or(Shapes::NUMBER)), bound(UpperBound, GENERIC_BOUNDS),
        bound(Stride, COMPUTED.or(Shapes::NUMBER)),
    ] stored 45 from 7 [Count, LowerBound, UpperBound, Stride];
    Enumerator = "DIEnumerator" [NAME.required(), FieldSpec::new(Value, Form::BigNumber).required(), boolean(IsUnsigned)] stored 14
        from 11 .marked(4) [IsUnsigned.bits(1, 1), _, Name, Value.by(Words)]
        from 7 [IsUnsigned.bits(1, 1), Value.by(Rotated), Name];
    TemplateTypeParameter = "DITemplateTypeParameter" [NAME, TYPE.required(), boolean(Defaulted).new_in(11)] stored 25
        from 7 [Name, Type, Defaulted.since(11)];
    TemplateValueParameter = "DITemplateValueParameter" [
        TAG.or(DW_TAG_template_value_parameter), NAME, TYPE, boolean(Defaulted).new_in(11), node(Value, ANY).required(),
    ] stored 26 from 11 .length(6) [Tag, Name, Type, Defaulted, Value] from 7 [Tag, Name, Type, Value];

    ImportedEntity = "DIImportedEntity" [
        TAG.required(), NAME, SCOPE.required(), node(Entity, Shapes::ENTITIES), node(File, ANY), LINE,
        node(Elements, ANY).new_in(14),
    ] stored 31 from 7 [Tag, Scope, Entity, Line, Name, File, Elements.since(14)];
    ObjCProperty = "DIObjCProperty" [NAME, FILE, LINE, text(Setter), text(Getter), unsigned(Attributes, 32), TYPE] stored 30
        from 7 [Name, File, Line, Getter.only(0, 21), Setter, Getter.only(22, 255), Attributes, Type];
    Macro = "DIMacro" [word(Type, &MACRO_KINDS).required(), LINE, NAME.required(), text(Value)] stored 33
        from 7 [Type, Line, Name, Value];
    MacroFile = "DIMacroFile" [
        word(Type, &MACRO_KINDS).or(DW_MACINFO_start_file), LINE, FILE.required(), list(Nodes, MACROS),
    ] stored 34 from 7 [Type, Line, File, Nodes];
    Generic = "GenericDINode" [TAG.required(), text(Header), FieldSpec::new(Operands, Form::Rest)] stored 12
        from 7 [Tag, _, Header, Operands];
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
