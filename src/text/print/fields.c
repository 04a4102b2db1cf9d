// The fields of a module, in the order of their sections.
#include "text/print/printer.h"

void print_entity_use(const Printer *printer, Space space, uint32_t index) {
    print_text(printer->output, " (");
    print_text(printer->output, entity_keywords[space]);
    print_index(printer, space, index);
    print_text(printer->output, ")");
}

void print_entity_opening(const Printer *printer, Space space, uint32_t index) {
    Buffer *const output = printer->output;
    print_text(output, "(");
    print_text(output, entity_keywords[space]);
    if (!print_binder(output, &printer->catalogue->entities[space], index)) {
        print_text(output, " (;");
        print_unsigned(output, index);
        print_text(output, ";)");
    }
}

void print_long_string(const Printer *printer, Bytes bytes) {
    enum { BYTES_PER_LINE = 48 };
    Buffer *const output = printer->output;
    if (bytes.size <= BYTES_PER_LINE / 2) {
        print_text(output, " ");
        print_string(output, bytes);
        return;
    }
    for (size_t done = 0; done < bytes.size; done += BYTES_PER_LINE) {
        const size_t left = bytes.size - done;
        print_drain(printer);
        print_line_break(output, 2);
        const Bytes line = {bytes.data + done, left < BYTES_PER_LINE ? left : BYTES_PER_LINE};
        print_spelt_string(output, line, printer->catalogue->spellings);
    }
}

static void print_limits(Buffer *output, Limits limits) {
    print_text(output, limits.address_type == TYPE_I64 ? " i64 " : " ");
    print_unsigned(output, limits.minimum);
    if (limits.has_maximum) {
        print_text(output, " ");
        print_unsigned(output, limits.maximum);
    }
}

static void print_table(const Printer *printer, const Table *table) {
    print_limits(printer->output, table->limits);
    print_value_type(printer, table->element_type);
    if (table->initializer.bytes.size != 0) {
        print_constant(printer, &table->initializer, NULL);
    }
}

static void print_memory(Buffer *output, const Memory *memory) {
    print_limits(output, memory->limits);
    print_text(output, memory->is_shared ? " shared" : "");
    if (memory->page_size_log2 != DEFAULT_PAGE_SIZE_LOG2) {
        buffer_printf(output, " (pagesize %u)", 1U << memory->page_size_log2);
    }
}

static void print_global(const Printer *printer, const Global *global) {
    print_mutable_type(printer, global->type, global->is_mutable);
    if (!global->entity.imported) {
        print_constant(printer, &global->initializer, NULL);
    }
}

static void print_placement(const Printer *printer, SegmentMode mode, Space space, uint32_t target,
                            const Code *offset) {
    if (mode == SEGMENT_DECLARATIVE) {
        print_text(printer->output, " declare");
    } else if (mode == SEGMENT_ACTIVE) {
        if (target != 0) {
            print_entity_use(printer, space, target);
        }
        print_constant(printer, offset, "offset");
    }
}

static bool lists_functions(const ElementSegment *segment) {
    for (uint32_t i = 0; i < segment->items.count; i++) {
        if (segment->items.items[i].expression != NULL) {
            return false;
        }
    }
    return segment->type == type_reference(HEAP_FUNC, false);
}

static void print_element_item(const Printer *printer, ElementItem item, bool as_index) {
    if (item.expression != NULL) {
        print_constant(printer, item.expression, "item");
        return;
    }
    print_text(printer->output, as_index ? "" : " (ref.func");
    print_index(printer, SPACE_FUNCTION, item.function);
    print_text(printer->output, as_index ? "" : ")");
}

static void print_element_segment(const Printer *printer, const ElementSegment *segment) {
    enum { FULL_LINE = LINE_WIDTH - 30 };
    Buffer *const output = printer->output;
    size_t line_start = output->size;
    print_placement(printer, segment->mode, SPACE_TABLE, segment->table, &segment->offset);
    const bool as_indices = lists_functions(segment);
    if (as_indices) {
        print_text(output, " func");
    } else {
        print_value_type(printer, segment->type);
    }
    for (uint32_t i = 0; i < segment->items.count; i++) {
        if (output->size - line_start > FULL_LINE) {
            print_line_break(output, 2);
            line_start = --output->size; // The item brings the last space.
        }
        print_element_item(printer, segment->items.items[i], as_indices);
    }
}

static void print_data_segment(const Printer *printer, const DataSegment *segment) {
    print_placement(printer, segment->mode, SPACE_MEMORY, segment->memory, &segment->offset);
    print_long_string(printer, segment->bytes);
}

// Anything but a type or a function with a body.
static void print_entity(const Printer *printer, Space space, uint32_t id) {
    const Module *const module = printer->catalogue->module;
    print_drain(printer);
    print_entity_opening(printer, space, id);
    switch (space) {
    case SPACE_FUNCTION:
        print_imported_function(printer, id);
        break;
    case SPACE_TABLE:
        print_table(printer, &module->tables.items[id]);
        break;
    case SPACE_MEMORY:
        print_memory(printer->output, &module->memories.items[id]);
        break;
    case SPACE_GLOBAL:
        print_global(printer, &module->globals.items[id]);
        break;
    case SPACE_TAG:
        print_type_use(printer, module->tags.items[id].type, NULL);
        break;
    case SPACE_ELEMENT:
        print_element_segment(printer, &module->elements.items[id]);
        break;
    default:
        print_data_segment(printer, &module->data.items[id]);
    }
    print_text(printer->output, ")");
}

static void print_definitions(const Printer *printer, Space space) {
    const Module *const module = printer->catalogue->module;
    for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
        if (!module_entity(module, space, id)->imported) {
            print_line_break(printer->output, 1);
            print_entity(printer, space, id);
        }
    }
}

static void print_import(const Printer *printer, const Import *import) {
    Buffer *const output = printer->output;
    print_text(output, "\n  (import ");
    print_name(output, import->module);
    print_text(output, " ");
    print_name(output, import->name);
    print_text(output, " ");
    print_entity(printer, import->space, import->id);
    print_text(output, ")");
}

static void print_export(const Printer *printer, const Export *export) {
    print_text(printer->output, "\n  (export ");
    print_name(printer->output, export->name);
    print_entity_use(printer, export->space, export->id);
    print_text(printer->output, ")");
}

void print_fields(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    print_type_definitions(printer);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        print_import(printer, &module->imports.items[i]);
    }
    print_definitions(printer, SPACE_TABLE);
    print_definitions(printer, SPACE_MEMORY);
    print_definitions(printer, SPACE_TAG);
    print_definitions(printer, SPACE_GLOBAL);
    for (uint32_t i = 0; i < module->exports.count; i++) {
        print_export(printer, &module->exports.items[i]);
    }
    if (module->start != NO_INDEX) {
        print_text(printer->output, "\n  (start");
        print_index(printer, SPACE_FUNCTION, module->start);
        print_text(printer->output, ")");
    }
    print_definitions(printer, SPACE_ELEMENT);
    print_defined_functions(printer);
    print_definitions(printer, SPACE_DATA);
}
