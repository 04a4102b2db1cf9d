// What the parts of the DWARF rewriter share.
//
// Reading notes each *site*: an attribute that depends on the code. Updating patches the sites in a
// copy of `.debug_info`, so no entry moves and whatever refers to one stays right. The lists and
// the line tables are written afresh.
//
//   sections.c       finds the sections and the functions, and reads what they are made of
//   abbreviations.c  the shapes of entries, and the forms of their attributes
//   sites.c          walks the entries
//   lists.c          reads and writes range lists and location lists
//   expressions.c    finds and renumbers the locals, globals and operands that locations name
//   operands.c       finds a value of the old operand stack on the new one
//   addresses.c      maps ranges of old code to new code
//   lines.c          rewrites the line tables
//   update.c         patches the sites
//
// An address counts from the start of the code section's contents.
#ifndef DEBUGINFO_DWARF_MODEL_H
#define DEBUGINFO_DWARF_MODEL_H

#include "binary/layout.h"
#include "binary/reader.h"
#include "debuginfo/dwarf.h"
#include "debuginfo/dwarf/constants.h"

// The address of code that is gone; all ones at any size.
#define TOMBSTONE UINT64_MAX

// No code is that long: it is a tombstone, or the sum of an address and a length that was meant to
// wrap around to one. wasm-opt ends a scope at 0 when it has removed the last instruction.
static inline bool address_is_lost(uint64_t address) {
    return address > INT32_MAX;
}

typedef enum DebugSection {
    DEBUG_INFO,
    DEBUG_TYPES,
    DEBUG_ABBREV,
    DEBUG_ADDR,
    DEBUG_MACRO,
    // These are written afresh. The lists are in the order that `list_section` counts on.
    DEBUG_RANGES,
    DEBUG_LOC,
    DEBUG_RNGLISTS,
    DEBUG_LOCLISTS,
    DEBUG_LINE,
    DEBUG_ARANGES,
    DEBUG_SECTION_COUNT,
} DebugSection;

typedef struct AddressRange {
    uint32_t start;
    uint32_t end;
} AddressRange;

typedef VECTOR(AddressRange) AddressRanges;

// A function of the input. They are numbered from the first that has a body.
typedef struct OldFunction {
    uint32_t entry; // The address of its size.
    AddressRange body;
    const Provenance *provenance; // It lists the instructions.
    IndexVector locals;           // That hold variables, in any order and with repeats.
    IndexVector operand_spans;    // Those of its spans that name an operand, likewise.
    uint32_t overrun_count;       // How many ranges of units run into it from an earlier function.
} OldFunction;

// An entry of a list, or a part of one: it lies within one function.
typedef struct ListSpan {
    AddressRange range;
    uint32_t function;
    uint32_t operand; // As in ExpressionSurvey.
    uint64_t value;   // What is there, as operands.c tells values apart.
    Bytes location;
} ListSpan;

typedef enum ListKind { LIST_RANGES, LIST_LOCATIONS, LIST_KIND_COUNT } ListKind;

// An attribute as it is encoded.
typedef struct Attribute {
    uint32_t offset; // In its section.
    uint32_t size;
    uint32_t form;
    uint64_t value; // The length, for a block.
} Attribute;

typedef enum SiteKind {
    SITE_LIST = LIST_KIND_COUNT - 1, // Up to here, a list of that ListKind.
    SITE_SCOPE,  // `low_pc` and `high_pc`, to become `entry_pc` and a range list.
    SITE_UNIT,   // Those of a unit, to become its base and a range list.
    SITE_EXTENT, // Those of a function, or others that must stay as they are.
    SITE_BASE,   // The `low_pc` of a unit, by itself.
    SITE_LABEL,  // Any other address that is by itself.
    SITE_CALL,
    SITE_RETURN, // The address after a call.
    SITE_EXPRESSION,
    SITE_LINES,
    SITE_MACROS,
    SITE_NONE,
} SiteKind;

typedef struct AddressSite {
    SiteKind kind;
    Attribute attribute;
    uint32_t function; // Of an address or an expression; or NO_INDEX.
    uint32_t address;
    uint32_t first_span; // Of a list, a pair of addresses, or an expression that names an operand.
    uint32_t span_count;
    // Of a pair:
    Attribute high;
    uint32_t specification; // Where its abbreviation lists the two attributes.
} AddressSite;

