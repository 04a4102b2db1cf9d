// Locals that cannot be null. The standard forgets a write at the end of its block, but Binaryen
// does not count a block without a label. A local that is read after such an end becomes nullable.
//
//     (block (local.set $x V)) (local.get $x)  =>  ... (ref.as_non_null (local.get $x))
#include "text/assemble/dialect.h"

void non_null_locals_declare(Dialect *dialect, Arena *arena, uint32_t first, IndexVector types) {
    for (uint32_t local = 0; local < first + types.count; local++) {
        const bool is_needed = local >= first && !type_is_defaultable(types.items[local - first]);
        VECTOR_PUSH(arena, dialect->writes, (LocalWrite){.is_needed = is_needed});
    }
    for (uint32_t i = 0; i < dialect->needs.relaxed.count; i++) {
        const uint32_t local = dialect->needs.relaxed.items[i];
        dialect->writes.items[local] = (LocalWrite){.is_relaxed = true};
        types.items[local - first] |= TYPE_NULLABLE;
    }
}

static bool is_in_scope(const Dialect *dialect, const LocalWrite *write) {
    return write->depth < dialect->constructs.count &&
           dialect->constructs.items[write->depth].arm_number == write->arm_number;
}

// A read before any write is left for the validator to refuse.
void non_null_locals_encode(Dialect *dialect, Opcode access, uint32_t local, Output *output) {
    encode_indexed(&output->code, access, local);
    if (local >= dialect->writes.count) {
        return;
    }
    LocalWrite *const write = &dialect->writes.items[local];
    if (write->is_relaxed && access != OP_LOCAL_SET) {
        encode_instruction(&output->code, &(Instruction){.opcode = OP_REF_AS_NON_NULL});
    }
    if (!write->is_needed || is_in_scope(dialect, write)) {
        return;
    }
    if (access != OP_LOCAL_GET) {
        write->depth = dialect->constructs.count - 1;
        write->arm_number = VECTOR_LAST(dialect->constructs).arm_number;
    } else if (write->arm_number != 0) {
        write->is_needed = false;
        VECTOR_PUSH(output->code.buffer.arena, dialect->needs.relaxed, local);
    }
}
