// Makes the worlds in which a wrong rewrite is likely to show, though the code runs as before.
#include "check/searcher.h"

enum { REACH = 6 }; // How many accesses back another may matter.

// More often than not, one from the part of the run that was new.
static const World *make_awkward(Search *search) {
    const Journal *const journal = &search->journal;
    const TermId first = journal->first_new_term != NO_TERM &&
                                 journal->first_new_term < journal->terms.count &&
                                 search_random(search, 4) != 0
                             ? journal->first_new_term
                             : 0;
    const TermId id = first + (TermId)search_random(search, journal->terms.count - first);
    const Term *const term = &journal->terms.items[id];
    const uint64_t random = solver_random(&search->solver);
    ValueType type = term->operation == TERM_PLACE ? term->type : TYPE_I32;
    if (term->operation == TERM_LOAD) {
        static const ValueType types[] = {TYPE_I32, TYPE_F32, TYPE_I64, TYPE_F64};
        type = types[(term->load.size == 8) * 2 + (random >> 62 == 0)];
    } else if (term->operation < OPCODE_COUNT && id != NO_TERM) {
        type = instruction_table[term->operation].result;
    }
    return search_propose(search, (Demand){{term->value, id}, awkward_bits(type, random), false}, 0,
                          false)
        .world;
}

static const World *make_overlap(Search *search) {
    const Journal *const journal = &search->journal;
    if (journal->accesses.count < 2) {
        return NULL;
    }
    const uint64_t later = 1 + search_random(search, journal->accesses.count - 1);
    const Access moved = journal->accesses.items[later];
    const Access met =
        journal->accesses.items[later - 1 - search_random(search, later < REACH ? later : REACH)];
    if (moved.memory == NULL || met.memory == NULL) {
        return NULL;
    }
    const uint64_t slip = search_random(search, 2) == 0 ? 0 : search_random(search, 7) - 3;
    return search_propose(search,
                          (Demand){moved.address,
                                   (uint32_t)(met.address.low + met.offset + slip - moved.offset),
                                   false},
                          0, false)
        .world;
}

void search_add_probe(Search *search) {
    const World *world = NULL;
    switch (search_random(search, 8)) {
    case 0:
        world = make_overlap(search);
        break;
    case 1:
    case 2:
        world = search_flip_recent(
            search, (uint32_t)search_random(search, search->journal.decisions.count + 1ULL));
        break;
    case 3:
        break;
    default:
        world = make_awkward(search);
    }
    if (world == NULL) {
        World *const other = search_derive(search, NULL, 0);
        other->seed = (uint32_t)solver_random(&search->solver);
        other->wildness = (uint32_t)search_random(search, WILDEST + 1);
        world = other;
    }
    search_add_goal(search, TO_PROBE, world, NULL);
}

// Whether an earlier access through the same address would trap too, if this one just did.
static bool reaches_as_far(const Access *earlier, const Access *access) {
    return earlier->address.high == access->address.high &&
           earlier->offset + earlier->size >= access->offset + access->size;
}

// After a write, the object of an access may be the one that was written. Or an access may be the
// first through its address to leave the memory, so that only a part of the writes are done.
static bool find_strain(const Access *accesses, uint32_t index, Demand *demand) {
    const Access *const access = &accesses[index];
    bool is_found = false;
    for (uint32_t i = index; i-- > 0 && index - i <= REACH;) {
        const Access *const earlier = &accesses[i];
        const bool has_same_address = earlier->address.high == access->address.high;
        if (earlier->memory != access->memory) {
            continue;
        }
        if (access->memory == NULL && earlier->is_write && !has_same_address &&
            earlier->offset == access->offset) {
            *demand = (Demand){access->address, earlier->address.low, false};
            return true;
        }
        if (access->memory != NULL && reaches_as_far(earlier, access)) {
            return false;
        }
        is_found |= access->memory != NULL && earlier->is_write && has_same_address;
    }
    if (is_found) {
        *demand = (Demand){access->address,
                           access->memory->size + 1 - access->offset - access->size, false};
    }
    return is_found;
}

void search_add_strains(Search *search) {
    const Journal *const journal = &search->journal;
    if (journal->has_written_import && search->fruitful_worlds.count == 1) {
        World *const world = search_derive(search, NULL, 0);
        world->joins_imports = true;
        search_add_goal(search, TO_STRAIN_OPERATOR, world, NULL);
    }
    for (uint32_t i = 0; i < journal->strains.count; i++) {
        const Strain strain = journal->strains.items[i];
        if (strain.mark->tries < 2) {
            strain.mark->tries++;
            search_add_goal(search, TO_STRAIN_OPERATOR,
                            search_propose(search, strain.demand, 0, true).world, NULL);
        }
    }
    for (uint32_t i = 0; i < journal->accesses.count; i++) {
        Mark *const mark = journal->accesses.items[i].mark;
        Demand demand;
        if (mark->tries == 0 && find_strain(journal->accesses.items, i, &demand)) {
            mark->tries++;
            search_add_goal(search, TO_STRAIN_ACCESS, search_propose(search, demand, 0, true).world,
                            NULL);
        }
    }
}