typedef struct Unit {
    uint32_t offset;
    DebugSection section;
    uint8_t version;
    uint8_t address_size;
    uint64_t base; // Of the addresses in its lists.
    uint64_t address_table;
    Attribute list_tables[LIST_KIND_COUNT]; // The bases of DWARF 5; of size 0 if absent.
    uint32_t list_counts[LIST_KIND_COUNT];  // One more than the highest index in use.
    uint32_t first_site;
    uint32_t end_site;
} Unit;

struct Dwarf {
    Module *module;
    Arena *arena;
    Origin code_origin; // Where address 0 is in the input.
    bool follows_variables;
    Bytes sections[DEBUG_SECTION_COUNT];
    CustomSections lasting; // Those that say nothing of the code.
    VECTOR(OldFunction) functions;
    FunctionId first_function;
    uint32_t global_count;
    VECTOR(Unit) units;
    VECTOR(AddressSite) sites;
    VECTOR(ListSpan) spans;
    size_t work_left;          // Tables can be shared without limit, so reading them has a budget.
    const Diagnostic *failure; // Why it could not be read, or NULL.
};

// sections.c

const char *debug_section_name(DebugSection section);

// Its failures have their offsets in the input.
Reader debug_section_reader(const Dwarf *dwarf, DebugSection section, uint64_t offset);

// The contents after a unit's length.
Reader read_unit(Reader *reader);

// Little-endian, of up to 8 bytes.
uint64_t read_fixed(Reader *reader, uint32_t size);
void put_fixed(uint8_t *bytes, uint64_t value, uint32_t size);
void write_fixed(Buffer *buffer, uint64_t value, uint32_t size);

// LEB128 of exactly this size. Returns false if the value needs more.
bool put_padded(uint8_t *bytes, uint64_t value, uint32_t size);

// Sets the length that starts at `offset` to reach the end of the buffer.
void finish_unit(Buffer *buffer, size_t offset);

void spend_work(Dwarf *dwarf, const Reader *reader, size_t work);

// NO_INDEX for a tombstone, as for all else that is outside the functions.
uint32_t old_function_at(const Dwarf *dwarf, uint64_t address);

// abbreviations.c

// Bounds the time for one entry, whose attributes may take no bytes.
enum { MOST_ATTRIBUTES = 128 };

typedef struct Specification {
    uint32_t name;
    uint32_t form;
    uint32_t offset; // In `.debug_abbrev`.
    SiteKind site;   // What it may be, by its name and form.
} Specification;

typedef struct Abbreviation {
    uint32_t code;
    uint32_t tag;
    uint32_t first; // Of its specifications.
    uint32_t count;
    uint32_t size; // Of an entry that has no site and no attribute of varying size; or NO_INDEX.
    bool has_children;
    bool has_sites;
} Abbreviation;

typedef struct Abbreviations {
    VECTOR(Abbreviation) items; // By code.
    VECTOR(Specification) specifications;
} Abbreviations;

void abbreviations_read(Abbreviations *table, Dwarf *dwarf, const Unit *unit, uint64_t offset,
                        Arena *arena);

// Reads the code that starts an entry. NULL ends a list of children.
const Abbreviation *read_abbreviation_code(Reader *reader, const Abbreviations *table);

// `start` is that of the section.
Attribute read_attribute(Reader *reader, const uint8_t *start, const Unit *unit, uint32_t form);

static inline Bytes attribute_block(const uint8_t *start, Attribute block) {
    return (Bytes){start + block.offset + block.size - block.value, (size_t)block.value};
}

static inline bool form_is_list_index(uint32_t form) {
    return form == DW_FORM_loclistx || form == DW_FORM_rnglistx;
}

