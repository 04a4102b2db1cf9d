#include "binary/write_sections.h"

static void write_type_list(Output *output, TypeList types) {
    output_unsigned(output, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        output_value_type(output, types.items[i]);
    }
}

static void write_partner(Output *output, uint8_t clause, ValueType partner) {
    if (partner != TYPE_NONE) {
        output_byte(output, clause);
        output_index(output, SPACE_TYPE, type_heap(partner));
    }
}

static void write_defined_type(Output *output, const DefinedType *type) {
    const bool has_supertype = type->supertype != NO_INDEX;
    if (has_supertype || !type->is_final) {
        output_byte(output, type->is_final ? BYTE_FINAL_SUBTYPE : BYTE_OPEN_SUBTYPE);
        output_byte(output, has_supertype);
        if (has_supertype) {
            output_index(output, SPACE_TYPE, type->supertype);
        }
    }
    write_partner(output, BYTE_DESCRIBES, type->described);
    write_partner(output, BYTE_DESCRIPTOR, type->descriptor);
    output_byte(output, BYTE_FUNCTION_TYPE - type->kind);
    if (type->kind == KIND_CONTINUATION) {
        // Some engines read this index as signed, and the others can read that too.
        output_signed_type_index(output, continuation_signature_id(type));
        return;
    }
    if (type->kind == KIND_FUNCTION) {
        write_type_list(output, type->parameters);
        write_type_list(output, type->results);
    } else if (type->kind == KIND_STRUCT) {
        output_unsigned(output, type->fields.count);
    }
    for (uint32_t i = 0; i < type->fields.count; i++) {
        output_value_type(output, type->fields.items[i]);
        output_byte(output, type->is_mutable[i]);
    }
}

// The index after the last type of the recursion group that starts at `first`.
static uint32_t group_end(const Output *output, uint32_t first) {
    const IndexVector ids = output->numbering.ids[SPACE_TYPE];
    const DefinedType *const types = output->module->types.items;
    uint32_t end = first + 1;
    while (end < ids.count && types[ids.items[end]].group == types[ids.items[first]].group) {
        end++;
    }
    return end;
}

static uint32_t count_groups(const Output *output) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < output->numbering.ids[SPACE_TYPE].count; i = group_end(output, i)) {
        count++;
    }
    return count;
}

static void write_groups(Output *output) {
    const IndexVector ids = output->numbering.ids[SPACE_TYPE];
    for (uint32_t index = 0; index < ids.count;) {
        const uint32_t end = group_end(output, index);
        if (end - index > 1) {
            output_byte(output, BYTE_GROUP);
            output_unsigned(output, end - index);
        }
        for (; index < end; index++) {
            write_defined_type(output, &output->module->types.items[ids.items[index]]);
        }
    }
}

static void write_limits(Output *output, Limits limits, uint32_t flags) {
    flags |= limits.has_maximum ? LIMITS_MAXIMUM : 0;
    flags |= limits.address_type == TYPE_I64 ? LIMITS_64 : 0;
    output_byte(output, flags);
    output_unsigned(output, limits.minimum);
    if (limits.has_maximum) {
        output_unsigned(output, limits.maximum);
    }
}

static void write_table(Output *output, const Table *table) {
    const bool has_initializer = table->initializer.bytes.size != 0;
    if (has_initializer) {
        output_byte(output, BYTE_TABLE_INITIALIZER);
        output_byte(output, 0);
    }
    output_value_type(output, table->element_type);
    write_limits(output, table->limits, 0);
    if (has_initializer) {
        output_code(output, &table->initializer);
    }
}

static void write_memory(Output *output, const Memory *memory) {
    const bool has_page_size = memory->page_size_log2 != DEFAULT_PAGE_SIZE_LOG2;
    write_limits(output, memory->limits,
                 (memory->is_shared ? LIMITS_SHARED : 0U) |
                     (has_page_size ? LIMITS_PAGE_SIZE : 0U));
    if (has_page_size) {
        output_unsigned(output, memory->page_size_log2);
    }
}

static void write_global(Output *output, const Global *global) {
    output_value_type(output, global->type);
    output_byte(output, global->is_mutable);
    if (!global->entity.imported) {
        output_code(output, &global->initializer);
    }
}

// A declaration is the one mention that may outlive its function.
static bool item_is_written(const Output *output, const ElementSegment *segment, ElementItem item) {
    return segment->mode != SEGMENT_DECLARATIVE ||
           (item.expression == NULL &&
            output->numbering.indices.spaces[SPACE_FUNCTION][item.function] != NO_INDEX);
}

static void write_item(Output *output, ElementItem item, bool as_expression) {
    if (item.expression != NULL) {
        output_code(output, item.expression);
    } else if (as_expression) {
        output_byte(output, instruction_table[OP_REF_FUNC].encoding);
        output_index(output, SPACE_FUNCTION, item.function);
        output_byte(output, instruction_table[OP_END].encoding);
    } else {
        output_index(output, SPACE_FUNCTION, item.function);
    }
}

