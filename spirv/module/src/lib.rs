//! SPIR-V modules: builder, visitor, encoder, decoder, assembler and disassembler.

#![forbid(unsafe_code)]
