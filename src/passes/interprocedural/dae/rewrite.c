// Edits a body: its calls to functions that lose slots, and its own parameters and result.
#include "code/cursor.h"
#include "code/locals.h"
#include "code/prices.h"
#include "code/splice.h"
#include "passes/interprocedural/dae/dae.h"
#include "support/bits.h"

typedef struct Rewrite {
    const Summary *summaries;
    const Summary *summary;
    Worker *worker;
    Splice splice;
    BitSet discarded_sites; // Their results supply slots that go.
} Rewrite;

// Whether a local starts with this value.
static bool is_default(const Instruction *constant) {
    return constant->opcode == OP_REF_NULL ||
           (instruction_table[constant->opcode].result != TYPE_DERIVED && constant->bits == 0);
}

enum { DECLARATION_SIZE = PRICE_LOCAL_RUN / 2 }; // As often as not, it joins a run.

int64_t dae_substitution_cost(const Slot *slot) {
    const int64_t growth = (int64_t)constant_size(&slot->constant) - PRICE_LOCAL_ACCESS;
    return slot->is_read ? growth * slot->read_count : 0;
}

int64_t dae_local_cost(const Slot *slot) {
    const bool is_set = slot->is_read && !is_default(&slot->constant);
    return DECLARATION_SIZE + (is_set ? constant_size(&slot->constant) + PRICE_LOCAL_ACCESS : 0);
}

bool dae_needs_local(const Summary *summary, uint32_t parameter) {
    const Slot *const slot = &summary->slots[parameter];
    return (summary->written >> parameter & 1) != 0 ||
           dae_local_cost(slot) < dae_substitution_cost(slot);
}

// Supplies

static bool site_loses_result(const Rewrite *rewrite, const CallSite *site) {
    return !summary_result(&rewrite->summaries[site->callee])->is_kept;
}

static void discard(Rewrite *rewrite, const Operand *operand, bool may_stay) {
    Splice *const splice = &rewrite->splice;
    if (operand_is_pure(operand)) {
        splice_replace(splice, operand->start, operand->end);
    } else if (operand->origin == FROM_TEE) {
        buffer_append_byte(&splice_replace(splice, operand->start, operand->start + 1)->buffer,
                           (uint8_t)instruction_table[OP_LOCAL_SET].encoding);
    } else if (operand->origin == FROM_CALL &&
               site_loses_result(rewrite, &rewrite->summary->sites[operand->start])) {
        bit_set_add(rewrite->discarded_sites, operand->start);
    } else if (operand->origin != FROM_NOWHERE && !may_stay) {
        splice_put(splice, operand->end, operand->end, (Instruction){.opcode = OP_DROP});
    }
}

static void discard_arguments(Rewrite *rewrite, const CallSite *site) {
    const Summary *const callee = &rewrite->summaries[site->callee];
    for (uint32_t i = 0; callee->changes && i < callee->parameter_count; i++) {
        if (!callee->slots[i].is_kept) {
            discard(rewrite, &site->arguments[i], false);
        }
    }
}

static void make_up_for_result(Rewrite *rewrite, uint32_t index) {
    const CallSite *const site = &rewrite->summary->sites[index];
    if (site->fate == FATE_DROPPED) {
        splice_replace(&rewrite->splice, site->drop, site->drop + 1);
    } else if (site->fate != FATE_ABANDONED && !bit_set_has(rewrite->discarded_sites, index)) {
        splice_put(&rewrite->splice, site->end, site->end,
                   summary_result(&rewrite->summaries[site->callee])->constant);
    }
}

// Parameters

// The new indices: the parameters that stay, those that become locals, then the old locals.
typedef struct Numbering {
    uint32_t parameters[MAX_CANDIDATE_PARAMETERS]; // NO_INDEX for those that vanish.
    uint32_t old_count;
    uint32_t kept_count;
    uint32_t new_count; // With those that become locals.
} Numbering;

static Numbering number_parameters(const Summary *summary) {
    Numbering numbering = {.old_count = summary->parameter_count};
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        numbering.parameters[i] = summary->slots[i].is_kept ? numbering.kept_count++ : NO_INDEX;
    }
    numbering.new_count = numbering.kept_count;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        if (!summary->slots[i].is_kept && dae_needs_local(summary, i)) {
            numbering.parameters[i] = numbering.new_count++;
        }
    }
    return numbering;
}

