// The `target_features` section: a vector of a sign and a name.
#include "binary/custom_sections.h"
#include "binary/format.h"
#include "binary/reader.h"
#include "support/bits.h"

typedef struct FeatureReader {
    Module *module;
    Bytes contents;
    FeatureSet declared;
} FeatureReader;

static void read_entries(void *state) {
    FeatureReader *const features = state;
    Module *const module = features->module;
    Reader reader = reader_make(features->contents, module->arena->failure);
    for (uint32_t left = read_count(&reader); left > 0; left--) {
        const uint8_t *const start = reader.next;
        const uint8_t sign = read_byte(&reader);
        const FeatureSet feature = feature_from_section_name(read_name(&reader));
        if (feature == FEATURE_MVP) {
            VECTOR_PUSH(module->arena, module->other_features,
                        (Bytes){start, (size_t)(reader.next - start)});
        } else if (sign == '+' || sign == '=') {
            features->declared |= feature;
        }
    }
}

bool read_target_features(Module *module, Bytes contents) {
    FeatureReader features = {module, contents, FEATURE_MVP};
    const uint32_t other_count = module->other_features.count;
    if (!read_leniently(module->arena->failure, read_entries, &features)) {
        module->other_features.count = other_count;
        return false;
    }
    module->declared_features |= features.declared;
    return true;
}

void write_target_features(Output *output) {
    const Module *const module = output->module;
    const FeatureSet features = module->declared_features | module->allowed_features;
    const uint32_t count = count_ones(features) + module->other_features.count;
    if (count == 0) {
        return;
    }
    const OutputPart section = output_open(output, SECTION_CUSTOM);
    output_sized_bytes(output, bytes_of(TARGET_FEATURES_SECTION));
    output_unsigned(output, count);
    for (FeatureSet feature = 1; feature <= features; feature <<= 1) {
        if ((features & feature) != 0) {
            output_byte(output, '+');
            output_sized_bytes(output, bytes_of(feature_section_name(feature)));
        }
    }
    for (uint32_t i = 0; i < module->other_features.count; i++) {
        output_bytes(output, module->other_features.items[i]);
    }
    output_close(output, section);
}
