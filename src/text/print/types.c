// Value types, uses of function types, and type definitions.
#include "text/print/printer.h"

// A longer signature is not repeated at each use, which keeps the output linear in the input.
enum { LONGEST_REPEATED_SIGNATURE = 32 };

static const Identifiers no_names;

// A form with one type in it, unless that is TYPE_NONE.
static void print_type_form(const Printer *printer, const char *opening, ValueType reference) {
    if (reference != TYPE_NONE) {
        print_text(printer->output, opening);
        print_index(printer, SPACE_TYPE, type_heap(reference));
        print_text(printer->output, ")");
    }
}

void print_heap_type(const Printer *printer, ValueType reference) {
    const HeapType heap = type_heap(reference);
    if (type_is_exact(reference)) {
        print_type_form(printer, " (exact", reference);
    } else if (heap_is_defined(heap)) {
        print_index(printer, SPACE_TYPE, heap);
    } else {
        print_text(printer->output, " ");
        print_text(printer->output, heap_name(heap));
    }
}

void print_value_type(const Printer *printer, ValueType type) {
    if (type >= TYPE_I32 && type <= TYPE_F64) { // A known size compiles to one move.
        buffer_append(
            printer->output,
            (Bytes){(const uint8_t *)" i32 i64 f32 f64" + 4 * (size_t)(type - TYPE_I32), 4});
        return;
    }
    const char *const keyword = type_keyword(type);
    if (keyword != NULL) {
        print_text(printer->output, " ");
        print_text(printer->output, keyword);
        return;
    }
    print_text(printer->output, type_is_nullable(type) ? " (ref null" : " (ref");
    print_heap_type(printer, type);
    print_text(printer->output, ")");
}

void print_mutable_type(const Printer *printer, ValueType type, bool is_mutable) {
    print_text(printer->output, is_mutable ? " (mut" : "");
    print_value_type(printer, type);
    print_text(printer->output, is_mutable ? ")" : "");
}

static inline void print_typed_list(const Printer *printer, Bytes opening, bool takes_lines,
                                    TypeList types, uint32_t first, const Identifiers *names) {
    enum { LOCALS_PER_LINE = 20 };
    Buffer *const output = printer->output;
    for (uint32_t i = 0; i < types.count;) {
        if (takes_lines) {
            print_line_break(output, 2);
        }
        buffer_append(output, opening);
        const bool is_named = print_binder(output, names, first + i);
        const uint32_t end = takes_lines ? i + LOCALS_PER_LINE : types.count;
        do {
            print_value_type(printer, types.items[i++]);
        } while (!is_named && i < types.count && i < end &&
                 identifier_position(names, first + i) == NO_INDEX);
        print_text(output, ")");
    }
}

void print_locals(const Printer *printer, TypeList types, uint32_t first,
                  const Identifiers *names) {
    print_typed_list(printer, bytes_of("(local"), true, types, first, names);
}

static void print_results(const Printer *printer, TypeList types) {
    print_typed_list(printer, bytes_of(" (result"), false, types, 0, &no_names);
}

static void print_signature(const Printer *printer, const DefinedType *type,
                            const Identifiers *names) {
    print_typed_list(printer, bytes_of(" (param"), false, type->parameters, 0, names);
    print_results(printer, type->results);
}

static void print_use(const Printer *printer, TypeId id, const Identifiers *names,
                      bool is_implied) {
    const DefinedType *const type = &printer->catalogue->module->types.items[id];
    const bool names_parameter =
        names->names.count != 0 && names->names.items[0].index < type->parameters.count;
    const bool is_spelt_out = names_parameter || type->parameters.count + type->results.count <=
                                                     LONGEST_REPEATED_SIGNATURE;
    if (!is_implied || !is_spelt_out) {
        print_entity_use(printer, SPACE_TYPE, id);
    }
    if (is_spelt_out) {
        print_signature(printer, type, names);
    }
}

void print_type_use(const Printer *printer, TypeId type, const Identifiers *names) {
    print_use(printer, type, names == NULL ? &no_names : names,
              printer->catalogue->is_implied[type]);
}

void print_block_type(const Printer *printer, BlockType type) {
    if (type == TYPE_NONE) {
        return;
    }
    if ((type & BLOCK_SIGNATURE) == 0) {
        print_results(printer, (TypeList){&type, 1});
        return;
    }
    const TypeId id = type_heap(type);
    const DefinedType *const signature = &printer->catalogue->module->types.items[id];
    const bool has_short_form = signature->parameters.count == 0 && signature->results.count <= 1;
    print_use(printer, id, &no_names, printer->catalogue->is_implied[id] && !has_short_form);
}

static void print_composite_type(const Printer *printer, TypeId id, size_t depth) {
    const DefinedType *const type = &printer->catalogue->module->types.items[id];
    Buffer *const output = printer->output;
    print_type_form(printer, " (describes", type->described);
    print_type_form(printer, " (descriptor", type->descriptor);
    if (type->kind == KIND_FUNCTION) {
        print_text(output, " (func");
        print_signature(printer, type, &no_names);
    } else if (type->kind == KIND_CONTINUATION) {
        print_text(output, " (cont");
        print_index(printer, SPACE_TYPE, continuation_signature_id(type));
    } else if (type->kind == KIND_ARRAY) {
        print_text(output, " (array");
        print_mutable_type(printer, type->fields.items[0], type->is_mutable[0]);
    } else {
        enum { FIELDS_ON_ONE_LINE = 3 };
        print_text(output, " (struct");
        for (uint32_t i = 0; i < type->fields.count; i++) {
            if (type->fields.count > FIELDS_ON_ONE_LINE) {
                print_line_break(output, depth + 1);
            } else {
                print_text(output, " ");
            }
            print_text(output, "(field");
            print_binder(output, &printer->catalogue->fields[id], i);
            print_mutable_type(printer, type->fields.items[i], type->is_mutable[i]);
            print_text(output, ")");
        }
    }
    print_text(output, ")");
}

static void print_type_definition(const Printer *printer, TypeId id, size_t depth) {
    const DefinedType *const type = &printer->catalogue->module->types.items[id];
    Buffer *const output = printer->output;
    const bool is_short = type->is_final && type->supertype == NO_INDEX;
    print_line_break(output, depth);
    print_entity_opening(printer, SPACE_TYPE, id);
    if (!is_short) {
        print_text(output, type->is_final ? " (sub final" : " (sub");
    }
    if (type->supertype != NO_INDEX) {
        print_index(printer, SPACE_TYPE, type->supertype);
    }
    print_composite_type(printer, id, depth);
    print_text(output, is_short ? ")" : "))");
}

void print_type_definitions(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        const bool is_grouped = type->group_size > 1;
        if (is_grouped && id == type->group) {
            print_line_break(printer->output, 1);
            print_text(printer->output, "(rec");
        }
        print_drain(printer);
        print_type_definition(printer, id, 1U + is_grouped);
        if (is_grouped && id == type->group + type->group_size - 1) {
            print_text(printer->output, ")");
        }
    }
}
