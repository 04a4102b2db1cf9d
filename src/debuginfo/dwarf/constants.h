// The numbers of the DWARF standard that matter here, under its names.
#ifndef DEBUGINFO_DWARF_CONSTANTS_H
#define DEBUGINFO_DWARF_CONSTANTS_H

enum { DW_UT_compile = 1, DW_UT_type = 2, DW_UT_partial = 3 };

enum { DW_TAG_compile_unit = 0x11, DW_TAG_subprogram = 0x2E, DW_TAG_GNU_call_site = 0x4109 };

enum {
    DW_AT_location = 0x02,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_string_length = 0x19,
    DW_AT_return_addr = 0x2A,
    DW_AT_start_scope = 0x2C,
    DW_AT_data_member_location = 0x38,
    DW_AT_frame_base = 0x40,
    DW_AT_segment = 0x46,
    DW_AT_static_link = 0x48,
    DW_AT_use_location = 0x4A,
    DW_AT_vtable_elem_location = 0x4D,
    DW_AT_entry_pc = 0x52,
    DW_AT_ranges = 0x55,
    DW_AT_addr_base = 0x73,
    DW_AT_rnglists_base = 0x74,
    DW_AT_macros = 0x79,
    DW_AT_call_return_pc = 0x7D,
    DW_AT_call_pc = 0x81,
    DW_AT_loclists_base = 0x8C,
    DW_AT_GNU_macros = 0x2119,
    DW_AT_GNU_dwo_name = 0x2130,
};

enum {
    DW_FORM_addr = 0x01,
    DW_FORM_block2 = 0x03,
    DW_FORM_block4,
    DW_FORM_data2,
    DW_FORM_data4,
    DW_FORM_data8,
    DW_FORM_string,
    DW_FORM_block,
    DW_FORM_block1,
    DW_FORM_data1,
    DW_FORM_flag,
    DW_FORM_sdata,
    DW_FORM_strp,
    DW_FORM_udata,
    DW_FORM_ref_addr,
    DW_FORM_ref1,
    DW_FORM_ref2,
    DW_FORM_ref4,
    DW_FORM_ref8,
    DW_FORM_ref_udata,
    DW_FORM_indirect,
    DW_FORM_sec_offset,
    DW_FORM_exprloc,
    DW_FORM_flag_present,
    DW_FORM_strx,
    DW_FORM_addrx,
    DW_FORM_ref_sup4,
    DW_FORM_strp_sup,
    DW_FORM_data16,
    DW_FORM_line_strp,
    DW_FORM_ref_sig8,
    DW_FORM_implicit_const,
    DW_FORM_loclistx,
    DW_FORM_rnglistx,
    DW_FORM_ref_sup8,
    DW_FORM_strx1,
    DW_FORM_strx2,
    DW_FORM_strx3,
    DW_FORM_strx4,
    DW_FORM_addrx1,
    DW_FORM_addrx2,
    DW_FORM_addrx3,
    DW_FORM_addrx4,
    DW_FORM_COUNT,
};

// The entries of a location list. A range list lacks the default, so its later ones are one lower.
enum {
    DW_LLE_end_of_list,
    DW_LLE_base_addressx,
    DW_LLE_startx_endx,
    DW_LLE_startx_length,
    DW_LLE_offset_pair,
    DW_LLE_default_location,
    DW_LLE_base_address,
    DW_LLE_start_end,
    DW_LLE_start_length,
};

enum {
    DW_OP_bra = 0x28,
    DW_OP_skip = 0x2F,
    DW_OP_piece = 0x93,
    DW_OP_nop = 0x96,
    DW_OP_bit_piece = 0x9D,
    DW_OP_WASM_location = 0xED,
};

// The first operand of DW_OP_WASM_location.
enum { WASM_LOCAL, WASM_GLOBAL, WASM_OPERAND, WASM_GLOBAL_FIXED };

enum {
    DW_LNS_extended,
    DW_LNS_copy,
    DW_LNS_advance_pc,
    DW_LNS_advance_line,
    DW_LNS_set_file,
    DW_LNS_set_column,
    DW_LNS_negate_stmt,
    DW_LNS_set_basic_block,
    DW_LNS_const_add_pc,
    DW_LNS_fixed_advance_pc,
    DW_LNS_set_prologue_end,
    DW_LNS_set_epilogue_begin,
};

enum { DW_LNE_end_sequence = 1, DW_LNE_set_address, DW_LNE_define_file, DW_LNE_set_discriminator };

#endif