// Plain function indices have the type (ref func), which serves wherever `funcref` does.
static uint32_t element_flags(const Output *output, const ElementSegment *segment) {
    bool is_plain = type_heap(segment->type) == HEAP_FUNC;
    for (uint32_t i = 0; is_plain && i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        is_plain = item.expression == NULL || !item_is_written(output, segment, item);
    }
    const uint32_t flags = is_plain ? 0 : SEGMENT_FLAG_EXPRESSIONS;
    if (segment->mode != SEGMENT_ACTIVE) {
        return flags | SEGMENT_FLAG_INACTIVE |
               (segment->mode == SEGMENT_DECLARATIVE ? SEGMENT_FLAG_DECLARATIVE : 0);
    }
    const bool is_implied = output->numbering.indices.spaces[SPACE_TABLE][segment->table] == 0 &&
                            (is_plain || segment->type == TYPE_FUNCREF);
    return is_implied ? flags : flags | SEGMENT_FLAG_TARGET;
}

static void write_element_segment(Output *output, const ElementSegment *segment) {
    const uint32_t flags = element_flags(output, segment);
    const bool has_expressions = (flags & SEGMENT_FLAG_EXPRESSIONS) != 0;
    output_byte(output, flags);
    if (segment->mode == SEGMENT_ACTIVE) {
        if ((flags & SEGMENT_FLAG_TARGET) != 0) {
            output_index(output, SPACE_TABLE, segment->table);
        }
        output_code(output, &segment->offset);
    }
    if ((flags & (SEGMENT_FLAG_INACTIVE | SEGMENT_FLAG_TARGET)) != 0) {
        if (has_expressions) {
            output_value_type(output, segment->type);
        } else {
            output_byte(output, 0);
        }
    }

    uint32_t count = 0;
    for (uint32_t i = 0; i < segment->items.count; i++) {
        count += item_is_written(output, segment, segment->items.items[i]);
    }
    output_unsigned(output, count);
    for (uint32_t i = 0; i < segment->items.count; i++) {
        if (item_is_written(output, segment, segment->items.items[i])) {
            write_item(output, segment->items.items[i], has_expressions);
        }
    }
}

static void write_declarations(Output *output, IndexVector functions) {
    output_byte(output, SEGMENT_FLAG_INACTIVE | SEGMENT_FLAG_DECLARATIVE);
    output_byte(output, 0);
    output_unsigned(output, functions.count);
    for (uint32_t i = 0; i < functions.count; i++) {
        output_index(output, SPACE_FUNCTION, functions.items[i]);
    }
}

static void write_data_segment(Output *output, DataId id) {
    const DataSegment *const segment = &output->module->data.items[id];
    if (segment->mode != SEGMENT_ACTIVE) {
        output_byte(output, SEGMENT_FLAG_INACTIVE);
    } else {
        if (output->numbering.indices.spaces[SPACE_MEMORY][segment->memory] == 0) {
            output_byte(output, 0);
        } else {
            output_byte(output, SEGMENT_FLAG_TARGET);
            output_index(output, SPACE_MEMORY, segment->memory);
        }
        output_code(output, &segment->offset);
    }
    if (output->hollow != NULL && output->data != NULL) {
        VECTOR_PUSH(output->module->arena, output->hollow->holes,
                    (Hole){(uint32_t)output->size, id});
    }
    output_sized_bytes(output, output->hollow != NULL ? (Bytes){0} : segment->bytes);
}

// An import describes its entity as the entity's own section would.
static void write_entity(Output *output, Space space, uint32_t id) {
    const Module *const module = output->module;
    switch (space) {
    case SPACE_FUNCTION:
        output_index(output, SPACE_TYPE, module->functions.items[id].type);
        break;
    case SPACE_TABLE:
        write_table(output, &module->tables.items[id]);
        break;
    case SPACE_MEMORY:
        write_memory(output, &module->memories.items[id]);
        break;
    case SPACE_GLOBAL:
        write_global(output, &module->globals.items[id]);
        break;
    case SPACE_TAG:
        output_byte(output, 0);
        output_index(output, SPACE_TYPE, module->tags.items[id].type);
        break;
    case SPACE_ELEMENT:
        write_element_segment(output, &module->elements.items[id]);
        break;
    case SPACE_STRING:
        output_sized_bytes(output, module->strings.items[id].text);
        break;
    default:
        write_data_segment(output, id);
        break;
    }
}

static void write_import_type(Output *output, const Import *import) {
    const bool is_exact =
        import->space == SPACE_FUNCTION && module_imports_exactly(output->module, import->id);
    output_byte(output, is_exact ? BYTE_EXACT_FUNCTION : import->space - FIRST_EXTERNAL_SPACE);
    write_entity(output, import->space, import->id);
}

// Only functions and globals come in numbers.
static bool share_type(const Module *module, const Import *a, const Import *b) {
    if (a->space == SPACE_GLOBAL && b->space == SPACE_GLOBAL) {
        const Global *const globals = module->globals.items;
        return globals[a->id].type == globals[b->id].type &&
               globals[a->id].is_mutable == globals[b->id].is_mutable;
    }
    return a->space == SPACE_FUNCTION && b->space == SPACE_FUNCTION &&
           module->functions.items[a->id].type == module->functions.items[b->id].type &&
           module_imports_exactly(module, a->id) == module_imports_exactly(module, b->id);
}