static inline bool form_is_address_index(uint32_t form) {
    return form == DW_FORM_addrx || (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

static inline bool form_is_address(uint32_t form) {
    return form == DW_FORM_addr || form_is_address_index(form);
}

// sites.c

void read_sites(Dwarf *dwarf, DebugSection section, Arena *scratch);

// lists.c

static inline DebugSection list_section(const Unit *unit, ListKind kind) {
    return (unit->version >= 5 ? DEBUG_RNGLISTS : DEBUG_RANGES) + kind;
}

// Stands at that entry of `.debug_addr`.
Reader address_table_reader(const Dwarf *dwarf, const Unit *unit, uint64_t index);

// What a range belongs to, which says how far it can reach.
typedef enum RangeOwner {
    OWNER_DEAD,     // Anything within a function whose code is gone.
    OWNER_INNER,    // A scope or a variable. The range stays in its function, and needs its end.
    OWNER_FUNCTION, // It stays in its function, whose end serves if its own is lost.
    OWNER_UNIT,     // Likewise if its end is lost; otherwise it may go on over later functions.
} RangeOwner;

// Adds a span for each function that the range reaches. One that starts outside them all is dead.
void add_spans(Dwarf *dwarf, const Unit *unit, const Reader *reader, RangeOwner owner,
               uint64_t start, uint64_t end, Bytes location);
void read_list(Dwarf *dwarf, Unit *unit, ListKind kind, Attribute attribute, RangeOwner owner);

// Writes the lists of one kind for one unit.
typedef struct ListWriter {
    const Unit *unit;
    ListKind kind;
    Buffer *section;
    bool is_open;
    size_t header;  // In DWARF 5.
    uint32_t table; // Likewise: its offsets, by index.
    uint32_t empty; // The offset of a list with no entries.
    uint32_t list;  // That of the list at hand.
    uint32_t base;  // The address that its entries count from.
} ListWriter;

void list_writer_open(ListWriter *writer);
void list_writer_add(ListWriter *writer, AddressRange range, Bytes location);

// Returns the offset of the list whose entries have been added since the last.
uint32_t list_writer_end(ListWriter *writer);

// addresses.c

// The instructions from `address` up to the next run have the same origin; a call ends a run.
typedef struct CodeRun {
    uint32_t address;
    uint32_t old_address; // 0 if there is none.
    uint32_t call;        // The address of the call that ends it, or 0.
} CodeRun;

typedef struct RunBounds RunBounds;

typedef struct NewFunction {
    const PlacedBody *placed; // NULL if the function is gone.
    const Provenance *provenance;
    const CodeRun *runs; // And one more, for the end.
    uint32_t run_count;
    const RunBounds *bounds; // A complete binary tree over the runs.
    uint32_t leaf_count;
    int64_t work_left; // For searches of `bounds`.
} NewFunction;

// Where an operand is, over some new code.
typedef struct OperandPlace {
    AddressRange range;
    uint32_t operand;
} OperandPlace;

typedef VECTOR(OperandPlace) OperandPlaces;

typedef struct AddressMap {
    const Dwarf *dwarf;
    CodeLayout layout;
    NewFunction *functions;  // As the old ones are numbered.
    OperandPlaces *operands; // By span.
} AddressMap;

AddressMap address_map_make(const Dwarf *dwarf, CodeLayout layout, Arena *arena);

// Appends, by address, the new code that comes from a range of the old function with this index.
void address_map_range(const AddressMap *map, uint32_t index, AddressRange old,
                       AddressRanges *ranges, Arena *arena);

// For a label, a call or a return; TOMBSTONE if its code is gone.
uint64_t address_map_site(const AddressMap *map, const AddressSite *site, Arena *scratch);

// expressions.c

typedef struct ExpressionSurvey {
    uint32_t operand; // The first place on the operand stack that it names, or NO_INDEX.
    bool has_indices; // Or may have.
} ExpressionSurvey;

// The function, unless NO_INDEX, comes to watch the locals that the expression names.
ExpressionSurvey expression_survey(Dwarf *dwarf, const Unit *unit, uint32_t function,
                                   Bytes expression);

// What an expression is rewritten for.
typedef struct ExpressionContext {
    const AddressMap *map;
    const Unit *unit;
    uint32_t function; // Or NO_INDEX.
    uint32_t old_operand;
    uint32_t operand; // Where that is now, or NO_INDEX.
} ExpressionContext;

// Fills the buffer with the new expression, in which a piece that cannot be found is empty. If no
// piece can, so is the buffer.
void expression_rewrite(const ExpressionContext *context, Bytes expression, Buffer *output);

// operands.c

// Sets the values of the function's spans, before its code changes.
void operands_survey(Dwarf *dwarf, uint32_t function, Worker *worker);
void operands_follow(const AddressMap *map, uint32_t function, Worker *worker);

// lines.c

typedef struct MovedTable {
    uint32_t old_offset;
    uint32_t offset;
} MovedTable;

typedef VECTOR(MovedTable) MovedTables;

MovedTables rewrite_line_tables(const AddressMap *map, Buffer *output, Arena *scratch);

#endif