static uint32_t new_index(const Numbering *numbering, uint32_t index) {
    return index < numbering->old_count ? numbering->parameters[index]
                                        : index - numbering->old_count + numbering->new_count;
}

static bool becomes_local(const Numbering *numbering, uint32_t parameter) {
    const uint32_t index = numbering->parameters[parameter];
    return index >= numbering->kept_count && index != NO_INDEX;
}

static void declare_locals(Rewrite *rewrite, const Numbering *numbering, uint32_t end) {
    Arena *const scratch = &rewrite->worker->scratch;
    const TypeList old = locals_read(rewrite->splice.module, rewrite->splice.function, scratch);
    ValueType *const types = ARENA_ARRAY(scratch, ValueType, old.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        types[count] = old.items[i];
        count += i >= numbering->old_count || becomes_local(numbering, i);
    }
    CodeWriter *const writer = splice_replace(&rewrite->splice, 0, end);
    locals_write(writer, (TypeList){types, count});
    for (uint32_t i = 0; i < numbering->old_count; i++) {
        const Slot *const slot = &rewrite->summary->slots[i];
        if (becomes_local(numbering, i) && slot->is_read && !is_default(&slot->constant)) {
            encode_instruction(writer, &slot->constant);
            encode_instruction(
                writer, &(Instruction){.opcode = OP_LOCAL_SET, .index = numbering->parameters[i]});
        }
    }
}

// Only the index is replaced, since a `local.tee` may be losing its opcode.
static void renumber_accesses(Rewrite *rewrite, const Numbering *numbering, Cursor cursor) {
    while (cursor_next(&cursor)) {
        const Instruction access = cursor.instruction;
        if (!instruction_names(access.opcode, SPACE_LOCAL)) {
            continue;
        }
        const uint32_t index = new_index(numbering, access.index);
        if (index == NO_INDEX) {
            const Slot *const slot = &rewrite->summary->slots[access.index];
            if (slot->is_read) {
                splice_put(&rewrite->splice, cursor.start, cursor.end, slot->constant);
            }
        } else if (index != access.index) {
            write_unsigned(&splice_replace(&rewrite->splice, cursor.start + 1, cursor.end)->buffer,
                           index);
        }
    }
}

static InnerNames renumber_names(InnerNames names, const Numbering *numbering, Arena *arena) {
    InnerName *const items = ARENA_ARRAY(arena, InnerName, names.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const InnerName name = {new_index(numbering, names.items[i].index), names.items[i].name};
        if (name.index == NO_INDEX) {
            continue;
        }
        // Only parameters change places, so this insertion sort moves few.
        uint32_t place = count++;
        for (; place > 0 && items[place - 1].index > name.index; place--) {
            items[place] = items[place - 1];
        }
        items[place] = name;
    }
    return (InnerNames){items, count};
}

static void remove_parameters(Rewrite *rewrite, Function *function) {
    const Numbering numbering = number_parameters(rewrite->summary);
    if (numbering.kept_count == numbering.old_count) {
        return;
    }
    const Cursor cursor = cursor_at_body(&function->body, &rewrite->worker->failure);
    declare_locals(rewrite, &numbering, cursor.end);
    renumber_accesses(rewrite, &numbering, cursor);
    function->local_names =
        renumber_names(function->local_names, &numbering, &rewrite->worker->lasting);
}

void dae_rewrite(Module *module, Summary *summaries, FunctionId function, Worker *worker) {
    Function *const changed = &module->functions.items[function];
    const Summary *const summary = &summaries[function];
    Rewrite rewrite = {summaries, summary, worker, splice_body(module, function, worker),
                       bit_set_make(&worker->scratch, summary->site_count)};
    if (summary->changes && !summary_result(summary)->is_kept) {
        const Exits exits = dae_scan(module, summaries, function, worker);
        for (uint32_t i = 0; i < exits.count; i++) {
            discard(&rewrite, &exits.items[i].operand, exits.items[i].may_stay);
        }
    }
    for (uint32_t i = 0; i < summary->site_count; i++) {
        discard_arguments(&rewrite, &summary->sites[i]);
    }
    for (uint32_t i = 0; i < summary->site_count; i++) {
        if (site_loses_result(&rewrite, &summary->sites[i])) {
            make_up_for_result(&rewrite, i);
        }
    }
    if (summary->changes) {
        remove_parameters(&rewrite, changed);
    }
    splice_finish(&rewrite.splice);
}