// One import, or a compact group of several from one module.
static void write_import_entry(Output *output, const Import *imports, uint32_t count) {
    bool has_one_type = count > 1;
    for (uint32_t i = 1; has_one_type && i < count; i++) {
        has_one_type = share_type(output->module, &imports[0], &imports[i]);
    }
    output_sized_bytes(output, imports[0].module);
    if (count > 1) {
        output_byte(output, 0);
        output_byte(output, has_one_type ? BYTE_COMPACT_IMPORT_NAMES : BYTE_COMPACT_IMPORTS);
        if (has_one_type) {
            write_import_type(output, &imports[0]);
        }
        output_unsigned(output, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        output_sized_bytes(output, imports[i].name);
        if (!has_one_type) {
            write_import_type(output, &imports[i]);
        }
    }
}

// Few engines read compact imports, so only a module that came with them gets them.
static void write_import_section(Output *output) {
    const Module *const module = output->module;
    const bool is_compact = (module->used_features & FEATURE_COMPACT_IMPORTS) != 0;
    VECTOR(Import) imports = {0};
    IndexVector entry_sizes = {0};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import import = module->imports.items[i];
        if (module_entity(module, import.space, import.id)->removed) {
            continue;
        }
        if (!is_compact || imports.count == 0 ||
            !bytes_equal(import.module, VECTOR_LAST(imports).module)) {
            VECTOR_PUSH(output->arena, entry_sizes, 0);
        }
        VECTOR_LAST(entry_sizes)++;
        VECTOR_PUSH(output->arena, imports, import);
    }
    if (imports.count == 0) {
        return;
    }
    const OutputPart section = output_open(output, SECTION_IMPORT);
    output_unsigned(output, entry_sizes.count);
    for (uint32_t i = 0, first = 0; i < entry_sizes.count; first += entry_sizes.items[i++]) {
        write_import_entry(output, &imports.items[first], entry_sizes.items[i]);
    }
    output_close(output, section);
}

static void write_exports(Output *output) {
    for (uint32_t i = 0; i < output->module->exports.count; i++) {
        const Export *const export = &output->module->exports.items[i];
        output_sized_bytes(output, export->name);
        output_byte(output, export->space - FIRST_EXTERNAL_SPACE);
        output_index(output, export->space, export->id);
    }
}

static void write_vector_section(Output *output, SectionId id, uint32_t count,
                                 void (*write_entries)(Output *output)) {
    if (count != 0) {
        const OutputPart section = output_open(output, id);
        output_unsigned(output, count);
        write_entries(output);
        output_close(output, section);
    }
}

static void write_number_section(Output *output, SectionId id, uint32_t number) {
    const OutputPart section = output_open(output, id);
    output_unsigned(output, number);
    output_close(output, section);
}

static void write_entity_section(Output *output, SectionId id, const BodyPlan *plan) {
    static const Space spaces[SECTION_ID_COUNT] = {
        [SECTION_FUNCTION] = SPACE_FUNCTION, [SECTION_TABLE] = SPACE_TABLE,
        [SECTION_MEMORY] = SPACE_MEMORY,     [SECTION_GLOBAL] = SPACE_GLOBAL,
        [SECTION_TAG] = SPACE_TAG,           [SECTION_ELEMENT] = SPACE_ELEMENT,
        [SECTION_DATA] = SPACE_DATA,         [SECTION_STRINGS] = SPACE_STRING,
    };
    const IndexVector ids = output->numbering.ids[spaces[id]];
    const uint32_t first = output->numbering.import_counts[spaces[id]];
    const bool declares = id == SECTION_ELEMENT && plan->undeclared.count != 0;
    if (first == ids.count && !declares) {
        return;
    }
    const OutputPart section = output_open(output, id);
    if (id == SECTION_STRINGS) {
        output_byte(output, 0);
    }
    output_unsigned(output, ids.count - first + declares);
    for (uint32_t index = first; index < ids.count; index++) {
        write_entity(output, spaces[id], ids.items[index]);
    }
    if (declares) {
        write_declarations(output, plan->undeclared);
    }
    output_close(output, section);
}

void write_section(Output *output, SectionId id, const BodyPlan *plan) {
    const Module *const module = output->module;
    const Numbering *const numbering = &output->numbering;
    switch (id) {
    case SECTION_TYPE:
        write_vector_section(output, id, count_groups(output), write_groups);
        break;
    case SECTION_IMPORT:
        write_import_section(output);
        break;
    case SECTION_EXPORT:
        write_vector_section(output, id, module->exports.count, write_exports);
        break;
    case SECTION_START:
        if (module->start != NO_INDEX) {
            write_number_section(output, id,
                                 numbering->indices.spaces[SPACE_FUNCTION][module->start]);
        }
        break;
    case SECTION_DATA_COUNT:
        if (plan->names_data_segments) {
            write_number_section(output, id, numbering->ids[SPACE_DATA].count);
        }
        break;
    default:
        write_entity_section(output, id, plan);
        break;
    }
}
