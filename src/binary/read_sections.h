// Reads and validates the entries of the standard sections. Private to this folder.
//
// Each function reads one entry, from `validator->at`, and adds it to the module.
#ifndef BINARY_READ_SECTIONS_H
#define BINARY_READ_SECTIONS_H

#include "binary/validator.h"

void read_type_group(Validator *validator);
void read_import(Validator *validator);
void read_function(Validator *validator);
void read_table(Validator *validator);
void read_memory(Validator *validator);
void read_tag(Validator *validator);
void read_global(Validator *validator);
void read_export(Validator *validator);
void read_element_segment(Validator *validator);
void read_string_literal(Validator *validator);

// These two leave the module as it is, so that they can run beside the bodies. The second goes over
// all the exports again, for what `read_export` leaves unchecked.
DataSegment read_data_segment(Validator *validator);
void check_export_names(Validator *validator);

// These read one part of an entry.
ValueType read_checked_type(Validator *validator);
ValueType read_reference_type(Validator *validator);
bool read_mutability(Reader *reader);
uint32_t read_id(Validator *validator, Space space);

#endif
