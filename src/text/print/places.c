// Lays out a listing with `;;@` comments, which say where in the source each instruction came from.
#include "support/bits.h"
#include "text/characters.h"
#include "text/print/listing.h"

// Nothing in a name may end the comment, or act on a terminal.
static void print_visible(Buffer *output, Bytes text) {
    while (text.size != 0) {
        uint32_t code_point = 0;
        const size_t size = utf8_decode(text, &code_point);
        const bool is_visible = size != 0 && code_point_is_visible(code_point);
        buffer_append(output, is_visible ? (Bytes){text.data, size} : bytes_of("?"));
        text = (Bytes){text.data + size + (size == 0), text.size - size - (size == 0)};
    }
}

void print_location(Buffer *output, const SourceMap *map, SourcePlace place) {
    print_text(output, ";;@");
    if (place.source != NO_INDEX) {
        print_text(output, " ");
        print_visible(output, map->sources.items[place.source]);
        print_text(output, ":");
        print_unsigned(output, place.line + 1);
        print_text(output, ":");
        print_unsigned(output, place.column);
    }
    if (place.name != NO_INDEX) {
        print_text(output, ":");
        print_visible(output, map->names.items[place.name]);
    }
}

// By node, the offset of its instruction; NO_INDEX for the start of an arm.
static const uint32_t *find_offsets(Arena *arena, Reader code, uint32_t count) {
    uint32_t *const offsets = ARENA_ONES(arena, uint32_t, count);
    for (uint32_t node = 1; node < count;) {
        const uint32_t offset = (uint32_t)reader_offset(&code);
        Instruction instruction;
        decode_instruction(&code, &instruction);
        offsets[node] = opcode_ends_arm(instruction.opcode) ? NO_INDEX : offset;
        node += instruction.opcode != OP_END;
        node += instruction.opcode == OP_IF || instruction.opcode == OP_TRY;
    }
    return offsets;
}

// Each instruction gets a line, after a comment if the one in force gives another place. A comment
// holds to the end of the form that it is in.
void lay_out_with_places(const Printer *printer, Listing listing, const Function *function,
                         Reader code) {
    const SourceMap *const map = printer->catalogue->module->source_map;
    const uint32_t *const offsets = find_offsets(printer->arena, code, listing.count);
    Buffer *const output = printer->output;
    uint32_t near = 0;
    uint32_t depth = BODY_DEPTH;
    VECTOR(SourcePlace) in_force = {0}; // By depth, as far as any form has had a comment.
    VECTOR_PUSH(printer->arena, in_force, source_map_place(map, function->origin, &near));
    for (uint32_t id = listing.nodes[0].next; id != 0; id = listing.nodes[id].next) {
        while (in_force.count <= depth) {
            const SourcePlace outer = VECTOR_LAST(in_force);
            VECTOR_PUSH(printer->arena, in_force, outer);
        }
        const SourcePlace place = offsets[id] != NO_INDEX
                                      ? source_map_place(map, function->origin + offsets[id], &near)
                                      : VECTOR_LAST(in_force);
        if (!source_places_equal(VECTOR_LAST(in_force), place)) {
            VECTOR_LAST(in_force) = place;
            print_line_break(output, depth);
            print_location(output, map, place);
        }
        const Node node = listing.nodes[id];
        print_line_break(output, depth);
        buffer_append(output, (Bytes){listing.text + node.text, node.size});
        memset(buffer_reserve(output, node.closes), ')', node.closes);
        output->size += node.closes;
        depth = depth + 1 - node.closes;
        in_force.count = min_u32(in_force.count, depth + 1);
    }
}
